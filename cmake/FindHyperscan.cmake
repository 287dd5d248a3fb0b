# Finds Hyperscan or Vectorscan, which share their file names.
#   Hyperscan::runtime   the scanning half, static and free of C++
#   Hyperscan::compiler  the whole library, static, so that it agrees with that runtime
find_path(Hyperscan_INCLUDE_DIR hs/hs_runtime.h)
find_library(Hyperscan_RUNTIME libhs_runtime.a)
find_library(Hyperscan_COMPILER libhs.a)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Hyperscan
  REQUIRED_VARS Hyperscan_RUNTIME Hyperscan_COMPILER Hyperscan_INCLUDE_DIR
  REASON_FAILURE_MESSAGE "install libhyperscan-dev, or libvectorscan-dev on ARM")

if(Hyperscan_FOUND AND NOT TARGET Hyperscan::runtime)
  add_library(Hyperscan::runtime STATIC IMPORTED)
  set_target_properties(Hyperscan::runtime PROPERTIES
    IMPORTED_LOCATION ${Hyperscan_RUNTIME}
    INTERFACE_INCLUDE_DIRECTORIES ${Hyperscan_INCLUDE_DIR})
  add_library(Hyperscan::compiler STATIC IMPORTED)
  set_target_properties(Hyperscan::compiler PROPERTIES
    IMPORTED_LOCATION ${Hyperscan_COMPILER}
    INTERFACE_INCLUDE_DIRECTORIES ${Hyperscan_INCLUDE_DIR}
    INTERFACE_LINK_LIBRARIES "stdc++;m")
endif()
