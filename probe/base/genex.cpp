#include "base/genex.h"

namespace cudaredist {
namespace {

/// Stands for a value that is not known before the generator runs.
constexpr const char* undecided = "\x01";

struct Expression {
  std::string name;
  Strings arguments;

  std::string& open_text() { return arguments.empty() ? name : arguments.back(); }
};

/// "0", "1" or undecided; empty if `expression` is no condition that we know.
std::string truth_of(const Expression& expression) {
  const auto& [name, arguments] = expression;
  if (!has(Strings{"BOOL", "NOT", "AND", "OR", "STREQUAL"}, name)) return {};
  if (name == "AND" && has(arguments, "0")) return "0";
  if (name == "OR" && has(arguments, "1")) return "1";
  if (contains(join(arguments, ""), undecided)) return undecided;
  if (name == "STREQUAL") return arguments.front() == arguments.back() ? "1" : "0";
  return is_on(arguments[0]) != (name == "NOT") ? "1" : "0";
}

std::string value_of(const Expression& expression, BuildStep step) {
  const auto& [name, arguments] = expression;
  if (name == "COMMA") return ",";
  if (name == "SEMICOLON") return ";";
  if (name == "ANGLE-R") return ">";
  if (arguments.empty()) return undecided;
  if (std::string truth = truth_of(expression); !truth.empty()) return truth;

  const bool linking = step == BuildStep::Linking;
  if (has(Strings{"0", "INSTALL_INTERFACE", linking ? "COMPILE_ONLY" : "LINK_ONLY"}, name))
    return {};
  if (has(Strings{"1", undecided, "BUILD_INTERFACE", "BUILD_LOCAL_INTERFACE", "COMPILE_ONLY",
                  "LINK_ONLY", "HOST_LINK", "TARGET_NAME", "TARGET_NAME_IF_EXISTS"},
          name)) {
    return join(arguments, ",");
  }
  if (name == "IF" && arguments[0] != undecided && arguments.size() == 3)
    return arguments[arguments[0] == "0" ? 2 : 1];
  if (name == "IF" || name == "LINK_LIBRARY" || name == "LINK_GROUP")
    return join({arguments.begin() + 1, arguments.end()}, ";");
  return undecided;
}

}  // namespace

Strings possible_entries(std::string_view list, BuildStep step) {
  if (!contains(list, "$<")) return split(list, ";");
  std::vector<Expression> open(1);
  for (size_t index = 0; index < list.size(); ++index) {
    const char letter = list[index];
    const bool inside = open.size() > 1;
    if (list.substr(index, 2) == "$<") {
      open.emplace_back();
      ++index;
    } else if (inside && letter == '>') {
      const std::string value = value_of(open.back(), step);
      open.pop_back();
      open.back().open_text() += value;
    } else if (inside && letter == (open.back().arguments.empty() ? ':' : ',')) {
      open.back().arguments.emplace_back();
    } else {
      open.back().open_text() += letter;
    }
  }
  Strings entries;
  for (std::string& entry : split(open[0].name, ";")) {
    if (!contains(entry, undecided)) entries.push_back(std::move(entry));
  }
  return entries;
}

}  // namespace cudaredist
