#include "check/host_compiler.h"

#include "base/files.h"
#include "catalog/releases.h"
#include "discover/system_libraries.h"
#include "select/advice.h"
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
  const Item* crt = inventory.find(*known().crt);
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

HostCompiler identify(Context& context, std::string path) {
  if (is_folder(path)) path = join_path(path, host_is_windows ? "cl.exe" : "g++");
  HostCompiler compiler{path, Family::Unknown, {}};
  if (!is_absolute(path) || !is_file(path)) return compiler;

  const CompilerInputs& inputs = context.inputs.compilers;
  const std::string& id = inputs.cxx_id;
  if (path == inputs.cxx && !id.empty()) {
    const std::map<std::string, Family> families{
        {"GNU", Family::Gcc}, {"Clang", Family::Clang}, {"MSVC", Family::Msvc}};
    if (families.count(id) != 0) compiler.family = families.at(id);
    compiler.version = inputs.cxx_version;
    return compiler;
  }
  const std::string answer = context.runner.run({path, "--version"}).output;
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

std::string ccbin_in(const Strings& flags) {
  Strings named = option_values(flags, "--compiler-bindir");
  append(named, option_values(flags, "-ccbin"));
  return named.empty() ? "" : named.back();
}

bool allows_unsupported(const Context& context) {
  return any(nvcc_flags(context), [](const std::string& flag) {
    return ends_with(flag, "-allow-unsupported-compiler");
  });
}

/// The newest installed compiler that the toolkit accepts, one of the same family if there is one.
HostCompiler installed_fit(Context& context, const HostCompiler& refused, const Limits& limits) {
  // A cross compiler's siblings share its "aarch64-linux-gnu-".
  const std::string name = file_name(refused.path);
  const std::string triplet =
      context.target.cross ? name.substr(0, name.rfind('-', name.rfind("++")) + 1) : "";
  // A recipe's compiler is pinned, and Clang names no target in its file name.
  if (is_conda_build(context) || (context.target.cross && triplet.empty())) return {};
  std::multimap<std::pair<bool, int>, std::string, std::greater<>> ranked;
  for (const std::string& folder : context.environment.folders("PATH")) {
    for (const std::string& entry : list_folder(folder)) {
      for (const auto& [stem, family] : {std::pair{triplet + "g++", Family::Gcc},
                                         std::pair{triplet + "clang++", Family::Clang}}) {
        if (!starts_with(entry, stem)) continue;
        const Version numbered = Version::parse(text_after(entry, stem + "-"));
        if ((entry == stem || numbered.known()) && fits({"", family, numbered}, limits)) {
          ranked.emplace(
              std::pair{family == (refused.family == Family::Clang ? Family::Clang : Family::Gcc),
                        numbered.major_part()},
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

/// Names `compiler` in the place that named `present`, since that beats any other.
Fix naming(const Context& context, const HostCompiler& present, const std::string& compiler) {
  using Source = HostCompiler::Source;
  if (present.source == Source::Option) return Fix::options({"--host-compiler", compiler});
  for (const char* variable : {"NVCC_APPEND_FLAGS", "CUDAFLAGS", "NVCC_PREPEND_FLAGS"}) {
    const std::string& flags = context.environment.get(variable);
    const std::string named = ccbin_in(split_words(flags));
    if (present.source == Source::Flag && !named.empty())
      return Fix::variable(variable, replace_all(flags, named, compiler));
  }
  if (!context.inputs.from_module || present.source == Source::Cudahostcxx)
    return Fix::variable("CUDAHOSTCXX", compiler);
  return Fix::options({"-DCMAKE_CUDA_HOST_COMPILER=" + compiler});
}

/// The project's C++ compiler without a launcher such as ccache; empty if it is unknown, or is a
/// wrapper that would call nvcc again.
std::string project_compiler(const Context& context) {
  const CompilerInputs& inputs = context.inputs.compilers;
  Strings words =
      is_on(inputs.cxx) ? split(inputs.cxx, ";") : Strings{context.environment.get("CXX")};
  if (words.size() == 1 && !is_file(words[0])) words = split_words(words[0]);
  append(words, split_words(inputs.cxx_argument));
  const Strings launchers{"ccache", "sccache", "distcc", "icecc", "ccache.exe", "sccache.exe"};
  remove_where(words, [&](const std::string& word) { return has(launchers, file_name(word)); });

  if (words.empty() || words[0].empty()) return {};
  const std::string program = compiler_program(context, words[0]);
  const bool wraps_nvcc = contains(file_name(program), "nvcc") ||
                          (read_file(program, 2) == "#!" && contains(read_file(program), "nvcc"));
  return wraps_nvcc ? "" : program;
}

Finding unsupported_msvc(const std::string& start, const HostCompiler& compiler,
                         const Limits& limits) {
  const int newest = limits.refused_msvc - 1;
  // Toolset v143 ends with 14.44, and each one before it has ten minors.
  std::string fix = fmt::format(
      "use toolset 14.{0}: cmake -T v14{1},version=14.{0}, or with Ninja vcvarsall "
      "-vcvars_ver=14.{0}",
      std::min(newest % 100, 44), std::min(newest % 100 / 10, 3));
  for (const Release& release : all_releases()) {
    if (msc_ver(compiler.version) >= limits.refused_msvc &&
        msc_ver(compiler.version) < release.refused_msvc) {
      fix += fmt::format("; or use CUDA {} or newer", release.version().text());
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
          installed.empty()
              ? fmt::format("install {}, then ", wanted) + naming(context, compiler, wanted)
              : naming(context, compiler, installed)};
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
  const std::string sysroot = sysroot_of(inventory.context(), compiler);
  const Version glibc =
      glibc_in((sysroot.empty() ? inventory.context().system.top : sysroot) + "/usr/include");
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

Strings nvcc_flags(const Context& context) {
  const Variables& environment = context.environment;
  const std::string& own = context.inputs.compilers.flags_in("CMAKE_CUDA_FLAGS");
  return split_words(
      join({environment.get("NVCC_PREPEND_FLAGS"), environment.get("CUDACXX"),
            context.inputs.compilers.flags_in("CMAKE_CUDA_FLAGS_INIT"),
            own.empty() ? environment.get("CUDAFLAGS") : own, environment.get("NVCC_APPEND_FLAGS")},
           " "));
}

HostCompiler host_compiler_for(Inventory& inventory) {
  using Chooser = HostCompiler::Source;
  Context& context = inventory.context();
  const CompilerInputs& inputs = context.inputs.compilers;
  const auto from = [&](Chooser source, const std::string& setting) {
    HostCompiler compiler = identify(context, compiler_program(context, setting));
    compiler.source = source;
    return compiler;
  };
  for (const auto& [source, setting] :
       {std::pair{Chooser::Option, inputs.host_option},
        {Chooser::Cudahostcxx, context.environment.get("CUDAHOSTCXX")},
        {Chooser::Variable, inputs.cuda_host},
        {Chooser::Flag, ccbin_in(nvcc_flags(context))},
        {Chooser::Flag, context.environment.get("NVCC_CCBIN")}}) {
    if (!setting.empty()) return from(source, setting);
  }

  const TargetPlatform& target = context.target;
  HostCompiler compiler;
  if (const std::string project = project_compiler(context); !project.empty())
    compiler = from(Chooser::Project, project);
  // On Windows nvcc works with MSVC alone. Left to itself, it would build for the host.
  if (compiler.family == Family::Unknown || target.windows() != (compiler.family == Family::Msvc)) {
    compiler = target.cross && !target.windows()
                   ? from(Chooser::Substitute, fmt::format("{}-g++", target.platform().triplet))
                   : from(Chooser::Default, target.windows() ? "cl" : "g++");
  }
  const Limits limits = read_limits(inventory);
  const bool accepted = fits(compiler, limits) || allows_unsupported(context);
  // Debian's nvcc package comes with a supported g++, which that nvcc takes by default.
  const std::string beside = join_path(parent_path(inventory.nvcc_path()), "g++");
  if (inventory.toolkit().main->is(LayoutFacts::OwnHostCompiler) && is_file(beside) &&
      !target.cross && (!accepted || compiler.source == Chooser::Default))
    return from(Chooser::Substitute, beside);
  HostCompiler substitute = accepted ? HostCompiler() : installed_fit(context, compiler, limits);
  substitute.source = Chooser::Substitute;
  return substitute.path.empty() ? compiler : substitute;
}

std::string sysroot_of(Context& context, const HostCompiler& compiler) {
  std::string sysroot = context.target.sysroot;
  for (const std::string& value :
       option_values(split_words(replace_all(replace_all(join(nvcc_flags(context), " "), ",", " "),
                                             "=--", " --")),
                     "--sysroot"))
    sysroot = value;
  if (sysroot.empty() && compiler.family == Family::Gcc) {
    const std::string answer(trim(context.runner.run({compiler.path, "-print-sysroot"}).output));
    if (is_absolute(answer)) sysroot = answer;
  }
  return sysroot;
}

Findings check_host_compiler(Inventory& inventory, const HostCompiler& compiler) {
  const Context& context = inventory.context();
  // Visual Studio finds its compiler by itself, and another host's nvcc is not run here.
  if (!is_file(compiler.path) && (compiler.must_be_named() || !context.target.windows())) {
    const std::string installed =
        installed_fit(inventory.context(), compiler, read_limits(inventory)).path;
    return {{"host-compiler-missing", Severity::Error,
             fmt::format("nvcc needs a host compiler, and {} was not found.", compiler.path),
             installed.empty()
                 ? "install g++, or name a compiler with " + naming(context, compiler, "COMPILER")
                 : naming(context, compiler, installed)}};
  }
  Findings findings = check_glibc(inventory, compiler);
  const Limits limits = read_limits(inventory);
  if (fits(compiler, limits)) return findings;
  findings.push_back(unsupported(inventory, compiler, limits));
  if (allows_unsupported(context)) {
    findings.back().severity = Severity::Note;
    findings.back().message += " -allow-unsupported-compiler lets it pass.";
  }
  return findings;
}

std::string HostCompiler::note() const {
  return source == Source::Substitute
             ? fmt::format("nvcc's host compiler is {} ({}), which suits this toolkit.",
                           description(), path)
             : "";
}

}  // namespace cudaredist
