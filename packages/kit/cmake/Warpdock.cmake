# Builds a kernel package's two shared objects. `warpdock-build` sets the WARPDOCK_ variables.

# So that a static library of the same project can be linked in.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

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
    # The library is copied to other machines, so it looks for other libraries beside itself, and nowhere in this one.
    BUILD_WITH_INSTALL_RPATH ON
    INSTALL_RPATH "$ORIGIN"
    LINK_DEPENDS "${WARPDOCK_KIT}/cmake/exports.map")
  target_include_directories(${backend} PRIVATE
    "${CMAKE_BINARY_DIR}/generated" "${WARPDOCK_KIT}/include" "${WARPDOCK_CORE}/include")
  # Without contraction, every processor gives the same bits. Without errno and traps, loops vectorise.
  target_compile_options(${backend} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-ffp-contract=off;-fno-math-errno;-fno-trapping-math;-ffile-prefix-map=${CMAKE_SOURCE_DIR}=.;$<$<BOOL:$ENV{CI}>:-Werror>>")
  # With -z defs, a kernel that is declared but not written fails here rather than at its first call.
  target_link_options(${backend} PRIVATE
    "LINKER:--version-script=${WARPDOCK_KIT}/cmake/exports.map" LINKER:-z,defs LINKER:--gc-sections
    LINKER:--wrap=__cxa_atexit)
endfunction()

# Keeps the CPU library's line numbers in build/cpu.debug, from which `warpdock check` gives the line of a crash. The
# library itself gets none of that. There is no use for them if the linker strips it, as for a release, or if it is
# for another processor.
function(_warpdock_keep_line_numbers)
  if(CMAKE_CROSSCOMPILING OR NOT CMAKE_OBJCOPY OR CMAKE_MODULE_LINKER_FLAGS MATCHES "(^| )-s( |$)")
    return()
  endif()
  # Someone who asks for debugging information gets to keep it.
  set(strip COMMAND "${CMAKE_OBJCOPY}" --strip-debug "$<TARGET_FILE:cpu>")
  if(CMAKE_CXX_FLAGS_RELEASE MATCHES "(^| )-g")
    set(strip)
  else()
    target_compile_options(cpu PRIVATE -g1)
  endif()
  # The paths are then relative to the package's folder.
  target_compile_options(cpu PRIVATE "-fdebug-prefix-map=${CMAKE_BINARY_DIR}=.")
  target_link_options(cpu PRIVATE LINKER:--build-id)
  add_custom_command(TARGET cpu POST_BUILD VERBATIM
    COMMAND "${CMAKE_OBJCOPY}" --only-keep-debug "$<TARGET_FILE:cpu>" "${CMAKE_BINARY_DIR}/cpu.debug"
    ${strip})
endfunction()

# The .cu and .cpp files under src, but not a .cpp file that another source includes.
function(_warpdock_find_sources result)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" src/*.cu src/*.cpp)
  file(GLOB_RECURSE all src/*.cu src/*.cpp src/*.cuh src/*.hpp src/*.h)
  foreach(path IN LISTS all)
    cmake_path(GET path PARENT_PATH folder)
    file(STRINGS "${path}" lines REGEX "^[ \t]*#[ \t]*include[ \t]*\".*\\.cpp\"")
    foreach(line IN LISTS lines)
      string(REGEX REPLACE "[^\"]*\"([^\"]*)\".*" "\\1" included "${line}")
      cmake_path(ABSOLUTE_PATH included BASE_DIRECTORY "${folder}" NORMALIZE)
      cmake_path(RELATIVE_PATH included)
      list(REMOVE_ITEM sources "${included}")
    endforeach()
  endforeach()
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# Whether a backend's build leaves a file out: if none of the kernels whose headers it includes is among `kernels`.
function(_warpdock_is_left_out path kernels result)
  file(STRINGS "${path}" lines REGEX "^[ \t]*#[ \t]*include[ \t]*[<\"]kernels/")
  list(TRANSFORM lines REPLACE ".*kernels/([A-Za-z0-9_]+)\\.hpp.*" "\\1")
  set(others ${lines})
  list(FILTER others INCLUDE REGEX "^(${kernels})$")
  if(kernels STREQUAL "-" OR (lines AND NOT others))
    set(${result} TRUE PARENT_SCOPE)
  else()
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Compiles the given .cu and .cpp files, or all those under src, into the targets `cpu` and `cuda`.
function(warpdock_add_kernels)
  set(sources ${ARGN})
  if(NOT sources)
    _warpdock_find_sources(sources)
  endif()
  set(table "${CMAKE_BINARY_DIR}/generated/library.cu")
  list(APPEND sources "${table}")

  set(cpuSources)
  set(cudaSources)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source OUTPUT_VARIABLE path)
    _warpdock_is_left_out("${path}" "${WARPDOCK_CUDA_KERNELS}" isCpuOnly)
    if(NOT isCpuOnly OR path STREQUAL table)
      list(APPEND cudaSources "${source}")
    endif()
    _warpdock_is_left_out("${path}" "${WARPDOCK_CPU_KERNELS}" isCudaOnly)
    if(isCudaOnly AND NOT path STREQUAL table)
      continue()
    elseif(path MATCHES "\\.cu$")
      # A source has one language in CMake, so the CPU's build includes each .cu from a .cpp.
      cmake_path(RELATIVE_PATH path OUTPUT_VARIABLE name)
      string(MAKE_C_IDENTIFIER "${name}" name)
      set(source "${CMAKE_BINARY_DIR}/cpu-sources/${name}.cpp")
      file(CONFIGURE OUTPUT "${source}" CONTENT "#include \"@path@\"\n" @ONLY)
    endif()
    list(APPEND cpuSources "${source}")
  endforeach()
  _warpdock_add_library(cpu ${cpuSources})
  _warpdock_keep_line_numbers()

  if(WARPDOCK_WITH_CUDA)
    _warpdock_add_library(cuda ${cudaSources})
    target_include_directories(cuda SYSTEM PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES}>")
    target_link_libraries(cuda PRIVATE ${CMAKE_DL_LIBS})
    target_compile_options(cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra;--expt-relaxed-constexpr;$<$<BOOL:$ENV{CI}>:--Werror=all-warnings>>")
  endif()
endfunction()

# Adds files whose instructions exist only in code for sm_90a. They are built for that, whatever the rest is built for.
function(warpdock_add_sm_90a_sources)
  if(NOT WARPDOCK_WITH_CUDA)
    return()
  endif()
  add_library(sm_90a OBJECT ${ARGN})
  set_target_properties(sm_90a PROPERTIES CUDA_ARCHITECTURES 90a-real CUDA_STANDARD 17 CUDA_VISIBILITY_PRESET hidden)
  target_include_directories(sm_90a PRIVATE "$<TARGET_PROPERTY:cuda,INCLUDE_DIRECTORIES>")
  target_compile_options(sm_90a PRIVATE "$<TARGET_PROPERTY:cuda,COMPILE_OPTIONS>")
  target_link_libraries(cuda PRIVATE sm_90a)
endfunction()

# Links libraries into both targets, or after CPU or CUDA into that one, if it is built.
function(warpdock_link_libraries)
  cmake_parse_arguments(PARSE_ARGV 0 only "" "" "CPU;CUDA")
  target_link_libraries(cpu PRIVATE ${only_UNPARSED_ARGUMENTS} ${only_CPU})
  if(WARPDOCK_WITH_CUDA)
    target_link_libraries(cuda PRIVATE ${only_UNPARSED_ARGUMENTS} ${only_CUDA})
  endif()
endfunction()
