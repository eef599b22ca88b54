#include <set>

#include "catalog/components.h"
#include "catalog/releases.h"
#include "catch.h"

namespace cudaredist {

TEST_CASE("Every row names a package and components that exist, and needs form no circle") {
  std::set<std::string> names;
  for (const Component& component : all_components()) {
    INFO(component.name);
    CHECK(names.insert(lower_case(component.name)).second);
    CHECK(component.package().name == component.package_name);
    for (const Need& need : needs_of(component, 13))
      CHECK_FALSE(has(with_needs({need.component}, 13, true), &component));
    if (!component.successor.empty()) CHECK(find_component(component.successor) != nullptr);
  }
}

TEST_CASE("A mistyped component gets a suggestion") {
  CHECK(error_of([] { component_typed("cubals"); }) ==
        "Unknown component 'cubals'. Did you mean 'cublas'?");
  CHECK(error_of([] { component_typed("libcufft"); }) ==
        "Unknown component 'libcufft'. Did you mean 'cufft'?");
  CHECK(error_of([] { component_typed("boost"); }) == "Unknown component 'boost'.");
  CHECK(component_typed("cuBLAS").name == "cublas");
  CHECK(component_typed("cuda_gdb").executable_variable() == "CUDA_GDB_EXECUTABLE");
}

TEST_CASE("A library's own version tells its CUDA major") {
  const auto fits = [](const char* package, const char* version, int major) {
    return package_named(package).fits(Version::parse(version), major);
  };
  CHECK(fits("cufft", "12", 13));
  CHECK_FALSE(fits("cufft", "12", 12));
  for (const int major : {11, 12, 13}) CHECK(fits("curand", "10", major));
  CHECK_FALSE(fits("curand", "10.3.10", 13));
  CHECK_FALSE(fits("cublas", "12.9.1", 13));
}

TEST_CASE("The best build of a product") {
  const auto best = [](const char* offered, const char* cuda) {
    std::vector<Version> variants;
    for (const std::string& variant : split(offered, " "))
      variants.push_back(Version::parse(variant));
    return best_variant(variants, Version::parse(cuda)).text();
  };
  CHECK(best("12.9 13.0", "12.6") == "12.9");
  CHECK(best("13.0 13.1 13.3", "13.2") == "13.1");
  CHECK(best("11.0 11 12", "11.8") == "11");
  CHECK(best("11 11.0 12", "11.0") == "11.0");
  CHECK(best("12", "13.0").empty());
}

}  // namespace cudaredist
