# libinjguard, static and shared, from one set of objects.
file(GLOB sources CONFIGURE_DEPENDS src/*/*.c)
add_library(injguard_objects OBJECT ${sources})
target_include_directories(injguard_objects PUBLIC include src)
target_link_libraries(injguard_objects PUBLIC Hyperscan::runtime)

set(objects $<TARGET_OBJECTS:injguard_objects>)

# For this tree's programs and tests, which also use the internal headers.
add_library(injguard_static STATIC ${objects})
target_include_directories(injguard_static PUBLIC include src)
target_link_libraries(injguard_static PUBLIC Hyperscan::runtime m)

add_library(injguard_shared SHARED ${objects})
target_include_directories(injguard_shared INTERFACE include)
target_link_libraries(injguard_shared PRIVATE Hyperscan::runtime m)
target_link_options(injguard_shared PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(injguard_shared PROPERTIES OUTPUT_NAME injguard
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
