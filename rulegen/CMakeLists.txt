pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.68)
pkg_check_modules(ICU REQUIRED IMPORTED_TARGET icu-i18n icu-uc)

add_executable(generate-alphabet alphabet/generate.c)
target_include_directories(generate-alphabet PRIVATE ${PROJECT_SOURCE_DIR}/engine/src
                           ${PROJECT_SOURCE_DIR}/engine/include)
target_link_libraries(generate-alphabet PRIVATE PkgConfig::GLIB PkgConfig::ICU)
set_target_properties(generate-alphabet PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# The compiler finds the shipped rules relative to itself, in the build tree as when installed.
set(shipped_rules ${CMAKE_INSTALL_FULL_DATADIR}/injguard/rules)
file(RELATIVE_PATH shipped_rules ${CMAKE_INSTALL_FULL_BINDIR} ${shipped_rules})
get_filename_component(link ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${shipped_rules} ABSOLUTE)
get_filename_component(link_folder ${link} DIRECTORY)
file(MAKE_DIRECTORY ${link_folder})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/rules ${link} SYMBOLIC)

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(rulegen_objects OBJECT ${sources})
target_include_directories(rulegen_objects PUBLIC .)
target_link_libraries(rulegen_objects PUBLIC injguard_detector PkgConfig::GLIB Hyperscan::compiler)
set(common_words ${CMAKE_CURRENT_SOURCE_DIR}/common-words.txt)
set_source_files_properties(rarity.c PROPERTIES OBJECT_DEPENDS ${common_words}
                            COMPILE_DEFINITIONS COMMON_WORDS="${common_words}")

add_executable(injguard-rulegen main.c)
target_compile_definitions(injguard-rulegen PRIVATE SHIPPED_RULES="${shipped_rules}")
target_link_libraries(injguard-rulegen PRIVATE rulegen_objects injguard_detector)

add_subdirectory(fit)

install(TARGETS injguard-rulegen)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/rules DESTINATION ${CMAKE_INSTALL_DATADIR}/injguard)
