# Builds a kernel package's two shared objects. `warpdock-build` sets the WARPDOCK_ variables.

if(WARPDOCK_WITH_CUDA)
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
  enable_language(CUDA)
endif()

function(_warpdock_add_library backend)
  add_library(${backend} MODULE ${ARGN})
  set_target_properties(${backend} PROPERTIES
    PREFIX ""
    CXX_STANDARD 17
    CUDA_STANDARD 17
    CXX_VISIBILITY_PRESET hidden
    CUDA_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    LINK_DEPENDS "${WARPDOCK_KIT}/cmake/exports.map")
  target_include_directories(${backend} PRIVATE
    "${CMAKE_BINARY_DIR}/generated" "${WARPDOCK_KIT}/include" "${WARPDOCK_CORE}/include")
  # With -z defs, a kernel that is declared but not written fails here rather than at its first call.
  target_link_options(${backend} PRIVATE
    "LINKER:--version-script=${WARPDOCK_KIT}/cmake/exports.map" LINKER:-z,defs LINKER:--gc-sections
    LINKER:--wrap=__cxa_atexit)
endfunction()

# Compiles the given .cu files, or all those under src, into the targets `cpu` and `cuda`.
function(warpdock_add_kernels)
  set(sources ${ARGN})
  if(NOT sources)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" src/*.cu)
  endif()
  list(APPEND sources "${CMAKE_BINARY_DIR}/generated/library.cu")

  # A source has one language in CMake, so the CPU's build includes each .cu from a .cpp.
  set(wrappers)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source OUTPUT_VARIABLE path)
    cmake_path(RELATIVE_PATH path OUTPUT_VARIABLE name)
    string(MAKE_C_IDENTIFIER "${name}" name)
    set(wrapper "${CMAKE_BINARY_DIR}/cpu-sources/${name}.cpp")
    file(CONFIGURE OUTPUT "${wrapper}" CONTENT "#include \"@path@\"\n" @ONLY)
    list(APPEND wrappers "${wrapper}")
  endforeach()

  _warpdock_add_library(cpu ${wrappers})
  # Without contraction, every processor gives the same bits. Without errno and traps, loops vectorise.
  target_compile_options(cpu PRIVATE -Wall -Wextra -ffp-contract=off -fno-math-errno -fno-trapping-math
    $<$<BOOL:$ENV{CI}>:-Werror>)

  if(WARPDOCK_WITH_CUDA)
    _warpdock_add_library(cuda ${sources})
    target_link_libraries(cuda PRIVATE ${CMAKE_DL_LIBS})
    target_compile_options(cuda PRIVATE -Xcompiler=-Wall,-Wextra --expt-relaxed-constexpr
      $<$<BOOL:$ENV{CI}>:--Werror=all-warnings>)
  endif()
endfunction()
