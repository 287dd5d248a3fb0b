# What every command shares; see cli.h.
add_library(injguard_cli STATIC guard.c lines.c options.c output.c replace.c settings.c show.c
            withhold.c)
target_include_directories(injguard_cli PUBLIC .)
target_link_libraries(injguard_cli PUBLIC injguard_static)

file(GLOB sources CONFIGURE_DEPENDS cmd_*.c hook/*.c mcp/*.c)
add_executable(injguard main.c ${sources})
target_compile_definitions(injguard PRIVATE CLI_HELPER_DIR="${INJGUARD_BIN_TO_LIBEXEC}")
target_link_libraries(injguard PRIVATE injguard_cli)
install(TARGETS injguard)

# These are programs of their own, so that a hook does not load their libraries.
set(INJGUARD_COMMANDS scan serve eval CACHE STRING "The separate commands to build")
foreach(command ${INJGUARD_COMMANDS})
  add_subdirectory(${command})
endforeach()
