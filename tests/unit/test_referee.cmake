pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8)
target_compile_definitions(test_referee PRIVATE RULES_DIR="${PROJECT_SOURCE_DIR}/rules")
target_link_libraries(test_referee PRIVATE rulegen_objects PkgConfig::PCRE2)
