// cudaredist-probe: private to the CMake module. Takes NAME=VALUE arguments and prints CMake code.

#include "app/inputs.h"
#include "app/module_actions.h"

int main(int argc, char** argv) {
  using namespace cudaredist;
  try {
    Variables variables(process_arguments(argc, argv));
    if (variables.get("action").empty()) {
      print(stderr, "This program is private to FindCUDARedist.cmake. Try cudaredist --help.\n");
      return 2;
    }
    variables.set("site_packages", own_site_packages(variables.get("module_dir")));
    print(stdout, answer_module(variables, Variables(process_environment())));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cudaredist-probe: %s\n", error.what());
    return 1;
  }
}
