#include "discover/inventory.h"

#include "base/files.h"
#include "discover/nvcc.h"
#include "discover/product_copies.h"
#include "discover/sources.h"

namespace cudaredist {
namespace {

using Kind = Component::Kind;

/// Whether `name` is the DLL of the import library `stem`: cudart64_13.dll, nvJitLink_130_0.dll...
bool is_dll_of(const std::string& name, std::string_view stem) {
  const std::string lower = lower_case(name);
  if (!starts_with(lower, lower_case(stem)) || !ends_with(lower, ".dll")) return false;
  const std::string middle = lower.substr(stem.size(), lower.size() - stem.size() - 4);
  return middle.find_first_not_of("0123456789_.") == std::string::npos;
}

std::string dll_of(const std::string& import_library, const Prefixes& prefixes) {
  const std::string name = file_name(import_library);
  for (const auto& prefix : prefixes) {
    for (const std::string& folder : prefix->dll_dirs) {
      for (const std::string& candidate : sorted_names(folder)) {
        if (is_dll_of(candidate, library_stem(name))) return join_path(folder, candidate);
      }
    }
  }
  return {};
}

}  // namespace

int cuda_major_shown_by(const Binary& binary) {
  Strings names = binary.needed;
  names.insert(names.begin(), binary.soname);
  for (const std::string& name : names) {
    const Component* component = component_of_shared_library(name);
    if (component == nullptr) continue;
    // Windows spells libcublas.so.12 as cublas64_12.dll, and NVRTC 12 as nvrtc64_120_0.dll.
    const Version version = ends_with(name, ".dll")
                                ? Version::leading(text_after(name, "_").substr(0, 2))
                                : library_file_version(name);
    const int number = version.major_part();
    // The numbers of libnvvm.so.4, nvvm64_40_0.dll and cupti64_2025.3.1.dll are not CUDA's.
    if (number >= 9 && number < 20 && component->package().follows_cuda_major()) return number;
  }
  return 0;
}

Inventory::Inventory(Context& context, Toolkit toolkit, Components wanted)
    : context_(context), toolkit_(std::move(toolkit)), wanted_(std::move(wanted)) {}

const Source& Inventory::source_of(const Package& package) {
  const auto known = sources_.find(&package);
  if (known != sources_.end()) return known->second;
  const bool wanted = any(
      wanted_, [&](const Component* component) { return component->package_name == package.name; });
  return sources_[&package] = find_source(*this, package, wanted);
}

Version Inventory::macro_version(const Package& package, const std::string& include_dir) {
  if (package.version_macros.empty() || include_dir.empty()) return {};
  const auto [known, is_new] = macro_versions_.try_emplace(join_path(include_dir, package.name));
  if (is_new) known->second = package_header_version(package, include_dir);
  return known->second;
}

Inventory::Lookup Inventory::look_up_headers(const Component& component, const Prefixes& prefixes) {
  Lookup lookup;
  for (const auto& prefix : prefixes) {
    // What nvcc needs beside the runtime's own headers is the same for every platform.
    const bool portable = &component == known().crt || &component == known().cccl;
    if (has(toolkit_.tools_only, prefix) && !portable) continue;
    const std::string folder = prefix->include_dir_of(component);
    if (folder.empty()) continue;
    // CCCL states no CUDA version, but it moved into a folder of its own with 13.
    const bool lent = &component == known().cccl && prefix != toolkit_.main &&
                      !source_of(component.package()).rooted;
    if (lent && has(prefix->include_dirs, folder) == (cuda_major() >= 13)) continue;
    const Version version = macro_version(component.package(), folder);
    if (component.package().fits(version, cuda_major())) {
      return {Item{&component, prefix.get(), {}, {}, folder, {}}, {}, {}};
    }
    lookup.refusal =
        fmt::format("is version {}, which is not for CUDA {}", version.text(), cuda_major());
  }
  return lookup;
}

std::string Inventory::library_refusal(const Item& item) const {
  const Platform& platform = context_.target.platform();
  if (!platform.admits(item.binary)) return "is built for " + item.binary.built_for();
  if (item.component->kind != Kind::Shared) return {};

  Binary named = item.binary;
  if (named.soname.empty()) named.soname = file_name(item.dll.empty() ? item.file : item.dll);
  const int shown = cuda_major_shown_by(named);
  if (shown != 0 && cuda_major() != 0 && shown != cuda_major()) {
    return fmt::format("is built for CUDA {}", shown);
  }
  const Package& package = item.component->package();
  // cuFile's SONAME is 0 in every version.
  const Version number = library_file_version(named.soname).first(1);
  if (!package.first_versions.empty() && number.major_part() > 1 &&
      !package.fits(number, cuda_major())) {
    return fmt::format("is {}, which is not for CUDA {}", named.soname, cuda_major());
  }
  return {};
}

Inventory::Lookup Inventory::look_up_library(const Component& component, const Prefixes& prefixes) {
  Lookup lookup;
  for (const auto& prefix : prefixes) {
    for (const std::string& file : prefix->library_files(component)) {
      if (has(toolkit_.tools_only, prefix) || ends_with(file, ".lib") != context_.target.windows())
        continue;
      Item item{&component, prefix.get(), file, {}, {}, read_binary(file)};
      std::string refusal;
      if (item.binary.format == Binary::Format::Unknown && !is_file(file)) {
        refusal = fmt::format("is a broken link ({})", file);
      } else if (ends_with(file, ".lib") && component.kind == Kind::Shared) {
        item.dll = dll_of(file, has(toolkit_.prefixes, prefix) ? toolkit_.prefixes : prefixes);
      }
      if (refusal.empty()) refusal = library_refusal(item);

      // Header and library come from one prefix wherever it has both.
      if (refusal.empty() && !component.headers.empty()) {
        Lookup headers = look_up_headers(component, {prefix});
        if (!headers.item && headers.refusal.empty())
          headers = look_up_headers(component, prefixes);
        if (headers.item) item.include_dir = headers.item->include_dir;
        if (!headers.item) refusal = headers.refusal;
        if (!headers.item && refusal.empty()) {
          refusal = "lacks its header " + split(component.headers, " ")[0];
          if (component.is(Component::Headerless)) lookup.item = item;
        }
      }
      if (refusal.empty()) {
        // The loader wants the SONAME beside the file, which a lone link does not have.
        const std::string& soname = item.binary.soname;
        if (component.kind == Kind::Shared && !soname.empty() &&
            !has(prefix->library_files(component), join_path(parent_path(file), soname))) {
          item.file = real_path(file);
        }
        return {std::move(item), {}, {}};
      }
      if (lookup.refusal.empty()) lookup.refusal = refusal;
    }
  }
  if (&component == known().cuda_driver && !context_.target.windows())
    return look_up_headers(component, prefixes);
  return lookup;
}

Inventory::Lookup Inventory::look_up_file(const Component& component, const Prefixes& prefixes) {
  const bool tool = component.kind == Kind::Tool;
  Strings names;
  for (const std::string& name : component.file_names()) {
    names.push_back(name);
    if (!tool) names.push_back(file_name(name));
    if (tool && (host_is_windows || context_.target.windows()))
      append(names, {name + ".exe", name + ".bat"});
  }
  auto folders = tool ? &Prefix::tool_dirs : &Prefix::nvvm_dirs;
  if (&component == known().msbuild_rules) {
    folders = &Prefix::msbuild_dirs;
    names = {fmt::format("CUDA {}.props", toolkit_.cuda().text())};
  }
  Lookup lookup;
  for (const auto& prefix : prefixes) {
    for (const std::string& folder : (*prefix).*folders) {
      for (const std::string& name : names) {
        const std::string file = join_path(folder, name);
        if (!is_file(file)) continue;
        const bool program = (tool && !ends_with(name, ".bat")) || &component == known().cicc;
        lookup.refusal = program ? tool_problem(context_, file) : "";
        if (lookup.refusal.empty())
          return {Item{&component, prefix.get(), file, {}, {}, {}}, {}, {}};
      }
    }
  }
  return lookup;
}

std::string Inventory::nvcc_path() {
  const Prefix* prefix = prefix_with_nvcc(source_of(known().nvcc->package()).prefixes);
  return prefix != nullptr ? prefix->nvcc : "";
}

Version Inventory::version_of_compiler() {
  const std::string nvcc = nvcc_path();
  return nvcc.empty() ? Version() : nvcc_facts(context_, nvcc).version;
}

Inventory::Lookup Inventory::look_up_nvcc() {
  Prefix* prefix = prefix_with_nvcc(source_of(known().nvcc->package()).prefixes);
  if (prefix == nullptr) return {};
  const std::string refusal = tool_problem(context_, prefix->nvcc);
  if (!refusal.empty()) return {std::nullopt, refusal, {}};
  const NvccFacts& asked = nvcc_facts(context_, prefix->nvcc);
  if (!asked.version.known()) return {std::nullopt, asked.problem, {}};
  versions_[&known().nvcc->package()] = asked.version;
  return {Item{known().nvcc, prefix, prefix->nvcc, {}, {}, {}}, {}, {}};
}

const Inventory::Lookup& Inventory::nvcc_lookup() {
  if (!nvcc_) nvcc_ = look_up_nvcc();
  return *nvcc_;
}

Strings Inventory::compiler_drift() {
  if (drift_) return *drift_;
  drift_.emplace();
  const bool has_nvcc = nvcc_lookup().item.has_value();
  for (const Component* part : {known().nvcc, known().nvvm, known().crt}) {
    const Package& package = part->package();
    if (&package.shipped_in(cuda_major()) != &package &&
        !toolkit_.main->is(LayoutFacts::SplitCompiler))
      continue;
    const Version version = has_nvcc && &package == &known().nvcc->package()
                                ? versions_[&package]
                                : record_of(package).version;
    if (version.known() && toolkit_.cuda().known() && version.release() != toolkit_.cuda()) {
      drift_->push_back(fmt::format("{} {}", package.name, version.text()));
    }
  }
  return *drift_;
}

Inventory::Lookup& Inventory::look_up(const Component& component) {
  const auto seen = lookups_.find(&component);
  if (seen != lookups_.end()) return seen->second;

  const Package& package = component.package();
  const Source& source = source_of(package);
  Lookup lookup;
  if (&component == known().nvcc) {
    lookup = nvcc_lookup();
  } else if (component.is_library()) {
    lookup = look_up_library(component, source.prefixes);
  } else if (component.kind == Kind::Headers) {
    lookup = look_up_headers(
        component, component.is_with(known().cudart) ? Prefixes{toolkit_.main} : source.prefixes);
  } else {
    lookup = look_up_file(component, source.prefixes);
  }
  if (!lookup.item && lookup.refusal.empty()) lookup.refusal = source.refusal;

  // Host code needs crt's headers, and they change little; the rest of the compiler must agree.
  if (lookup.item && package.role == Package::Role::Compiler && &component != known().crt &&
      !compiler_drift().empty()) {
    lookup.item.reset();
    lookup.refusal = fmt::format("disagrees with the {} runtime headers ({})",
                                 toolkit_.cuda().text(), join(compiler_drift(), ", "));
  }
  return lookups_[&component] = std::move(lookup);
}

const Item* Inventory::find(const Component& component) {
  Lookup& lookup = look_up(component);
  if (!lookup.usable) {
    lookup.usable = lookup.item.has_value();
    for (const Need& need : lookup.item ? needs_of(component, cuda_major()) : std::vector<Need>()) {
      if (!need.optional && find(*need.component) == nullptr) lookup.usable = false;
    }
  }
  return *lookup.usable ? &*lookup.item : nullptr;
}

const std::vector<const Item*>& Inventory::items() {
  if (!items_.empty()) return items_;
  for (const Component& component : all_components()) {
    if (const Item* item = find(component)) items_.push_back(item);
  }
  return items_;
}

Components Inventory::missing(const Components& wanted) {
  Components absent;
  for (const Component* component : with_needs(wanted, cuda_major(), false)) {
    const Lookup& lookup = look_up(*component);
    // One that lacks only its header serves other libraries, but not whoever asks for it.
    if (!lookup.item || (!lookup.refusal.empty() && has(wanted, component)))
      absent.push_back(component);
  }
  return absent;
}

PackageRecord Inventory::record_of(const Package& package) {
  for (const auto& prefix : source_of(package).prefixes) {
    // conda had packages for crt and nvvm before NVIDIA split them off.
    PackageRecord record = records_.for_cuda(
        *prefix, package, prefix->is(LayoutFacts::SplitCompiler) ? 13 : cuda_major());
    if (record.version.known()) return record;
  }
  return {};
}

Version Inventory::version() {
  return find(*known().nvcc) != nullptr ? versions_[&known().nvcc->package()]
                                        : version_of(known().cudart->package());
}

Version Inventory::version_of(const Package& package) {
  const auto seen = versions_.find(&package);
  if (seen != versions_.end() && seen->second.known()) return seen->second;

  Version version;
  const Item* shared = nullptr;
  for (const Component& component : all_components()) {
    const Item* item = component.package_name == package.name ? find(component) : nullptr;
    if (item == nullptr) continue;
    if (!version.known()) version = macro_version(package, item->include_dir);
    if (shared == nullptr && component.kind == Kind::Shared) shared = item;
  }
  if (!version.known()) version = record_of(package).version;
  if (!version.known() && shared != nullptr) {
    version = library_file_version(real_path(shared->file));
    if (version.parts.size() < 3 || !package.fits(version, cuda_major())) version = {};
  }
  // The runtime headers have the last word on which release this is.
  const bool stale = &package == &known().cudart->package() && version.release() != toolkit_.cuda();
  if (stale || (!version.known() && package.follows_cuda_major())) version = toolkit_.cuda();
  return versions_[&package] = version;
}

Version Inventory::version_of(const Item& item) { return version_of(item.component->package()); }

}  // namespace cudaredist
