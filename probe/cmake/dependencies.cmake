# cudaredist_dependency(<name>)
#
# Makes the target cudaredist_<name> from the system's package if there is one, else from a pinned
# download. CUDARedist_<name>_ARCHIVE names another copy of the archive, and CUDARedist_<name>_SHA256
# another hash.
include_guard(GLOBAL)
include(FetchContent)

# Sets `source` to the unpacked archive.
function(cudaredist_download_dependency name)
  string(TOUPPER ${name} upper)
  string(TOLOWER ${name} lower)
  if(CUDARedist_${name}_ARCHIVE)
    set(url "${CUDARedist_${name}_ARCHIVE}")
  endif()
  if(CUDARedist_${name}_SHA256)
    set(sha256 "${CUDARedist_${name}_SHA256}")
  endif()
  if(
    NOT FETCHCONTENT_SOURCE_DIR_${upper}
    AND NOT EXISTS "${FETCHCONTENT_BASE_DIR}/${lower}-src/${headers}"
  )
    if(FETCHCONTENT_FULLY_DISCONNECTED)
      message(FATAL_ERROR "${name} is not installed, and downloads are off. Install ${package}.")
    endif()
    message(
      STATUS
      "CUDARedist: downloading ${name}, as it is not installed. Offline, install ${package} instead."
    )
    # FetchContent would go on trying for a minute and a half.
    if(url MATCHES "^https?://")
      file(DOWNLOAD "${url}" RANGE_START 0 RANGE_END 0 TIMEOUT 8 TLS_VERIFY ON STATUS status)
      list(POP_FRONT status code reason)
      if(code MATCHES "^(5|6|7|28)$")
        message(FATAL_ERROR "${name} cannot be downloaded: ${reason}. Install ${package}.")
      endif()
    endif()
  endif()
  # Only the headers are used, so their own projects stay out of ours.
  FetchContent_Declare(
    ${name}
    URL "${url}"
    URL_HASH SHA256=${sha256}
    TLS_VERIFY ON
    INACTIVITY_TIMEOUT 30
    SOURCE_SUBDIR none
  )
  FetchContent_MakeAvailable(${name})
  set(source "${${lower}_SOURCE_DIR}" PARENT_SCOPE)
endfunction()

function(cudaredist_dependency name)
  # Oldest version, target, Debian package, header folder, URL, SHA-256
  set(
    pin_fmt
    9
    fmt::fmt-header-only
    libfmt-dev
    include
    https://github.com/fmtlib/fmt/archive/12.2.0.tar.gz
    8b852bb5aa6e7d8564f9e81394055395dd1d1936d38dfd3a17792a02bebd7af0
  )
  set(
    pin_nlohmann_json
    3.11
    nlohmann_json::nlohmann_json
    nlohmann-json3-dev
    include
    https://github.com/nlohmann/json/archive/v3.12.0.tar.gz
    4b92eb0c06d10683f7447ce9406cb97cd4b453be18d7279320f7b2f025c10187
  )
  set(
    pin_CLI11
    2.1
    CLI11::CLI11
    libcli11-dev
    include
    https://github.com/CLIUtils/CLI11/archive/v2.7.2.tar.gz
    46eef3101da70852ec7af026e09d485ccee81813331c8c6052d39344443b83da
  )
  set(
    pin_Catch2
    2.13
    Catch2::Catch2
    catch2
    extras
    https://github.com/catchorg/Catch2/archive/v3.16.0.tar.gz
    0957cae5821b17ce07f0833aaa52b5137643a8382203221f363a8303c109af34
  )

  set(pin ${pin_${name}})
  list(
    POP_FRONT pin
    oldest
    target
    package
    headers
    url
    sha256
  )
  string(TOUPPER ${name} upper)
  add_library(cudaredist_${name} INTERFACE)

  # A source archive carries the probe's libraries, so that it builds offline.
  set(source "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../third_party/${name}")
  if(
    NOT FETCHCONTENT_SOURCE_DIR_${upper}
    AND NOT CUDARedist_${name}_ARCHIVE
    AND NOT EXISTS "${source}"
    AND NOT FETCHCONTENT_TRY_FIND_PACKAGE_MODE STREQUAL "NEVER"
  )
    find_package(${name} CONFIG QUIET GLOBAL)
    if(TARGET ${target} AND ${name}_VERSION VERSION_GREATER_EQUAL oldest)
      target_link_libraries(cudaredist_${name} INTERFACE ${target})
      get_target_property(folders ${target} INTERFACE_INCLUDE_DIRECTORIES)
      list(GET folders 0 folder)
      set_target_properties(
        cudaredist_${name}
        PROPERTIES
          CUDAREDIST_HEADERS "${folder}"
          CUDAREDIST_LICENSE "${folder}/../share/doc/${package}/copyright"
      )
      return()
    endif()
  endif()
  if(NOT EXISTS "${source}")
    cudaredist_download_dependency(${name})
  endif()
  target_include_directories(cudaredist_${name} SYSTEM INTERFACE "${source}/${headers}")
  file(GLOB license "${source}/LICENSE*")
  set_target_properties(
    cudaredist_${name}
    PROPERTIES
      CUDAREDIST_SOURCE "${source}"
      CUDAREDIST_HEADERS "${source}/${headers}"
      CUDAREDIST_LICENSE "${license}"
  )
  if(name STREQUAL "fmt")
    target_compile_definitions(cudaredist_fmt INTERFACE FMT_HEADER_ONLY)
  endif()
endfunction()
