enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)
find_package(benchmark REQUIRED)
pkg_check_modules(Baselines REQUIRED IMPORTED_TARGET libpcre2-8 re2 libcjson)

add_library(injguard_contenders STATIC baseline.c contenders.c re2_shim.cc)
target_compile_definitions(injguard_contenders PUBLIC
                           BASELINE_PATH="${CMAKE_CURRENT_SOURCE_DIR}/regex-baseline.tsv")
target_link_libraries(injguard_contenders PUBLIC
                      injguard_input Hyperscan::compiler PkgConfig::Baselines)

add_executable(injguard-bench corpus.c generate.c main.c shim.cc)
target_link_libraries(injguard-bench PRIVATE injguard_contenders benchmark::benchmark)

add_executable(injguard-bench-port port.c)
target_link_libraries(injguard-bench-port PRIVATE injguard_contenders)
