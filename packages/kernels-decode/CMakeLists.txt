cmake_minimum_required(VERSION 3.20)
project(kernels LANGUAGES CXX)
include("${WARPDOCK_KIT}/cmake/Warpdock.cmake")
warpdock_add_kernels()

# Zstandard's reference decoder is linked in, so that users need no library of their own. The npm package zstd-napi
# carries its sources. They are compiled as C++, which they support, because a cross build has no C compiler.
set(zstd "${CMAKE_CURRENT_SOURCE_DIR}/node_modules/zstd-napi/deps/zstd")
file(GLOB zstdSources "${zstd}/lib/common/*.c" "${zstd}/lib/decompress/*.c")
list(FILTER zstdSources EXCLUDE REGEX "/(pool|threading)\\.c$")
set_source_files_properties(${zstdSources} PROPERTIES LANGUAGE CXX)
add_library(zstd STATIC ${zstdSources})
target_include_directories(zstd SYSTEM PUBLIC "${zstd}/lib")
target_compile_definitions(zstd PRIVATE ZSTD_DISABLE_ASM ZSTD_LEGACY_SUPPORT=0 ZSTD_TRACE=0 ZSTD_NO_UNUSED_FUNCTIONS)
target_compile_options(zstd PRIVATE -O2 -ffunction-sections "-ffile-prefix-map=${CMAKE_SOURCE_DIR}=.")
warpdock_link_libraries(CPU zstd)
# Its licence asks that binaries come with the notice.
configure_file("${zstd}/LICENSE" "${CMAKE_CURRENT_SOURCE_DIR}/lib/zstd-notice.txt" COPYONLY)
