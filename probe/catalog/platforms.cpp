#include "catalog/platforms.h"

#include "base/error.h"

namespace cudaredist {

std::string Platform::library_folder(const char* on_linux) const {
  return windows ? std::string("lib/") + folder : on_linux;
}

bool Platform::admits(const Binary& binary) const {
  return binary.format == Binary::Format::Unknown ||
         (binary.machine == machine && windows == (binary.format == Binary::Format::Pe));
}

const std::vector<Platform>& all_platforms() {
  // clang-format off
  static const std::vector<Platform> rows{
    {"linux-x86_64",   false, Machine::X86_64,  "x86_64 amd64 x64", "x86_64-linux",  "x86_64-linux-gnu",      "linux-64"},
    {"linux-sbsa",     false, Machine::Arm64,   "aarch64 arm64",    "sbsa-linux",    "aarch64-linux-gnu",     "linux-aarch64"},
    {"linux-aarch64",  false, Machine::Arm64,   "aarch64 arm64",    "aarch64-linux", "aarch64-linux-gnu",     "linux-aarch64"},
    {"linux-ppc64le",  false, Machine::Ppc64le, "ppc64le ppc64el",  "ppc64le-linux", "powerpc64le-linux-gnu", "linux-ppc64le"},
    {"windows-x86_64", true,  Machine::X86_64,  "x86_64 amd64 x64", "x64",           "x86_64",                "win-64"},
    {"windows-arm64",  true,  Machine::Arm64,   "aarch64 arm64",    "arm64",         "arm64",                 "win-arm64"},
  };
  // clang-format on
  return rows;
}

const Platform& platform_named(std::string_view typed) {
  const std::string name = lower_case(unquote(typed));
  Strings names;
  for (const Platform& platform : all_platforms()) {
    if (name == platform.name || "linux-" + name == platform.name ||
        (!platform.windows && name == platform.folder)) {
      return platform;
    }
    names.emplace_back(platform.name);
  }
  throw UsageError(fmt::format("Unknown platform '{}'.{} The platforms are {}.", typed,
                               did_you_mean(name, names), enumerate(names)));
}

std::vector<const Platform*> platforms_of(std::string_view system, std::string_view processor) {
  std::vector<const Platform*> matching;
  for (const Platform& platform : all_platforms()) {
    if (lower_case(system) == (platform.windows ? "windows" : "linux") &&
        has(split(platform.processors, " "), lower_case(processor))) {
      matching.push_back(&platform);
    }
  }
  return matching;
}

const char* host_system() {
#if defined(_WIN32)
  return "Windows";
#elif defined(__linux__)
  return "Linux";
#elif defined(__APPLE__)
  return "Darwin";
#else
  return "this system";
#endif
}

const char* host_processor() {
#if defined(__x86_64__) || defined(_M_X64)
  return "x86_64";
#elif defined(__aarch64__) || defined(_M_ARM64)
  return "aarch64";
#elif defined(__powerpc64__) && defined(__LITTLE_ENDIAN__)
  return "ppc64le";
#else
  return "this processor";
#endif
}

}  // namespace cudaredist
