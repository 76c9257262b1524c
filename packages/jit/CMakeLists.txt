# Builds the interpreter. scripts/build-jit.js sets the WARPDOCK_ variables, and writes the generated header.
cmake_minimum_required(VERSION 3.20)
project(warpdock_jit LANGUAGES CXX)

add_library(cpu MODULE native/library.cpp)
set_target_properties(cpu PROPERTIES
  PREFIX ""
  CXX_STANDARD 17
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(cpu PRIVATE
  native "${CMAKE_BINARY_DIR}/generated" "${WARPDOCK_KIT}/include" "${WARPDOCK_CORE}/include")
# Without contraction, each step is rounded as in JavaScript. Without errno and traps, loops vectorise. A row of
# registers holds one type after another, so aliasing must be allowed.
target_compile_options(cpu PRIVATE -Wall -Wextra -ffp-contract=off -fno-math-errno -fno-trapping-math
  -fno-strict-aliasing $<$<BOOL:$ENV{CI}>:-Werror>)
target_link_options(cpu PRIVATE "LINKER:--version-script=${WARPDOCK_KIT}/cmake/exports.map" LINKER:-z,defs
  LINKER:--wrap=hypot LINKER:--wrap=hypotf)
