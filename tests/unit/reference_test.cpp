// docs/components.md is generated from the catalog, here.

#include "base/files.h"
#include "base/variables.h"
#include "catalog/components.h"
#include "catch.h"

namespace cudaredist {
namespace {

std::string kind_of(const Component& component) {
  const Strings names{"shared", "static", "driver stub", "headers", "tool", "file"};
  return names.at(static_cast<size_t>(component.kind));
}

std::string row_of(const Component& component) {
  Strings needs;
  for (const std::string& need : split(component.needs, " ")) {
    const std::string name = split(need, "~?@")[0];
    if (component_named(name).is(Component::Internal)) continue;
    needs.push_back(
        contains(need, "?")
            ? "(" + name + ")"
            : name + (contains(need, "@") ? fmt::format(" from {}", text_after(need, "@")) : ""));
  }
  std::string releases = component.since.empty() ? "" : fmt::format("from {}", component.since);
  if (!component.until.empty()) releases = fmt::format("before {}", component.until);
  return fmt::format("| `{}` | {} | {} | {} | {} |\n", component.name, kind_of(component),
                     component.package_name, join(needs, ", "), releases);
}

std::string reference() {
  std::string text =
      "# Components\n\n"
      "This page is generated from the catalog. To refresh it, run the unit tests "
      "with\n`CUDAREDIST_UPDATE_DOCS=1`.\n\n"
      "Each component has the target `CUDARedist::<name>`. A need in parentheses is used if it is "
      "there.\n\n"
      "| Component | Kind | Package | Needs | CUDA |\n|---|---|---|---|---|\n";
  for (const Component& component : all_components()) {
    if (!component.is(Component::Internal)) text += row_of(component);
  }
  text +=
      "\n## Packages\n\nUp to CUDA 12 a wheel's name ends in `-cu12` or `-cu11`; a separately "
      "shipped product's always has\n"
      "such an ending. conda keeps static libraries in `-static` packages.\n\n"
      "| Package | Archive | conda | Wheel | Debian | Variables |\n|---|---|---|---|---|---|\n";
  for (const Package& package : all_packages()) {
    text += fmt::format("| {} | {} | {} | {} | {} | {} |\n", package.name,
                        replace_all(package.archives, " ", ", "), package.conda, package.wheel,
                        package.debian, join(package.root_variables(), ", "));
  }
  return text;
}

}  // namespace

TEST_CASE("The component reference is up to date") {
  const std::string path = SOURCE_DIR "/docs/components.md";
  if (is_on(Variables(process_environment()).get("CUDAREDIST_UPDATE_DOCS")))
    write_file(path, reference());
  CHECK(replace_all(read_file(path), "\r", "") == reference());
}

}  // namespace cudaredist
