cmake_minimum_required(VERSION 3.18)
project(bc2c VERSION 0.1.0 LANGUAGES C)

option(BC2C_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "The kind of build" FORCE)
endif()
# Assertions stay on: a compiler that stops is better than one that miscompiles.
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g")
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2
                    -Wundef -Wvla -Wwrite-strings -Wno-missing-field-initializers
                    $<$<BOOL:${BC2C_WERROR}>:-Werror>)

include(cmake/Embed.cmake)
include(cmake/Mruby.cmake)

# Static where possible: each shared library adds to the start of every `bc2c run`.
find_library(XXHASH_LIBRARY NAMES libxxhash.a xxhash REQUIRED)
find_library(JANSSON_LIBRARY NAMES libjansson.a jansson REQUIRED)

# Everything but main(), for the program and the unit tests to share.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
list(FILTER sources EXCLUDE REGEX "/src/(target/probe/.*|cli/main\\.c)$")
add_library(bc2c_core STATIC ${sources})
target_include_directories(bc2c_core PUBLIC src include)
target_link_libraries(bc2c_core PUBLIC ${XXHASH_LIBRARY} ${JANSSON_LIBRARY} m)
bc2c_link_mruby(bc2c_core)
bc2c_embed(bc2c_core EMBEDDED_RUNTIME "${PROJECT_SOURCE_DIR}/runtime")
bc2c_embed(bc2c_core EMBEDDED_PROBE "${PROJECT_SOURCE_DIR}/src/target/probe")

add_executable(bc2c src/cli/main.c)
target_compile_definitions(bc2c PRIVATE BC2C_VERSION="${PROJECT_VERSION}")
target_link_libraries(bc2c PRIVATE bc2c_core)
install(TARGETS bc2c)

include(cmake/Library.cmake)

# Built on request, so that the program itself does not need cmocka.
add_custom_target(unit_tests)
file(GLOB test_sources CONFIGURE_DEPENDS tests/unit/*_test.c)
foreach(source IN LISTS test_sources)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} EXCLUDE_FROM_ALL "${source}")
  target_compile_definitions(${name} PRIVATE BC2C_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE bc2c_core cmocka)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY unit)
  add_dependencies(unit_tests ${name})
endforeach()

add_executable(escape_audit EXCLUDE_FROM_ALL tests/escape/audit.c tests/escape/reach.c)
target_link_libraries(escape_audit PRIVATE bc2c_core)
target_link_options(escape_audit PRIVATE -Wl,--wrap=mrb_vm_special_get)
add_dependencies(unit_tests escape_audit)
