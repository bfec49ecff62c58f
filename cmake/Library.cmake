# libbc2c.a, the foreign scan for other programs, with its header and pkg-config file.
#
# The API and all that it needs, libmruby included, are linked into one object in which only the
# bc2c_ names stay global. A host that embeds an mruby of its own can therefore link both.
include(GNUInstallDirs)

set(library_object "${PROJECT_BINARY_DIR}/libbc2c.o")
add_custom_command(
  OUTPUT "${library_object}"
  COMMAND "${CMAKE_LINKER}" -r ${MRUBY_WRAPS} -u bc2c_closed_world_new -o "${library_object}"
          $<TARGET_FILE:bc2c_core> "${MRUBY_LIBRARY}" "${XXHASH_LIBRARY}"
  COMMAND "${CMAKE_OBJCOPY}" --wildcard --keep-global-symbol=bc2c_* "${library_object}"
  DEPENDS bc2c_core
  VERBATIM)

add_library(bc2c_library STATIC "${library_object}")
set_target_properties(bc2c_library PROPERTIES OUTPUT_NAME bc2c LINKER_LANGUAGE C)
target_include_directories(bc2c_library INTERFACE include)
target_link_libraries(bc2c_library INTERFACE m pthread)

# The disk scan cache tells one build from another by its build id.
target_link_options(bc2c_core INTERFACE LINKER:--build-id)
target_link_options(bc2c_library INTERFACE LINKER:--build-id)

file(RELATIVE_PATH prefix_from_pc "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
configure_file(cmake/bc2c.pc.in bc2c.pc @ONLY)
install(TARGETS bc2c_library)
install(DIRECTORY include/bc2c TYPE INCLUDE)
install(FILES "${PROJECT_BINARY_DIR}/bc2c.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

# So that whatever builds the program leaves all that `cmake --install` needs.
add_dependencies(bc2c bc2c_library)

add_executable(scan_bench EXCLUDE_FROM_ALL bench/scan/scan_bench.c)
target_link_libraries(scan_bench PRIVATE bc2c_core)
