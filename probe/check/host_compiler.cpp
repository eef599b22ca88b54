#include "check/host_compiler.h"

#include "base/files.h"
#include "base/macros.h"
#include "catalog/releases.h"
#include "select/bindings.h"

namespace cudaredist {
namespace {

using Family = HostCompiler::Family;

/// What a toolkit's crt/host_config.h accepts; 0 where it sets no limit.
struct Limits {
  int highest_gcc = 0;
  int refused_clang = 0;
  int lowest_msvc = 0;
  int refused_msvc = 0;
};

int msc_ver(const Version& version) { return version.part(0) * 100 + version.part(1); }

std::string crt_header(Inventory& inventory, const char* name) {
  const Item* crt = inventory.find("crt");
  return crt != nullptr ? read_file(fmt::format("{}/crt/{}", crt->include_dir, name)) : "";
}

Limits read_limits(Inventory& inventory) {
  Limits limits;
  std::string condition;
  for (const std::string& line : split(crt_header(inventory, "host_config.h"), "\n")) {
    if (starts_with(line, "#if")) condition = line;
    if (!starts_with(line, "#error")) continue;
    const auto number_after = [&](const char* test) {
      return Version::leading(text_after(condition, test)).major_part();
    };
    if (limits.highest_gcc == 0) limits.highest_gcc = number_after("__GNUC__ > ");
    // Other vendors' builds of clang have limits of their own in the same header.
    if (contains(line, "unsupported clang"))
      limits.refused_clang = number_after("__clang_major__ >= ");
    if (limits.refused_msvc == 0) {
      limits.lowest_msvc = number_after("_MSC_VER < ");
      limits.refused_msvc = number_after("_MSC_VER >= ");
    }
  }
  return limits;
}

bool fits(const HostCompiler& compiler, const Limits& limits) {
  const int major = compiler.version.major_part();
  switch (compiler.family) {
    case Family::Gcc: return limits.highest_gcc == 0 || major <= limits.highest_gcc;
    case Family::Clang: return limits.refused_clang == 0 || major < limits.refused_clang;
    case Family::Msvc:
      return limits.refused_msvc == 0 || (msc_ver(compiler.version) >= limits.lowest_msvc &&
                                          msc_ver(compiler.version) < limits.refused_msvc);
    case Family::Unknown: break;
  }
  return true;
}

/// A script, or a launcher such as ccache, can come to lead elsewhere without changing itself.
std::string ask_compiler(Context& context, const std::string& path, const char* question) {
  const std::string name = file_name(real_path(path));
  const bool itself = (contains(name, "++") || contains(name, "gcc") || contains(name, "clang")) &&
                      read_file(path, 2) != "#!";
  return (itself ? context.runner.ask(path, {question}) : context.runner.run({path, question}))
      .output;
}

HostCompiler identify(Context& context, std::string path) {
  if (is_folder(path)) path = join_path(path, host_is_windows ? "cl.exe" : "g++");
  HostCompiler compiler{path, Family::Unknown, {}};
  if (!is_absolute(path) || !is_file(path)) return compiler;

  const std::string& id = context.variables.get("CMAKE_CXX_COMPILER_ID");
  if (path == context.variables.get("CMAKE_CXX_COMPILER") && !id.empty()) {
    const std::map<std::string, Family> families{
        {"GNU", Family::Gcc}, {"Clang", Family::Clang}, {"MSVC", Family::Msvc}};
    if (families.count(id) != 0) compiler.family = families.at(id);
    compiler.version = Version::leading(context.variables.get("CMAKE_CXX_COMPILER_VERSION"));
    return compiler;
  }
  const std::string answer = ask_compiler(context, path, "--version");
  if (contains(answer, "clang version ")) {
    compiler = {path, Family::Clang, Version::leading(text_after(answer, "clang version "))};
  } else if (contains(answer, "Microsoft") && contains(answer, "Version ")) {
    compiler = {path, Family::Msvc, Version::leading(text_after(answer, "Version "))};
  } else if (contains(answer, "Free Software") ||
             contains(answer.substr(0, answer.find(' ')), "g++") ||
             contains(answer.substr(0, answer.find(' ')), "gcc")) {
    compiler = {path, Family::Gcc, Version::leading(text_after(answer, ") "))};
  }
  return compiler;
}

std::string ccbin_in(const std::string& flags) {
  Strings named = option_values(flags, "--compiler-bindir");
  append(named, option_values(flags, "-ccbin"));
  return named.empty() ? "" : named.back();
}

/// The newest installed compiler that the toolkit accepts, one of the same family if there is one.
HostCompiler installed_fit(Context& context, const HostCompiler& refused, const Limits& limits) {
  // A cross compiler's siblings share its "aarch64-linux-gnu-".
  const std::string name = file_name(refused.path);
  const std::string triplet = context.target.cross ? name.substr(0, name.rfind("g++")) : "";
  std::multimap<std::pair<bool, int>, std::string, std::greater<>> ranked;
  for (const std::string& folder : context.environment.folders("PATH")) {
    for (const std::string& entry : list_folder(folder)) {
      for (const auto& [stem, family] : {std::pair{triplet + "g++", Family::Gcc},
                                         std::pair{triplet + "clang++", Family::Clang}}) {
        if (!starts_with(entry, stem)) continue;
        const Version numbered = Version::parse(text_after(entry, stem + "-"));
        if ((entry == stem || numbered.known()) && fits({"", family, numbered}, limits)) {
          ranked.emplace(std::pair{family == refused.family, numbered.major_part()},
                         join_path(folder, entry));
        }
      }
    }
  }
  for (const auto& [rank, path] : ranked) {
    HostCompiler compiler = identify(context, path);
    if (compiler.family != Family::Unknown && fits(compiler, limits)) return compiler;
  }
  return {};
}

std::string naming(const Context& context, const std::string& compiler) {
  return (context.caller == Context::Caller::Module ? "-DCMAKE_CUDA_HOST_COMPILER="
                                                    : "export CUDAHOSTCXX=") +
         shell_word(compiler);
}

Finding unsupported_msvc(const std::string& start, const HostCompiler& compiler,
                         const Limits& limits) {
  const int newest = limits.refused_msvc - 1;
  std::string fix = fmt::format("use toolset 14.{0} (cmake -T version=14.{0})", newest % 100);
  for (const Release& release : all_releases()) {
    if (msc_ver(compiler.version) >= limits.refused_msvc &&
        msc_ver(compiler.version) < release.refused_msvc) {
      fix += fmt::format(", or CUDA {} or newer", release.version().text());
      break;
    }
  }
  return {"host-compiler-unsupported", Severity::Error,
          fmt::format("{} MSVC {}.{:02} to {}.{:02}.", start, limits.lowest_msvc / 100,
                      limits.lowest_msvc % 100, newest / 100, newest % 100),
          fix};
}

Finding unsupported(Inventory& inventory, const HostCompiler& compiler, const Limits& limits) {
  const std::string start =
      fmt::format("The host compiler is {} ({}), but CUDA {} takes", compiler.description(),
                  compiler.path, inventory.toolkit().cuda().text());
  if (compiler.family == Family::Msvc) return unsupported_msvc(start, compiler, limits);
  const bool gcc = compiler.family == Family::Gcc;
  const int highest = gcc ? limits.highest_gcc : limits.refused_clang - 1;
  Context& context = inventory.context();
  const std::string installed = installed_fit(context, compiler, limits).path;
  const std::string wanted = fmt::format("{}-{}", gcc ? "g++" : "clang++", highest);
  return {"host-compiler-unsupported", Severity::Error,
          fmt::format("{} {} {} or older.", start, gcc ? "gcc" : "clang", highest),
          installed.empty() ? fmt::format("install {}, then {}", wanted, naming(context, wanted))
                            : naming(context, installed)};
}

Version glibc_of(Context& context, const HostCompiler& compiler) {
  std::string sysroot = context.target.sysroot;
  for (const std::string& value : option_values(
           replace_all(replace_all(nvcc_flags(context), ",", " "), "=--", " --"), "--sysroot"))
    sysroot = value;
  if (sysroot.empty() && compiler.family == Family::Gcc) {
    const std::string answer(trim(ask_compiler(context, compiler.path, "-print-sysroot")));
    if (is_absolute(answer)) sysroot = answer;
  }
  if (sysroot.empty()) sysroot = context.system_root;
  return header_version(sysroot + "/usr/include/features.h", {"__GLIBC__", "__GLIBC_MINOR__"});
}

Findings check_glibc(Inventory& inventory, const HostCompiler& compiler) {
  struct Clash {
    const char* function;
    Version glibc;
    const char* mended_in;
  };
  // glibc began to declare these noexcept, and a header that declares them without cannot be used
  // with it.
  const std::vector<Clash> clashes{{"rsqrt", {{2, 42}}, "13.2"}, {"sinpi", {{2, 41}}, "13.0"}};
  if (inventory.context().target.windows()) return {};
  const Version glibc = glibc_of(inventory.context(), compiler);
  for (const Clash& clash : clashes) {
    if (glibc < clash.glibc || !contains(crt_header(inventory, "math_functions.h"),
                                         fmt::format(" {}(double x);", clash.function)))
      continue;
    return {
        {"glibc-too-new", Severity::Error,
         fmt::format("glibc {} declares {}() in a way that clashes with crt/math_functions.h of "
                     "CUDA {}. Another "
                     "version of the compiler will not help.",
                     glibc.text(), clash.function, inventory.toolkit().cuda().text()),
         fmt::format(
             "use CUDA {} or newer, or build against glibc older than {}, as conda's compilers do",
             clash.mended_in, clash.glibc.text())}};
  }
  return {};
}

}  // namespace

std::string HostCompiler::description() const {
  if (family == Family::Unknown) return "an unknown compiler";
  const char* name = family == Family::Gcc ? "gcc" : "clang";
  return fmt::format("{} {}", family == Family::Msvc ? "MSVC" : name, version.first(3).text());
}

std::string nvcc_flags(const Context& context) {
  const std::string& own = context.variables.get("CMAKE_CUDA_FLAGS");
  return join({context.environment.get("NVCC_PREPEND_FLAGS"), context.environment.get("CUDACXX"),
               context.variables.get("CMAKE_CUDA_FLAGS_INIT"),
               own.empty() ? context.environment.get("CUDAFLAGS") : own,
               context.environment.get("NVCC_APPEND_FLAGS")},
              " ");
}

std::string named_by_nvcc_options(const Context& context) {
  const std::string named = ccbin_in(nvcc_flags(context));
  return named.empty() ? context.environment.get("NVCC_CCBIN") : named;
}

HostCompiler host_compiler_for(Inventory& inventory) {
  Context& context = inventory.context();
  const auto named = [&](const std::string& setting, bool must_be_named) {
    HostCompiler compiler = identify(context, compiler_program(context, setting));
    compiler.must_be_named = must_be_named;
    return compiler;
  };
  std::string from_environment = context.environment.get("CUDAHOSTCXX");
  if (from_environment == context.variables.get("host_compiler")) from_environment.clear();
  for (const std::string& setting : {context.variables.get("named_host_compiler"), from_environment,
                                     context.variables.get("CMAKE_CUDA_HOST_COMPILER")}) {
    if (!setting.empty()) return named(setting, true);
  }
  if (const std::string option = named_by_nvcc_options(context); !option.empty())
    return named(option, false);

  // Debian puts a script beside nvcc that picks a g++ which fits.
  const std::string beside = join_path(parent_path(inventory.nvcc_path()), "g++");
  const bool packaged =
      inventory.toolkit().layout() == Layout::Debian && is_file(beside) && !context.target.cross;
  std::string project = context.variables.get("CMAKE_CXX_COMPILER");
  if (!is_on(project)) project = context.environment.get("CXX");
  if (!project.empty()) {
    HostCompiler compiler = named(project, true);
    // On Windows nvcc works with MSVC alone.
    const bool usable = compiler.family != Family::Unknown &&
                        context.target.windows() == (compiler.family == Family::Msvc);
    if (usable && (!packaged || fits(compiler, read_limits(inventory)))) return compiler;
  }
  if (packaged) return named(beside, true);
  return named(context.target.windows() ? "cl" : "g++", false);
}

Findings check_host_compiler(Inventory& inventory, const HostCompiler& compiler) {
  const Context& context = inventory.context();
  // Visual Studio finds its compiler by itself, and another host's nvcc is not run here.
  if (!is_file(compiler.path) && (compiler.must_be_named || !context.target.windows())) {
    return {{"host-compiler-missing", Severity::Error,
             fmt::format("nvcc needs a host compiler, and {} was not found.", compiler.path),
             "install g++, or name a compiler with " + naming(context, "COMPILER")}};
  }
  Findings findings = check_glibc(inventory, compiler);
  const Limits limits = read_limits(inventory);
  if (fits(compiler, limits)) return findings;
  findings.push_back(unsupported(inventory, compiler, limits));
  if (contains(nvcc_flags(context), "-allow-unsupported-compiler")) {
    findings.back().severity = Severity::Note;
    findings.back().message += " -allow-unsupported-compiler lets it pass.";
  }
  return findings;
}

}  // namespace cudaredist
