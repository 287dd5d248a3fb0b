target_sources(test_vigil PRIVATE ${PROJECT_SOURCE_DIR}/engine/cli/mcp/vigil.c)
target_link_options(test_vigil PRIVATE LINKER:--wrap=clock_gettime,--wrap=poll)
