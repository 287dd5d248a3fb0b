# libinjguard, static and shared, from one set of objects.
find_library(CJSON_LIBRARY cjson REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS src/*/*.c)
add_library(injguard_objects OBJECT ${sources})
target_include_directories(injguard_objects PUBLIC include src)
target_link_libraries(injguard_objects PUBLIC Hyperscan::runtime)

set(objects $<TARGET_OBJECTS:injguard_objects>)

# For this tree's programs and tests, which also use the internal headers.
add_library(injguard_static STATIC ${objects})
target_include_directories(injguard_static PUBLIC include src)
target_link_libraries(injguard_static PUBLIC Hyperscan::runtime cjson m)

add_library(injguard_shared SHARED ${objects})
target_include_directories(injguard_shared INTERFACE
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(injguard_shared PRIVATE Hyperscan::runtime cjson m)
target_link_options(injguard_shared PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(injguard_shared PROPERTIES OUTPUT_NAME injguard
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

# The static library that is installed holds its own copy of Hyperscan's runtime, with only the ig_
# names left global. So it cannot meet, or clash with, another version in the user's program.
set(bundle ${CMAKE_CURRENT_BINARY_DIR}/injguard.o)
add_custom_command(OUTPUT ${bundle}
  COMMAND ${CMAKE_LINKER} -r --force-group-allocation -o ${bundle}
          --whole-archive $<TARGET_FILE:injguard_static> --no-whole-archive ${Hyperscan_RUNTIME}
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden --wildcard --keep-global-symbol=ig_* ${bundle}
  DEPENDS injguard_static VERBATIM)
add_library(injguard_bundle STATIC ${bundle})
target_link_libraries(injguard_bundle INTERFACE cjson m)
set_target_properties(injguard_bundle PROPERTIES OUTPUT_NAME injguard LINKER_LANGUAGE C)
