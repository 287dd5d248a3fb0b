# A project of its own, which uses an installed injguard.
cmake_minimum_required(VERSION 3.18)
project(check_text C)
find_package(injguard 0.1 REQUIRED)

add_executable(check_text check_text.c)
target_link_libraries(check_text PRIVATE injguard::injguard)

add_executable(check_text_static check_text.c)
target_link_libraries(check_text_static PRIVATE injguard::static)
