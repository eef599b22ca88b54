# Has every compile and link run through the launcher, which judges the files that they used.

# Sets `out` to `path` as one word in a rule for that step.
function(_cudaredist_rule_word out step path)
  if(CMAKE_HOST_WIN32)
    set(word "\"${path}\"")
  else()
    string(REPLACE "'" "'\\''" word "${path}")
    set(word "'${word}'")
  endif()
  # Makefiles keep their link commands in a script, which make does not read.
  if(NOT step STREQUAL "link" OR NOT CMAKE_GENERATOR MATCHES "Makefiles")
    string(REPLACE "$" "$$" word "${word}")
  endif()
  set(${out} "${word}" PARENT_SCOPE)
endfunction()

# try_compile() and try_run() build a project of their own, which reads this file.
function(_cudaredist_verify_try_compile)
  set(text "")
  foreach(step IN ITEMS compile link)
    _cudaredist_rule_word(word ${step} "${_cudaredist_launcher}")
    string(TOUPPER ${step} upper)
    string(
      APPEND text
      "set_property(GLOBAL PROPERTY RULE_LAUNCH_${upper} [====[${word} ${step} --]====])\n"
    )
  endforeach()
  file(WRITE "${CMAKE_BINARY_DIR}/_cudaredist/try_compile.cmake" "${text}")
endfunction()

# Sets `property` in the scope that the further arguments name. The project's launcher may run
# commands of its own first, as in ". env.sh && ccache". Ours then stands after the last of them.
function(_cudaredist_chain ours theirs)
  set(before "")
  if(theirs MATCHES "^(([^'\"]|'[^']*'|\"[^\"]*\")*(&&|;))(.*)$")
    set(before "${CMAKE_MATCH_1} ")
    set(theirs "${CMAKE_MATCH_4}")
  endif()
  set_property(${ARGN} PROPERTY ${property} "${before}${ours} ${theirs}")
endfunction()

# Reads `launcher`, `folders` and `special` of its caller. CMake takes the launcher of the target,
# else of its directory, else the global one, so ours goes before each that the project has set.
function(_cudaredist_verify_build)
  foreach(step IN ITEMS compile link)
    string(TOUPPER RULE_LAUNCH_${step} property)
    _cudaredist_rule_word(word ${step} "${launcher}")
    _cudaredist_get(global GLOBAL PROPERTY ${property})
    foreach(target IN LISTS special)
      _cudaredist_get(level TARGET ${target} PROPERTY CUDAREDIST_VERIFY)
      _cudaredist_check_level(${target})
      _cudaredist_get(own TARGET ${target} PROPERTY ${property})
      _cudaredist_get(folder TARGET ${target} PROPERTY SOURCE_DIR)
      if(NOT own)
        get_directory_property(own DIRECTORY "${folder}" ${property})
      endif()
      if(NOT own)
        set(own "${global}")
      endif()
      _cudaredist_chain("${word} ${step} ${level} --" "${own}" TARGET ${target})
    endforeach()
    foreach(folder IN LISTS folders)
      _cudaredist_get(own DIRECTORY "${folder}" PROPERTY ${property})
      string(FIND "${own}" "${word}" position)
      if(own AND position EQUAL -1)
        _cudaredist_chain("${word} ${step} --" "${own}" DIRECTORY "${folder}")
      endif()
    endforeach()
    _cudaredist_chain("${word} ${step} --" "${global}" GLOBAL)
  endforeach()

  if(NOT CMAKE_HOST_WIN32)
    _cudaredist_steer_custom_commands()
  endif()
endfunction()

# Puts the toolkit's tools first on PATH, so that a bare nvcc in a custom command is the toolkit's.
function(_cudaredist_steer_custom_commands)
  set(state_dir "${CMAKE_BINARY_DIR}/_cudaredist")
  if(CMAKE_GENERATOR MATCHES "Makefiles")
    # This prefix expands to nothing, so that a command can still start with make's @ or -.
    set(prefix "$(eval -include _cudaredist/tools.mk)")
    file(
      WRITE "${state_dir}/tools.mk"
      "ifndef _cudaredist_tools\n_cudaredist_tools := $(CURDIR)/_cudaredist/tools\n"
      "export PATH := $(_cudaredist_tools):$(value PATH)\nendif\n"
    )
  else()
    # The Ninja generator drops a target such as "install" if its command has a dollar sign.
    string(REPLACE "'" "'\\''" tools "${state_dir}/tools")
    file(WRITE "${state_dir}/tools.sh" "export PATH='${tools}':\"$PATH\"\n")
    _cudaredist_rule_word(word custom "${state_dir}/tools.sh")
    set(prefix ". ${word} &&")
  endif()
  _cudaredist_get(global GLOBAL PROPERTY RULE_LAUNCH_CUSTOM)
  set_property(GLOBAL PROPERTY RULE_LAUNCH_CUSTOM "${prefix} ${global}")
  foreach(folder IN LISTS folders)
    _cudaredist_get(own DIRECTORY "${folder}" PROPERTY RULE_LAUNCH_CUSTOM)
    if(own)
      set_property(DIRECTORY "${folder}" PROPERTY RULE_LAUNCH_CUSTOM "${prefix} ${own}")
    endif()
  endforeach()
endfunction()

# Turns `level` into one of the words that the launcher takes.
function(_cudaredist_check_level target)
  string(STRIP "${level}" word)
  string(TOUPPER "${word}" word)
  if(word MATCHES "^(|ON|TRUE|YES|1|ERROR|WARN|WARNING|OFF|FALSE|NO|0)$")
    set(level "${word}" PARENT_SCOPE)
  else()
    message(
      FATAL_ERROR
      "CUDAREDIST_VERIFY of ${target} is '${level}', but must be ON, WARN or OFF."
    )
  endif()
endfunction()
