cmake_minimum_required(VERSION 3.20)
project(kernels LANGUAGES CXX)
include("${WARPDOCK_KIT}/cmake/Warpdock.cmake")
warpdock_add_kernels(src/knn.cu src/within.cu src/normalize.cu)

if(WARPDOCK_WITH_CUDA)
  # Its instructions exist only in code for sm_90a, so it is built for that, whatever the rest is built for.
  add_library(warpgroup OBJECT src/cuda/warpgroup.cu)
  set_target_properties(warpgroup PROPERTIES CUDA_ARCHITECTURES 90a-real CUDA_STANDARD 17 CUDA_VISIBILITY_PRESET hidden)
  target_include_directories(warpgroup PRIVATE "$<TARGET_PROPERTY:cuda,INCLUDE_DIRECTORIES>")
  target_compile_options(warpgroup PRIVATE "$<TARGET_PROPERTY:cuda,COMPILE_OPTIONS>")
  target_sources(cuda PRIVATE src/cuda/scan.cu)
  target_link_libraries(cuda PRIVATE warpgroup)
endif()
