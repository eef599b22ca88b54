#include "stage/build_record.h"

#include "base/error.h"
#include "base/fields.h"
#include "base/files.h"
#include "discover/nvcc.h"
#include "select/search_order.h"
#include "stage/folders.h"

namespace cudaredist {
namespace {

constexpr const char* build_record_name = "build.txt";

template <typename Fields, typename Record>
void record_fields(Fields& field, Record& record) {
  field("verify", record.verify);
  field("cuda", record.cuda);
  field("runtime_dir", record.runtime_dir);
  field("own_includes", record.own_includes);
  field("tools_folder", record.tools_folder);
  field("roots", record.roots);
  field("component_roots", record.component_roots);
  field("platform", record.platform);
  field("sysroot", record.sysroot);
  field("fetch", record.fetch);
  field("view_home", record.view_home);
  field("nvcc", record.nvcc);
  field("source_dir", record.source_dir);
  field("binary_dir", record.binary_dir);
  field("loader_path", record.loader_path);
  field("adds_rpath", record.adds_rpath);
  field("skips_install_rpath", record.skips_install_rpath);
  field("wheel_root", record.wheel_root);
  field("versions", record.versions);
  field("nvcc_version", record.nvcc_facts.version);
  field("nvcc_architectures", record.nvcc_facts.architectures);
}

BuildRecord parse_build_record(std::string_view text) {
  BuildRecord record;
  FieldReader reader(text.substr(0, text.rfind('\x1e') + 1));
  record_fields(reader, record);
  return record;
}

/// A copy of its own lets the build go on when CUDARedist is reinstalled or moves.
void stage_launcher(const std::string& folder) {
  const std::string own = own_executable();
  const std::string launcher = join_path(folder, launcher_name);
  const FileStatus present = file_status(launcher);
  if (present.stamp == file_status(own).stamp) return;
  if (present.executable && read_file(launcher, present.size) == read_file(own, present.size + 1))
    return;
  remove_tree(launcher);
  duplicate_file(own, launcher);
}

}  // namespace

BuildRecord describe_build(const View& view, BuildRecord record) {
  Inventory& inventory = view.inventory;
  Context& context = inventory.context();
  record.verify = context.options.verify;
  record.cuda = inventory.toolkit().cuda();
  record.runtime_dir = inventory.toolkit().main->runtime_dir;
  record.own_includes = include_dirs(view);
  record.own_includes.push_back(view.folder + "/include");
  record.own_includes.push_back(view.home);
  record.tools_folder = view.tools_folder();
  record.roots = inventory.toolkit().roots();
  record.component_roots = context.component_roots;
  for (auto& root : record.component_roots)
    root.second = join(context.paths.list(root.second), ";");
  record.platform = inventory.toolkit().main->platform->name;
  record.sysroot = context.target.sysroot;
  record.fetch = context.options.fetch;
  record.view_home = view.home;
  record.nvcc = inventory.nvcc_path();
  if (!record.nvcc.empty()) record.nvcc_facts = nvcc_facts(context, record.nvcc);
  record.source_dir = real_path(context.inputs.source_dir);
  record.binary_dir = real_path(context.inputs.binary_dir);
  record.loader_path = context.environment.get("LD_LIBRARY_PATH");
  for (const Item* item : inventory.items()) {
    const Package& package = item->component->package();
    const bool first =
        !any(record.versions, [&](const auto& entry) { return entry.first == package.name; });
    if (first) record.versions.emplace_back(package.name, inventory.version_of(package).text());
    // The variable or the environment that led to a product may be gone when the build runs.
    if (first && package.is_product())
      record.component_roots.emplace_back(fmt::format("CUDARedist_{}_ROOT", item->component->name),
                                          item->prefix->root);
  }
  return record;
}

void stage_build(const std::string& folder, const BuildRecord& record) {
  const std::string file = join_path(folder, build_record_name);
  const std::string stamp = join_path(folder, toolkit_stamp_name);
  FieldWriter writer;
  record_fields(writer, record);
  const std::string before = read_file(file);
  // Package managers give files their old times, so only the versions show an upgrade in place. A
  // toolkit that has moved needs new RPATHs, which the build tool does not know of.
  const BuildRecord last = parse_build_record(before == writer.text() ? "" : before);
  const auto differs = [&](const auto& old) {
    return any(record.versions,
               [&](const auto& now) { return now.first == old.first && now.second != old.second; });
  };
  const bool upgraded =
      any(last.versions, differs) || (!last.roots.empty() && last.roots[0] != record.roots[0]);
  if (upgraded || !is_file(stamp)) write_file(stamp, "");
  if (before != writer.text()) write_file(file, writer.text());
  stage_launcher(folder);

  // Custom commands have this in their text, so it stays the same when the toolkit changes.
  const std::string tools = join_path(folder, "tools");
  if (host_is_windows || link_target(tools) == record.tools_folder) return;
  remove_tree(tools);
  make_link(record.tools_folder, tools);
}

Build::Build(std::string state_dir)
    : folder(std::move(state_dir)),
      record(parse_build_record(read_file(join_path(folder, build_record_name)))) {
  if (record.roots.empty()) throw Error(fmt::format("{} records no toolkit.", folder));
}

Inventory& Build::inventory() {
  if (inventory_) return *inventory_;
  Inputs inputs;
  inputs.from_module = true;
  inputs.options.platform = record.platform;
  inputs.options.fetch = record.fetch;
  inputs.system.sysroot = record.sysroot;
  inputs.component_roots = record.component_roots;
  inputs.source_dir = record.source_dir;
  inputs.binary_dir = record.binary_dir;
  context_.emplace(inputs, Variables(process_environment()));
  context_->compilers[record.nvcc] = record.nvcc_facts;
  const Request anything;
  const Candidates found =
      Search(*context_, anything).in_recorded_roots(Origin::BuildDirectory, record.roots);
  if (found.empty()) throw Error(fmt::format("The toolkit in {} has gone.", record.roots[0]));
  inventory_ = found[0].inventory;
  return *inventory_;
}

const View& Build::view() {
  if (!view_) view_.emplace(inventory(), record.view_home);
  return *view_;
}

}  // namespace cudaredist
