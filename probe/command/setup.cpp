#include "command/setup.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/files.h"
#include "discover/python.h"
#include "fetch/fetch.h"
#include "fetch/plan.h"
#include "stage/staging.h"

namespace cudaredist {

namespace {

/// A folder of this user's, for when the cache cannot be written.
std::string temporary_folder(const Context& context) {
  const std::string named =
      clean_path(context.environment.get(host_is_windows ? "TEMP" : "TMPDIR"));
  return fmt::format("{}/cudaredist-{}", is_absolute(named) ? named : "/tmp", user_id());
}

std::string make_temporary_folder(const Context& context) {
  std::string folder = temporary_folder(context);
  make_guarded_folder(folder);

  return folder;
}

}  // namespace

Inputs inputs_of(const Options& options) {
  Inputs inputs;
  if (options.command != "matrix" && options.command != "manifest")
    inputs.options.platform = join(options.platforms, ",");
  inputs.options.fetch = options.command == "fetch" ? join(options.operands, ";") : options.fetch;
  inputs.options.mirror = options.mirror;
  inputs.options.cache_dir = options.cache_dir;
  inputs.options.lock_file = options.lock_file;
  inputs.root = join(options.roots, ";");
  inputs.compilers.architectures = join(options.architectures, ";");
  inputs.compilers.host_option = options.host_compiler;
  inputs.own_site_packages = own_site_packages(parent_path(own_executable()));
  return inputs;
}

Request request_of(const Options& options) {
  Request request;
  request.range = VersionRange::parse(options.cuda);
  request.required = parse_components(join(options.components, ","));
  request.fetch = fetch_toolkit;
  if (options.command == "fetch") {
    for (const Component* component : FetchOrder::parse(join(options.operands, ";")).components)
      add_unique(request.required, component);
  }
  return request;
}

std::string own_module_folder() {
  const std::string bin = parent_path(own_executable());
  const std::string site = own_site_packages(bin);
  const std::string folder =
      (site.empty() ? parent_path(bin) : site + "/cudaredist") + "/share/cmake/CUDARedist";
  return is_file(folder + "/FindCUDARedist.cmake") ? folder : "";
}

std::string make_scratch_folder(const Context& context) {
  std::string folder = fmt::format("{}/work-{}", make_temporary_folder(context), process_id());
  remove_tree(folder);
  make_guarded_folder(folder);
  return folder;
}

View stage_for_command(Inventory& inventory) {
  return stage_view(inventory, temporary_folder(inventory.context()));
}

std::string apply_beside(const View& view, const std::string& name, const FilePlan& plan) {
  std::string folder = join_path(view.home, name);
  try {
    plan.apply(folder);
  } catch (const Error&) {
    // The view is in a cache that another user has filled.
    const std::string own = make_temporary_folder(view.inventory.context());
    folder = fmt::format("{}/{}-{}", own, file_name(view.home), name);
    plan.apply(folder);
  }
  return folder;
}

}  // namespace cudaredist
