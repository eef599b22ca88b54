#include "catalog/components.h"

#include <unordered_map>

#include "base/error.h"

namespace cudaredist {

const Component& component_named(std::string_view name) {
  static const auto by_name = [] {
    std::unordered_map<std::string_view, const Component*> index;
    for (const Component& component : all_components()) index[component.name] = &component;
    return index;
  }();
  return *by_name.at(name);
}

const Component* find_component(std::string_view typed) {
  const auto spelling = [](std::string_view name) {
    return replace_all(lower_case(name), "-", "_");
  };
  const std::string wanted = spelling(unquote(typed));
  for (const Component& component : all_components()) {
    if (component.name.size() == wanted.size() && !component.is(Component::Internal) &&
        spelling(component.name) == wanted) {
      return &component;
    }
  }
  return nullptr;
}

const Component& component_typed(std::string_view typed) {
  if (const Component* component = find_component(typed)) return *component;
  Strings known;
  for (const Component& component : all_components()) {
    if (!component.is(Component::Internal)) known.emplace_back(component.name);
  }
  throw UsageError(
      fmt::format("Unknown component '{}'.{}", typed,
                  did_you_mean(typed.substr(starts_with(typed, "lib") ? 3 : 0), known)));
}

std::string component_in_root_variable(std::string_view variable) {
  constexpr std::string_view start = "CUDAREDIST_";
  constexpr std::string_view end = "_ROOT";
  if (!starts_with(upper_case(variable), start)) return {};
  variable.remove_prefix(start.size());
  return std::string(ends_with(variable, end) ? variable.substr(0, variable.size() - end.size())
                                              : "");
}

const Components* components_with_library(std::string_view stem) {
  static const auto by_stem = [] {
    std::unordered_map<std::string, Components> index;
    for (const Component& component : all_components()) {
      if (!component.is_library()) continue;
      for (const std::string& file : component.file_names()) index[file].push_back(&component);
    }
    return index;
  }();
  const auto found = by_stem.find(std::string(stem));
  return found == by_stem.end() ? nullptr : &found->second;
}

std::string Component::absence_from(const Version& cuda) const {
  if (!until.empty() && cuda.release() >= Version::parse(until)) {
    return fmt::format("was removed in CUDA {}", until);
  }
  if (!since.empty() && cuda.known() && cuda.release() < Version::parse(since)) {
    return fmt::format("came with CUDA {}", since);
  }
  return {};
}

std::string Component::executable_variable() const {
  return replace_all(replace_all(upper_case(name), "-", "_"), "++", "__") + "_EXECUTABLE";
}

std::vector<Need> needs_of(const Component& component, int cuda_major) {
  std::vector<Need> needs;
  for (const std::string& entry : split(component.needs, " ")) {
    if (cuda_major < Version::leading(text_after(entry, "@")).major_part()) continue;
    const size_t start = entry.find_first_not_of("?~");
    needs.push_back({&component_named(entry.substr(start, entry.find('@') - start)),
                     contains(entry, "?"), contains(entry, "~")});
  }
  return needs;
}

Components with_needs(const Components& wanted, int cuda_major, bool optional_too) {
  Components all;
  for (const Component* component : wanted) add_unique(all, component);
  for (size_t index = 0; index < all.size(); ++index) {
    for (const Need& need : needs_of(*all[index], cuda_major)) {
      if (optional_too || !need.optional) add_unique(all, need.component);
    }
  }
  return all;
}

const Component& lead_component(const Package& package) {
  return *std::find_if(
      all_components().begin(), all_components().end(),
      [&](const Component& component) { return component.package_name == package.name; });
}

bool Component::is_stock() const {
  if (kind == Kind::Tool) return name == "bin2c";
  return !is(Extra) && !is(Internal) && !package().is_product();
}

}  // namespace cudaredist
