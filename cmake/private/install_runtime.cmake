# The body of cudaredist_install_runtime(), whose arguments are in arg_*.
_cudaredist_get(launcher GLOBAL PROPERTY _cudaredist_launcher)
if(NOT launcher)
  message(
    FATAL_ERROR
    "cudaredist_install_runtime() needs a successful find_package(CUDARedist) first."
  )
elseif(DEFINED arg_UNPARSED_ARGUMENTS OR NOT arg_TARGETS OR "${arg_DESTINATION}" STREQUAL "")
  message(
    FATAL_ERROR
    "Write cudaredist_install_runtime(TARGETS <target>... DESTINATION <dir> [COMPONENT <name>])."
  )
endif()
string(REPLACE "\\" "/" destination "${arg_DESTINATION}")
if(NOT WIN32 AND destination MATCHES "[,:;$]")
  message(
    FATAL_ERROR
    "An RPATH cannot lead to '${destination}', since it has '${CMAKE_MATCH_0}' in it."
  )
endif()

# The RPATH is only known at install time, when it is written over this one, so this leaves room.
string(REPEAT "/" 128 room)
set(files "")
foreach(target IN LISTS arg_TARGETS)
  if(NOT TARGET "${target}")
    message(FATAL_ERROR "cudaredist_install_runtime() was given '${target}', which is no target.")
  endif()
  get_target_property(removes ${target} INSTALL_REMOVE_ENVIRONMENT_RPATH)
  if(removes)
    message(
      FATAL_ERROR
      "${target} cannot find its bundle, since INSTALL_REMOVE_ENVIRONMENT_RPATH is on for it."
    )
  endif()
  list(APPEND files "$<TARGET_FILE:${target}>")
  if(NOT WIN32)
    # NVIDIA's libraries inherit an RPATH, which they need to open each other, but not a RUNPATH.
    target_link_options(
      ${target}
      PRIVATE
        "$<HOST_LINK:LINKER:-rpath$<COMMA>/cudaredist-bundle=${destination}${room}>"
        "$<HOST_LINK:LINKER:--disable-new-dtags>"
    )
  endif()
endforeach()

set(state "${CMAKE_BINARY_DIR}/_cudaredist")
string(SHA1 listing "${arg_TARGETS}")
_cudaredist_get(multiple GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
if(multiple)
  file(GENERATE OUTPUT "${state}/${listing}-$<CONFIG>" CONTENT "${files}")
  string(APPEND listing "-\${CMAKE_INSTALL_CONFIG_NAME}")
else()
  file(GENERATE OUTPUT "${state}/${listing}" CONTENT "${files}")
endif()
file(
  COPY_FILE "${CMAKE_CURRENT_LIST_DIR}/at_install.cmake"
  "${state}/at_install.cmake"
  ONLY_IF_DIFFERENT
)
if(DEFINED arg_COMPONENT)
  list(PREPEND arg_COMPONENT COMPONENT)
endif()
install(
  CODE "set(_cudaredist_state [====[${state}]====])"
  CODE "set(_cudaredist_destination [====[${destination}]====])"
  CODE [[include("${_cudaredist_state}/at_install.cmake")]]
  CODE "_cudaredist_install_bundle(\"${listing}\")"
  ${arg_COMPONENT}
)
