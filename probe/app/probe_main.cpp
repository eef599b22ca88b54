// cudaredist-probe: private to the CMake module. Takes NAME=VALUE arguments and prints CMake code.

#include "app/inputs.h"
#include "app/module_actions.h"
#include "app/replay.h"

int main(int argc, char** argv) {
  using namespace cudaredist;
  try {
    const Strings arguments = process_arguments(argc, argv);
    const Strings environment = process_environment();
    if (std::none_of(arguments.begin(), arguments.end(),
                     [](const std::string& word) { return starts_with(word, "action="); })) {
      print(stderr, "This program is private to FindCUDARedist.cmake. Try cudaredist --help.\n");
      return 2;
    }
    print(stdout, answer_or_replay(arguments, environment, [&] {
            Variables variables(arguments);
            variables.set("site_packages", own_site_packages(variables.get("module_dir")));
            return answer_module(variables, Variables(environment));
          }));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cudaredist-probe: %s\n", error.what());
    return 1;
  }
}
