# _cudaredist_describe_project()
#
# Sets _cudaredist_inputs to the fields of a request that say what the user and the project have
# set. probe/protocol/module_request.cpp reads them. Each field ends with the ASCII record
# separator, so that a value needs no quoting.
function(_cudaredist_describe_project)
  string(ASCII 30 end)
  set(text "")
  foreach(
    name
    IN
    ITEMS
      CUDARedist_ROOT
      CUDAToolkit_ROOT
      CUDARedist_PLATFORM
      CUDARedist_FETCH
      CUDARedist_MIRROR
      CUDARedist_LOCK_FILE
      CUDARedist_CACHE_DIR
      CUDARedist_TIMEOUT
      CUDARedist_VERIFY
      CUDARedist_DIAGNOSE
      CMAKE_PREFIX_PATH
      CMAKE_FIND_USE_SYSTEM_ENVIRONMENT_PATH
      CMAKE_FIND_USE_CMAKE_SYSTEM_PATH
      Python_EXECUTABLE
      Python3_EXECUTABLE
      CMAKE_SOURCE_DIR
      CMAKE_BINARY_DIR
      CMAKE_COMMAND
      CMAKE_GENERATOR
      CMAKE_VS_PLATFORM_TOOLSET_CUDA
      CMAKE_SYSTEM_NAME
      CMAKE_SYSTEM_PROCESSOR
      CMAKE_SIZEOF_VOID_P
      CMAKE_SYSROOT
      CMAKE_CXX_COMPILER
      CMAKE_CXX_COMPILER_ARG1
      CMAKE_CXX_COMPILER_ID
      CMAKE_CXX_COMPILER_VERSION
      CMAKE_CXX_COMPILER_ARCHITECTURE_ID
      CMAKE_CUDA_COMPILER
      CMAKE_CUDA_HOST_COMPILER
      CMAKE_CUDA_ARCHITECTURES
      CMAKE_SKIP_RPATH
      CMAKE_SKIP_INSTALL_RPATH
      SKBUILD_PLATLIB_DIR
  )
    string(APPEND text "${name}=${${name}}${end}")
  endforeach()

  string(TOUPPER "${CMAKE_BUILD_TYPE};${CMAKE_CONFIGURATION_TYPES}" configurations)
  set(names CMAKE_C_FLAGS CMAKE_CXX_FLAGS CMAKE_CUDA_FLAGS CMAKE_CUDA_FLAGS_INIT)
  foreach(configuration IN ITEMS ${configurations})
    list(
      APPEND names
      CMAKE_C_FLAGS_${configuration}
      CMAKE_CXX_FLAGS_${configuration}
      CMAKE_CUDA_FLAGS_${configuration}
    )
  endforeach()
  foreach(name IN LISTS names)
    string(APPEND text "flags=${name}=${${name}}${end}")
  endforeach()

  # "cmake --fresh" drops the cache, so a fix that has it must give these again.
  foreach(
    name
    IN
    ITEMS
      CMAKE_PROJECT_TOP_LEVEL_INCLUDES
      CMAKE_TOOLCHAIN_FILE
      CMAKE_BUILD_TYPE
      CMAKE_GENERATOR_PLATFORM
      CMAKE_MODULE_PATH
      CMAKE_PREFIX_PATH
      CUDARedist_DIR
  )
    if(NOT "$CACHE{${name}}" STREQUAL "")
      string(APPEND text "kept_option=${name}=$CACHE{${name}}${end}")
    endif()
  endforeach()

  # Only the probe's catalog knows which of these name a component, as CUDNN_ROOT does.
  get_cmake_property(names VARIABLES)
  list(FILTER names INCLUDE REGEX "^(CUDARedist_.+_ROOT|[A-Z]+_(ROOT|ROOT_DIR|HOME|PATH))$")
  foreach(name IN LISTS names)
    _cudaredist_get(help CACHE ${name} PROPERTY HELPSTRING)
    if(NOT help STREQUAL "Set by CUDARedist" OR NOT "${${name}}" STREQUAL "$CACHE{${name}}")
      string(APPEND text "root_variable=${name}=${${name}}${end}")
    endif()
  endforeach()

  _cudaredist_get(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  _cudaredist_get(overriding GLOBAL PROPERTY _cudaredist_overriding)
  _cudaredist_get(legacy_root GLOBAL PROPERTY _cudaredist_legacy_root)
  set(compiler_file "")
  if(CMAKE_PLATFORM_INFO_INITIALIZED)
    set(compiler_file "${CMAKE_BINARY_DIR}/CMakeFiles/${CMAKE_VERSION}/CMakeCUDACompiler.cmake")
  endif()
  string(REGEX MATCH "(^|,)cuda=([^,]*)" toolset "${CMAKE_GENERATOR_TOOLSET}")
  string(
    APPEND text
    "include_and_library_path=${CMAKE_INCLUDE_PATH};${CMAKE_LIBRARY_PATH}${end}"
    "implicit_includes=${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES};${CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES}${end}"
    "torch_dir=${Torch_DIR};${Torch_ROOT}${end}"
    "visual_studio_toolset=${CMAKE_MATCH_2}${end}"
    "languages=${languages}${end}"
    "overriding=${overriding}${end}"
    "legacy_root=${legacy_root}${end}"
    "compiler_file=${compiler_file}${end}"
    "in_project=${CMAKE_SYSTEM}${end}"
    "in_script=${CMAKE_SCRIPT_MODE_FILE}${end}"
  )
  set(_cudaredist_inputs "${text}" PARENT_SCOPE)
endfunction()
