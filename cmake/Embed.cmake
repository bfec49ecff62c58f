# bc2c_embed(TARGET NAME FOLDER)
#
# Gives TARGET the array `const EmbeddedFile NAME[]` (src/support/embedded.h), which holds every
# file below FOLDER. The assembler reads the files itself, so their size costs no compile time.
function(bc2c_embed target name folder)
  file(GLOB_RECURSE paths CONFIGURE_DEPENDS "${folder}/*")
  list(FILTER paths EXCLUDE REGEX "(/\\.[^/]*|~)$")
  set(entries "")
  foreach(path IN LISTS paths)
    file(RELATIVE_PATH relative "${folder}" "${path}")
    string(APPEND entries "        FILE_ENTRY(\"${relative}\", \"${path}\")\n")
  endforeach()

  set(source "${PROJECT_BINARY_DIR}/embedded/${name}.c")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embedded.c.in" "${source}" @ONLY)
  set_source_files_properties("${source}" PROPERTIES OBJECT_DEPENDS "${paths}")
  target_sources(${target} PRIVATE "${source}")
endfunction()
