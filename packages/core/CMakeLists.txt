cmake_minimum_required(VERSION 3.20)
project(warpdock_core LANGUAGES CXX)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS native/*.cpp)
add_library(warpdock MODULE ${sources})
set_target_properties(warpdock PROPERTIES
  PREFIX ""
  SUFFIX ".node"
  CXX_STANDARD 17
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON
  # Parsing napi.h once for each file would be most of the build's time.
  UNITY_BUILD ON
  UNITY_BUILD_BATCH_SIZE 10)
target_include_directories(warpdock PRIVATE include native)
target_include_directories(warpdock SYSTEM PRIVATE ${CMAKE_JS_INC})
target_compile_definitions(warpdock PRIVATE
  NAPI_VERSION=8
  NAPI_CPP_EXCEPTIONS
  # Throwing into a worker that is being terminated would abort the process.
  NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS)
target_compile_options(warpdock PRIVATE -Wall -Wextra $<$<BOOL:$ENV{CI}>:-Werror>)

find_package(Threads REQUIRED)
target_link_libraries(warpdock PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# Our threads outlive the worker that loaded the addon, so its code must stay mapped.
target_link_options(warpdock PRIVATE -Wl,-z,nodelete)
# A release links libstdc++ in, and the addon's calls must not be bound to the different one that Node has loaded.
target_link_options(warpdock PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/native/support/exports.map")
set_property(TARGET warpdock PROPERTY LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/native/support/exports.map")
