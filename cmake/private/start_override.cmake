# The toolkit is bound only when the project first asks, so that its version request counts. Until
# then, its finders and its compiler check are led to the one that comes first.
function(_cudaredist_start_override)
  set_property(GLOBAL PROPERTY _cudaredist_overriding TRUE)
  # By now this can only be the user's or ours. Later it may be a default of the project's.
  set_property(GLOBAL PROPERTY _cudaredist_legacy_root "${CUDA_TOOLKIT_ROOT_DIR}")
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH module_dir)
  _cudaredist_put_first(CMAKE_MODULE_PATH "${module_dir}/shims;${module_dir}" "")
  set(CMAKE_MODULE_PATH "${CMAKE_MODULE_PATH}" PARENT_SCOPE)
  _cudaredist_ask(start)
  _cudaredist_stop_on_failure()
  _cudaredist_steer()
endfunction()
