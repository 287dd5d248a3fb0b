# libFuzzer programs; tests/fuzz/run builds and runs them.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(cli ${PROJECT_SOURCE_DIR}/engine/cli)

function(add_fuzzer name)
  add_executable(fuzz_${name} fuzz_${name}.c fuzz.c ${ARGN})
  target_link_libraries(fuzz_${name} PRIVATE injguard_cli)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endfunction()

add_fuzzer(config)
add_fuzzer(event)
add_fuzzer(text)
add_fuzzer(log ${cli}/scan/split.c)
file(GLOB mcp_sources CONFIGURE_DEPENDS ${cli}/mcp/*.c)
add_fuzzer(mcp ${mcp_sources})

# It includes diagnostic.c itself, to reset the count of errors between inputs.
add_fuzzer(rules $<FILTER:$<TARGET_OBJECTS:rulegen_objects>,EXCLUDE,diagnostic>)
target_include_directories(fuzz_rules PRIVATE ${PROJECT_SOURCE_DIR}/rulegen)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0)
target_link_libraries(fuzz_rules PRIVATE PkgConfig::GLIB Hyperscan::compiler)

# A small database, for the fuzzers that load one for each input.
set(rules ${CMAKE_CURRENT_SOURCE_DIR}/seeds/rules/every-feature.rules)
set(database ${CMAKE_CURRENT_BINARY_DIR}/every-feature.db)
add_custom_command(OUTPUT ${database} COMMAND injguard-rulegen --standalone -o ${database} ${rules}
                   DEPENDS injguard-rulegen ${rules} VERBATIM)
add_custom_target(fuzz_small_database DEPENDS ${database})

file(GLOB hook_sources CONFIGURE_DEPENDS ${cli}/hook/*.c)
add_fuzzer(hook ${hook_sources})
add_fuzzer(database)
foreach(fuzzer fuzz_hook fuzz_database)
  add_dependencies(${fuzzer} fuzz_small_database)
  target_compile_definitions(${fuzzer} PRIVATE DATABASE="${database}" RULES="${rules}")
endforeach()
