if(INJGUARD_SANITIZE MATCHES fuzzer)
  add_subdirectory(fuzz)
endif()

pkg_check_modules(Criterion IMPORTED_TARGET criterion)
if(NOT Criterion_FOUND)
  message(STATUS "The unit tests are left out: they need libcriterion-dev")
  return()
endif()

# One program for each file, named after it.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
file(GLOB tests CONFIGURE_DEPENDS unit/test_*.c)
file(GLOB support CONFIGURE_DEPENDS unit/*.c)
list(FILTER support EXCLUDE REGEX "/test_[^/]*$")
add_custom_target(unit_tests)
foreach(source ${tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} EXCLUDE_FROM_ALL ${source} ${support})
  target_compile_definitions(${name} PRIVATE TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE injguard_cli PkgConfig::Criterion Threads::Threads)
  # Criterion finds tests in sections that nothing refers to, and passes when it finds none.
  target_link_options(${name} PRIVATE LINKER:--no-gc-sections)
  add_dependencies(unit_tests ${name})
  add_test(NAME ${name} COMMAND ${INJGUARD_TEST_LAUNCHER} $<TARGET_FILE:${name}>)
  set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "Tested: 0 ")
endforeach()

# Whatever one test needs beyond that stands beside it, in unit/test_NAME.cmake.
file(GLOB extras CONFIGURE_DEPENDS unit/test_*.cmake)
foreach(extra ${extras})
  include(${extra})
endforeach()
