# Assembles the package in python/injguard of the build tree, for the interpreter INJGUARD_PYTHON.
set(Python3_EXECUTABLE ${INJGUARD_PYTHON})
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter Development.Module)
set(package ${PROJECT_BINARY_DIR}/python/injguard)

Python3_add_library(injguard_native MODULE WITH_SOABI encode.c engine.c module.c)
target_link_libraries(injguard_native PRIVATE injguard_static)
target_link_options(injguard_native PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(injguard_native PROPERTIES OUTPUT_NAME _native
                      LIBRARY_OUTPUT_DIRECTORY ${package})

file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS injguard/*.py injguard/*.pyi injguard/py.typed)
foreach(module ${modules})
  get_filename_component(name ${module} NAME)
  file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
endforeach()

# injguard.spark runs this program on log files, so that they are read as the command reads them.
add_custom_target(injguard_python ALL
  COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:injguard-scan> ${package}
  DEPENDS injguard_native injguard-scan VERBATIM)

add_executable(injguard-bench-python EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/bench/python.c)
target_link_libraries(injguard-bench-python PRIVATE injguard_static)
