pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.72)

file(GLOB sources CONFIGURE_DEPENDS *.c)
injguard_add_command(serve ${sources})
target_link_libraries(injguard-serve PRIVATE PkgConfig::MICROHTTPD Threads::Threads)

file(GLOB web_files CONFIGURE_DEPENDS web/*)
set_source_files_properties(web.c PROPERTIES OBJECT_DEPENDS "${web_files}"
                            COMPILE_DEFINITIONS WEB_DIR="${CMAKE_CURRENT_SOURCE_DIR}/web")

configure_file(injguard.service.in ${PROJECT_BINARY_DIR}/injguard.service @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/injguard.service DESTINATION lib/systemd/system)
