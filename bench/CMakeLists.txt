enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)
find_package(benchmark REQUIRED)
pkg_check_modules(Baselines REQUIRED IMPORTED_TARGET libpcre2-8 re2 libcjson)

add_executable(injguard-bench baseline.c contenders.c corpus.c generate.c main.c re2_shim.cc shim.cc)
target_compile_definitions(injguard-bench PRIVATE
                           BASELINE_PATH="${CMAKE_CURRENT_SOURCE_DIR}/regex-baseline.tsv")
target_link_libraries(injguard-bench PRIVATE
                      injguard_input Hyperscan::compiler PkgConfig::Baselines benchmark::benchmark)
