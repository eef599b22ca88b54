#include "discover/project.h"

#include <set>

#include "base/files.h"
#include "base/genex.h"
#include "discover/survey.h"

namespace cudaredist {
namespace {

using Names = std::set<std::string>;

/// The component of a target such as CUDA::cublas; null for any other name.
const Component* component_of_target(const std::string& name) {
  const bool toolkits = starts_with(name, "CUDARedist::") || is_stock_name(name);
  return toolkits ? find_component(text_after(name, "::")) : nullptr;
}

/// The CUDA library that a path, a name or an -l option means; null for any other.
const Component* component_linked_by(const std::string& item) {
  std::string name = file_name(without_link_option(item));
  if (ends_with(name, ".stub")) name = replace_all(name, ".stub", ".so");
  const std::string_view stem = library_stem(name);
  const Components* named = components_with_library(stem.empty() ? name : stem);
  if (named == nullptr) return nullptr;
  return ends_with(name, ".a") ? named->back() : named->front();
}

/// The targets, files and names that `property` lists, and for an imported target its own files.
Strings links_of(const Variables& target, const char* property, BuildStep step) {
  Strings items;
  for (const std::string& item :
       possible_entries(target.get(property) + ";" + target.get("FILES"), step)) {
    // CMake passes on whatever starts like an option, several of them too.
    append(items, starts_with(item, "-") ? split_words(item) : Strings{item});
  }
  return items;
}

/// `starts`, and the targets whose usage requirements reach them.
Names with_dependencies(const Targets& targets, const Names& starts, BuildStep step) {
  Strings pending;
  for (const std::string& name : starts)
    append(pending, links_of(targets.at(name), "LINK_LIBRARIES", step));
  Names reached;
  while (!pending.empty()) {
    const auto target = targets.find(pending.back());
    pending.pop_back();
    if (target != targets.end() && reached.insert(target->first).second)
      append(pending, links_of(target->second, "INTERFACE_LINK_LIBRARIES", step));
  }
  return reached;
}

/// The built targets that need CUDA in that step, for themselves or through a dependency.
Names users_among(const Targets& targets, BuildStep step) {
  std::multimap<std::string, std::string> passed_on_by;
  Names passing_on;
  const auto brings_cuda = [&](const std::string& item) {
    if (component_of_target(item) != nullptr) return true;
    return targets.count(item) != 0 ? passing_on.count(item) != 0
                                    : component_linked_by(item) != nullptr;
  };
  Strings pending;
  for (const auto& [name, target] : targets) {
    if (step == BuildStep::Linking && has_cuda_sources(target)) pending.push_back(name);
    for (const std::string& item : links_of(target, "INTERFACE_LINK_LIBRARIES", step)) {
      if (brings_cuda(item)) pending.push_back(name);
      passed_on_by.emplace(item, name);
    }
  }
  while (!pending.empty()) {
    const auto [first, last] = passed_on_by.equal_range(pending.back());
    const bool is_new = passing_on.insert(pending.back()).second;
    pending.pop_back();
    for (auto entry = first; is_new && entry != last; ++entry) pending.push_back(entry->second);
  }
  Names users;
  for (const auto& [name, target] : targets) {
    const Strings links = links_of(target, "LINK_LIBRARIES", step);
    if (is_built(target) &&
        (has_cuda_sources(target) || std::any_of(links.begin(), links.end(), brings_cuda))) {
      users.insert(name);
    }
  }
  return users;
}

/// A target's options as a command line, since an option's value can be the next entry.
std::string command_line(Strings options) {
  for (std::string& word : options) {
    if (starts_with(word, "LINKER:")) word.replace(0, word.find(':') + 1, "-Wl,");
    word = starts_with(word, "SHELL:") ? std::string(text_after(word, ":"))
                                       : fmt::format("\"{}\"", word);
  }
  return join(options, " ");
}

/// The distinct values of `property` for `users`, with those that their dependencies pass on.
Settings values_of(const Targets& targets, const Names& users, const std::string& property,
                   BuildStep step) {
  Settings settings;
  Names seen{""};
  const auto collect = [&](const Names& names, const std::string& spelling) {
    for (const std::string& name : names) {
      Strings values = possible_entries(targets.at(name).get(spelling), step);
      if (ends_with(property, "_OPTIONS")) values = {command_line(values)};
      for (const std::string& value : values) {
        if (seen.insert(value).second) settings.push_back({value, name});
      }
    }
  };
  collect(users, property);
  collect(with_dependencies(targets, users, step), "INTERFACE_" + property);
  return settings;
}

void add_links(Project& project, const Targets& targets, const Names& users) {
  Names seen;
  const auto collect = [&](const Names& names, const char* property) {
    for (const std::string& name : names) {
      for (const std::string& item : links_of(targets.at(name), property, BuildStep::Linking)) {
        if (!seen.insert(item).second) continue;
        if (const Component* component = component_of_target(item))
          add_unique(project.components, component);
        if (targets.count(item) != 0) continue;
        if (const Component* library = component_linked_by(item)) {
          add_unique(project.components, library);
          project.libraries.push_back({{item, name}, library});
        } else if (starts_with(item, "-")) {
          project.link_options.push_back(fmt::format("\"{}\"", item));
        }
      }
    }
  };
  collect(users, "LINK_LIBRARIES");
  collect(with_dependencies(targets, users, BuildStep::Linking), "INTERFACE_LINK_LIBRARIES");
}

}  // namespace

bool is_stock_name(const std::string& target) {
  return starts_with(target, "CUDA::") || starts_with(target, "CUDAToolkit::");
}

std::string without_link_option(const std::string& item) {
  return starts_with(item, "-l") ? item.substr(item[2] == ':' ? 3 : 2) : item;
}

Project read_project(std::string_view survey) {
  const Targets targets = read_targets(survey);
  const Names linking = users_among(targets, BuildStep::Linking);
  Names compiling = users_among(targets, BuildStep::Compiling);
  // A library may call the runtime, and leave it to the program to link that.
  for (const std::string& name : with_dependencies(targets, compiling, BuildStep::Linking)) {
    if (is_built(targets.at(name))) compiling.insert(name);
  }
  Project project;
  for (const auto& [name, target] : targets) {
    const std::string& type = target.get("TYPE");
    if (is_built(target) && type != "INTERFACE_LIBRARY" && type != "UTILITY")
      project.compiled.push_back(name);
    if (is_built(target) && has(Strings{"EXECUTABLE", "SHARED_LIBRARY", "MODULE_LIBRARY"}, type)) {
      project.binaries.push_back(name);
      if (type == "EXECUTABLE") project.programs.push_back(name);
      if (linking.count(name) != 0) project.linking.push_back(name);
    }
    if (!has_cuda_sources(target)) continue;
    for (const std::string& architecture : split(target.get("CUDA_ARCHITECTURES"), ";"))
      add_unique(project.architectures, architecture);
    if (contains(lower_case(target.get("CUDA_RUNTIME_LIBRARY")), "shared"))
      add_unique(project.components, &component_named("cudart"));
  }
  add_links(project, targets, linking);
  project.include_dirs = values_of(targets, compiling, "INCLUDE_DIRECTORIES", BuildStep::Compiling);
  project.compile_options = values_of(targets, compiling, "COMPILE_OPTIONS", BuildStep::Compiling);
  for (const Setting& folder : values_of(targets, linking, "LINK_DIRECTORIES", BuildStep::Linking))
    project.link_dirs.push_back(folder.value);
  for (const Setting& line : values_of(targets, linking, "LINK_OPTIONS", BuildStep::Linking))
    project.link_options.push_back(line.value);
  return project;
}

}  // namespace cudaredist
