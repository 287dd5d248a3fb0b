# Installs the libraries and what goes with the programs. Each program installs itself.
include(CMakePackageConfigHelpers)

set_target_properties(injguard_shared PROPERTIES EXPORT_NAME injguard)
set_target_properties(injguard_bundle PROPERTIES EXPORT_NAME static)
install(TARGETS injguard_shared injguard_bundle EXPORT injguard
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES engine/include/injguard.h TYPE INCLUDE)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/injguard)
install(EXPORT injguard FILE injguardConfig.cmake NAMESPACE injguard:: DESTINATION ${package_dir})
write_basic_package_version_file(injguardConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/injguardConfigVersion.cmake DESTINATION ${package_dir})

# Relative, so that the file is right under any --prefix.
file(RELATIVE_PATH pc_to_includedir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/injguard.pc.in injguard.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/injguard.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES engine/cli/completion.bash RENAME injguard
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

# The licences of the code that is linked statically; see docs/third-party.md.
foreach(package libhyperscan-dev libvectorscan-dev libxxhash-dev libicu-dev)
  install(FILES /usr/share/doc/${package}/copyright RENAME ${package}.txt
          DESTINATION ${CMAKE_INSTALL_DOCDIR}/third-party OPTIONAL)
endforeach()

find_program(HELP2MAN help2man)
if(HELP2MAN AND NOT CMAKE_CROSSCOMPILING)
  configure_file(cmake/ManPages.cmake.in ManPages.cmake @ONLY)
  install(SCRIPT ${PROJECT_BINARY_DIR}/ManPages.cmake)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/man1 TYPE MAN)
else()
  message(STATUS "The man pages are left out: they need help2man and a native build")
endif()
