#pragma once

// Turns the command line into the inputs of a search, and finds the command's own folders.

#include "command/options.h"
#include "select/request.h"
#include "stage/file_plan.h"
#include "stage/view.h"

namespace cudaredist {

Inputs inputs_of(const Options& options);

/// A request that can download, for the components and version in `options`.
Request request_of(const Options& options);

/// Where this command's CMake modules are installed; empty if they are not.
std::string own_module_folder();

/// Makes a new folder that only this user can change. The caller removes it.
std::string make_scratch_folder(const Context& context);

View stage_for_command(Inventory& inventory);

/// Makes a folder `name` that goes with the view, and returns its path.
std::string apply_beside(const View& view, const std::string& name, const FilePlan& plan);

}  // namespace cudaredist
