# libinjguard, static and shared, from one set of objects.
find_library(CJSON_LIBRARY cjson REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS src/*/*.c)
file(GLOB detector_sources CONFIGURE_DEPENDS src/detect/*.c src/base/*.c)
set(opener ${CMAKE_CURRENT_SOURCE_DIR}/src/detect/open.c)
list(REMOVE_ITEM sources ${detector_sources})
list(REMOVE_ITEM detector_sources ${opener})

# The detector comes first: injguard-rulegen runs on it to make the database that the rest embeds.
set(alphabet ${CMAKE_CURRENT_BINARY_DIR}/alphabet.c)
add_custom_command(OUTPUT ${alphabet} COMMAND generate-alphabet ${alphabet}
                   DEPENDS generate-alphabet VERBATIM)
add_library(injguard_detector OBJECT ${detector_sources} ${alphabet})
target_include_directories(injguard_detector PUBLIC include src)
target_include_directories(injguard_detector SYSTEM PUBLIC ${Hyperscan_INCLUDE_DIR})

set(database ${CMAKE_CURRENT_BINARY_DIR}/shipped.db)
file(GLOB_RECURSE rule_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rules/*)
add_custom_command(OUTPUT ${database}
  COMMAND injguard-rulegen --standalone --output ${database} rules
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DEPENDS injguard-rulegen ${rule_files} VERBATIM)
add_library(injguard_opener OBJECT ${opener} ${database})
target_include_directories(injguard_opener PRIVATE include src)
target_link_libraries(injguard_opener PRIVATE Hyperscan::runtime)
set_source_files_properties(${opener} PROPERTIES OBJECT_DEPENDS ${database}
                            COMPILE_DEFINITIONS IG_SHIPPED_DATABASE="${database}")

add_library(injguard_objects OBJECT ${sources})
target_include_directories(injguard_objects PUBLIC include src)
target_link_libraries(injguard_objects PUBLIC Hyperscan::runtime)

set(objects $<TARGET_OBJECTS:injguard_detector> $<TARGET_OBJECTS:injguard_opener>
            $<TARGET_OBJECTS:injguard_objects>)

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
