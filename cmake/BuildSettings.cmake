# Compiler settings and output folders that every target shares.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE IG_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wformat=2 -Wvla -fstack-protector-strong
                    -fno-semantic-interposition -ffunction-sections -fdata-sections
                    $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes>)
add_link_options(LINKER:--as-needed,--gc-sections,-z,relro,-z,now)
if(INJGUARD_WERROR)
  add_compile_options(-Werror)
endif()
if(INJGUARD_SANITIZE)
  add_compile_options(-fsanitize=${INJGUARD_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -g)
  add_link_options(-fsanitize=${INJGUARD_SANITIZE})
endif()

# The build tree mirrors an installation, so `injguard` finds its helpers the same way in both.
set(INJGUARD_LIBEXECDIR ${CMAKE_INSTALL_LIBEXECDIR}/injguard)
file(RELATIVE_PATH INJGUARD_BIN_TO_LIBEXEC ${CMAKE_INSTALL_FULL_BINDIR}
     ${CMAKE_INSTALL_FULL_LIBEXECDIR}/injguard)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# injguard_add_command(NAME SOURCE...) builds and installs injguard-NAME, the program that
# `injguard NAME` runs. Its sources define cmd_NAME.
function(injguard_add_command name)
  add_executable(injguard-${name} ${ARGN} ${PROJECT_SOURCE_DIR}/engine/cli/helper_main.c)
  target_compile_definitions(injguard-${name} PRIVATE CLI_COMMAND=cmd_${name})
  target_link_libraries(injguard-${name} PRIVATE injguard_cli)
  set_target_properties(injguard-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                        ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${INJGUARD_BIN_TO_LIBEXEC})
  install(TARGETS injguard-${name} DESTINATION ${INJGUARD_LIBEXECDIR})
endfunction()
