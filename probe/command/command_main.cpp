// cudaredist: the command for people.

#include "base/error.h"
#include "command/commands.h"
#include "command/json.h"
#include "command/setup.h"

int main(int argc, char** argv) {
  using namespace cudaredist;
  Options options;
  try {
    if (const std::optional<int> status = parse_options(process_arguments(argc, argv), options))
      return *status;
    const std::map<std::string, int (*)(Context&, const Options&)> commands{
        {"find", find_command},     {"list", list_command},         {"doctor", doctor_command},
        {"flags", flags_command},   {"env", env_command},           {"run", run_command},
        {"fetch", find_command},    {"manifest", manifest_command}, {"cache", cache_command},
        {"matrix", matrix_command},
    };
    Context context(inputs_of(options), Variables(process_environment()));
    return commands.at(options.command)(context, options);
  } catch (const UsageError& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    if (options.json) std::fputs(error_json(error.what()).c_str(), stdout);
    return 1;
  }
}
