# A maintainer's tool, so it is not installed. It cannot use the library, which embeds its output.
file(GLOB json_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/engine/src/json/*.c)
add_executable(injguard-fit main.c events.c fit.c heat.c listing.c sample.c solve.c spelling.c
               ../term_text.c ../phrase.c ../no_leak_check.c ${json_sources})
target_include_directories(injguard-fit PRIVATE ..)
target_link_libraries(injguard-fit PRIVATE injguard_detector Hyperscan::runtime PkgConfig::GLIB
                      cjson m)
