# For src/target/probe/symbol_index.c.
set(MRUBY_WRAPS --wrap=mrb_intern --wrap=mrb_intern_cstr)

# bc2c_link_mruby(TARGET)
#
# Links the system's mruby into TARGET, with the probe that talks to it, and tells
# src/target/installation.c where it is. Only the probe is compiled with mruby's flags.
function(bc2c_link_mruby target)
  find_path(MRUBY_INCLUDE_DIR mruby.h REQUIRED)
  find_library(MRUBY_LIBRARY libmruby.a REQUIRED)
  find_program(MRUBY_CONFIG mruby-config REQUIRED)
  find_program(MRUBY_INTERPRETER mruby REQUIRED)

  # Debian's mruby-config names the folders that the package was built in, so only its defines and
  # libraries are taken. Nor does Debian ship the presym headers.
  execute_process(COMMAND "${MRUBY_CONFIG}" --cflags OUTPUT_VARIABLE defines)
  execute_process(COMMAND "${MRUBY_CONFIG}" --libs OUTPUT_VARIABLE libraries)
  separate_arguments(defines UNIX_COMMAND "${defines}")
  separate_arguments(libraries UNIX_COMMAND "${libraries}")
  list(FILTER defines INCLUDE REGEX "^-D")
  list(REMOVE_ITEM libraries -lmruby)
  if(NOT EXISTS "${MRUBY_INCLUDE_DIR}/mruby/presym/id.h")
    list(APPEND defines -DMRB_NO_PRESYM)
  endif()

  set(folder "${PROJECT_SOURCE_DIR}/src/target")
  set(probe "${folder}/probe/answers.c" "${folder}/probe/compile.c" "${folder}/probe/describe.c"
            "${folder}/probe/symbol_index.c")
  set_source_files_properties(${probe} PROPERTIES
                              COMPILE_OPTIONS "${defines};-DPROBE_WRAPS_INTERN;-idirafter;${MRUBY_INCLUDE_DIR}")
  target_sources(${target} PRIVATE ${probe})
  target_link_libraries(${target} PUBLIC "${MRUBY_LIBRARY}" ${libraries})
  list(JOIN MRUBY_WRAPS "," wraps)
  target_link_options(${target} INTERFACE "LINKER:${wraps}")

  list(JOIN defines " " defines)
  list(JOIN libraries " " libraries)
  set_property(SOURCE "${folder}/installation.c" PROPERTY COMPILE_DEFINITIONS
               "SYSTEM_MRUBY_C_FLAGS=\"'-I${MRUBY_INCLUDE_DIR}' ${defines}\""
               "SYSTEM_MRUBY_LINK_FLAGS=\"${libraries}\""
               "SYSTEM_MRUBY_LIBRARY=\"${MRUBY_LIBRARY}\""
               "SYSTEM_MRUBY_INTERPRETER=\"${MRUBY_INTERPRETER}\"")
endfunction()
