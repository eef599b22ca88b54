#include "base/variables.h"

#include "base/path.h"
#include "base/system.h"

namespace cudaredist {

Variables::Variables(const Strings& assignments) {
  for (const std::string& assignment : assignments) {
    const size_t equals = assignment.find('=', 1);
    if (equals != std::string::npos)
      set(assignment.substr(0, equals), assignment.substr(equals + 1));
  }
}

const std::string& Variables::get(const std::string& name) const {
  static const std::string unset;
  auto found = values_.find(name);
  if (found == values_.end() || found->second.empty()) found = values_.find(upper_case(name));
  return found == values_.end() ? unset : found->second;
}

void Variables::set(const std::string& name, std::string value) {
  values_[host_is_windows ? upper_case(name) : name] = std::move(value);
}

Strings Variables::assignments() const {
  Strings all;
  for (const auto& [name, value] : values_) all.push_back(fmt::format("{}={}", name, value));
  return all;
}

std::map<std::string, std::string> Variables::starting_with(const std::string& start) const {
  std::map<std::string, std::string> found;
  for (const std::string& spelling : {start, upper_case(start)}) {
    for (auto entry = values_.lower_bound(spelling);
         entry != values_.end() && starts_with(entry->first, spelling); ++entry) {
      found.insert(*entry);
    }
  }
  return found;
}

Strings Variables::folders(const std::string& name) const {
  Strings found;
  for (const std::string& entry : split(get(name), path_list_separator)) {
    const std::string folder = clean_path(entry);
    if (is_absolute(folder)) add_unique(found, folder);
  }
  return found;
}

std::string Variables::find_program(const std::string& name) const {
  for (const std::string& folder : folders("PATH")) {
    std::string program = join_path(folder, name + (ends_with(name, ".exe") ? "" : program_suffix));
    if (file_status(program).executable) return program;
  }
  return {};
}

}  // namespace cudaredist
