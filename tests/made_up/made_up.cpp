#include "made_up/made_up.h"

#include <filesystem>
#include <map>
#include <random>

#include "base/error.h"
#include "base/runner.h"
#include "catalog/components.h"
#include "catalog/platforms.h"
#include "catalog/releases.h"

namespace cudaredist {
namespace {

void put(std::string& bytes, size_t offset, std::uint64_t value, size_t width) {
  bytes.resize(std::max(bytes.size(), offset + width));
  for (size_t index = 0; index < width; ++index)
    bytes[offset + index] = static_cast<char>(value >> (8 * index));
}

int number_of(const Version& version) { return version.part(0) * 1000 + version.part(1) * 10; }

Strings expanded(const Strings& words) {
  const std::map<std::string, Strings> groups{{"runtime", {"headers", "cudart", "cudart_static"}},
                                              {"compiler", {"nvcc", "nvvm"}},
                                              {"base", {"runtime", "crt", "cccl", "compiler"}}};
  Strings parts;
  for (const std::string& word : words) {
    if (starts_with(word, "-")) {
      for (const std::string& part : expanded({word.substr(1)}))
        parts.erase(std::remove(parts.begin(), parts.end(), part), parts.end());
    } else {
      append(parts, groups.count(word) != 0 ? expanded(groups.at(word)) : Strings{word});
    }
  }
  return parts;
}

class Tree {
 public:
  Tree(std::string layout, std::string root, Version cuda, const Variables& options)
      : layout_(std::move(layout)),
        root_(std::move(root)),
        cuda_(std::move(cuda)),
        options_(options),
        platform_(!options.get("for").empty() ? platform_named(options.get("for"))
                  : layout_ == "windows"      ? platform_named("windows-x86_64")
                                              : *platforms_of("Linux", host_processor()).at(0)) {}

  void add(const std::string& part) {
    place_for(part);
    if (part == "headers") {
      write_file(
          include_ + "/cuda_runtime_api.h",
          fmt::format(
              "/* CUDART_VERSION */\r\n#define CUDART_VERSION  {}\r\nint cudart_version(void);\r\n",
              number_of(cuda_)));
      write_file(include_ + "/cuda.h",
                 "#define CUDAAPI\n#define cuInit cuInit_v2\nint CUDAAPI cuInit(unsigned);\n");
    } else if (part == "crt") {
      add_crt();
    } else if (part == "cccl") {
      write_file(include_ + (cuda_.major_part() >= 13 ? "/cccl/nv/target" : "/nv/target"), "");
    } else if (part == "nvtx3") {
      write_file(include_ + "/nvtx3/nvToolsExt.h", "");
    } else if (part == "nvcc") {
      add_nvcc();
    } else if (part == "nvvm") {
      write_program(nvvm_ + (platform_.windows ? "/bin/cicc.exe" : "/bin/cicc"), "");
      write_file(nvvm_ + "/libdevice/libdevice.10.bc", "");
    } else if (part == "stubs") {
      for (const char* name : {"cuda", "cublas"}) {
        write_file(fmt::format("{}/stubs/lib{}.so", lib_, name),
                   made_up_elf(platform_.machine, fmt::format("lib{}.so.1", name)));
      }
    } else {
      add_library(component_named(part));
    }
  }

  void finish() const {
    if (layout_ == "conda") make_folders(root_ + "/conda-meta");
    for (const auto& [link, inner] :
         {std::pair{"/include", "include"}, std::pair{"/lib64", "lib"}}) {
      if (layout_ == "installer" && real_path(root_ + link).empty())
        make_link(fmt::format("targets/{}/{}", platform_.folder, inner), root_ + link);
    }
  }

 private:
  static const Package& package_of(const std::string& part) {
    const std::map<std::string, std::string> aliases{{"headers", "cudart"},
                                                     {"stubs", "cuda_driver"}};
    return component_named(aliases.count(part) != 0 ? aliases.at(part) : part).package();
  }

  Version version_of(const Package& package) const {
    if (!options_.get("version").empty()) return Version::parse(options_.get("version"));
    if (package.is_product()) return {{9, 1, 0}};
    const Strings firsts = split(package.first_versions, " ");
    if (firsts.empty())
      return {{cuda_.part(0), cuda_.part(1), cuda_.parts.size() > 2 ? cuda_.part(2) : 7}};
    const Version first = Version::parse(firsts.at(static_cast<size_t>(cuda_.major_part() - 11)));
    return {{first.part(0), first.part(1), first.part(2)}};
  }

  void place_for(const std::string& part) {
    const Package& package = package_of(part);
    const int major = cuda_.major_part();
    std::string base = root_;
    if (layout_ == "wheels") {
      const Package& shipped = package.shipped_in(major);
      const std::string wheel = replace_all(shipped.wheel, "-", "_");
      const bool marked = major < 13 || package.is_product();
      base += "/nvidia/" + (marked ? wheel.substr(7) : fmt::format("cu{}", major));
      make_folders(fmt::format("{}/{}{}-{}.dist-info", root_, wheel,
                               marked ? fmt::format("_cu{}", major) : "",
                               version_of(shipped).text()));
    }
    if (layout_ == "conda") {
      write_file(fmt::format("{}/conda-meta/{}-{}-h0_0.json", root_, package.conda,
                             version_of(package).text()),
                 fmt::format(R"({{"depends": ["cuda-version >={},<{}.0a0"]}})", major, major + 1));
      if (platform_.windows) base += "/Library";
    }
    const bool targets = (layout_ == "installer" || layout_ == "conda") && !platform_.windows;
    const std::string own = targets ? fmt::format("{}/targets/{}", base, platform_.folder) : base;
    include_ = own + "/include";
    lib_ = join_path(own, options_.get("lib").empty() ? "lib" : options_.get("lib"));
    bin_ = base + "/bin";
    nvvm_ = base + "/nvvm";
    if (platform_.windows) lib_ = join_path(lib_, platform_.folder);
    if (layout_ == "debian") {
      lib_ = join_path(lib_, platform_.triplet);
      nvvm_ = root_ + "/lib/nvidia-cuda-toolkit";
      bin_ = nvvm_ + "/bin";
    }
  }

  void add_crt() const {
    const Release* release = find_release(cuda_);
    if (release == nullptr) release = &all_releases().back();
    const int limit = Version::parse(options_.get("newest_compiler")).major_part();
    write_file(include_ + "/crt/host_config.h",
               fmt::format(
                   "#if __GNUC__ > {}\n#error -- unsupported GNU version!\n#endif\n"
                   "#if (__clang_major__ >= 99)\n#error -- unsupported HOS clang version!\n#endif\n"
                   "#if (__clang_major__ >= {}) || (__clang_major__ < 3)\n\n#error -- unsupported "
                   "clang version!\n#endif\n"
                   "#if _MSC_VER < 1910 || _MSC_VER >= {}\n#error -- unsupported Microsoft Visual "
                   "Studio version!\n#endif\n",
                   limit != 0 ? limit : release->highest_gcc, limit != 0 ? limit + 1 : 17,
                   release->refused_msvc));
    write_file(include_ + "/crt/math_functions.h",
               cuda_.major_part() < 13 ? "extern double sinpi(double x);\n"
                                       : "extern double sinpi(double x) NOEXCEPT;\n");
  }

  void add_nvcc() const {
    const std::string sentence =
        fmt::format("Cuda compilation tools, release {}, V{}", cuda_.release().text(),
                    version_of(package_named("nvcc")).text());
    write_file(bin_ + "/nvcc.profile",
               "TOP = $(_HERE_)/..\r\nINCLUDES += \"-I$(TOP)/include\"\r\n");
    if (platform_.windows) {
      const std::string program =
          host_is_windows
              ? read_file(parent_path(own_executable()) + "/made_up_nvcc.exe", size_t{1} << 30)
              : "";
      return write_file(bin_ + "/nvcc.exe", program + "\n" + sentence);
    }
    write_program(
        bin_ + "/nvcc",
        fmt::format("#!/bin/sh\n[ \"$1\" = --list-gpu-code ] && echo {} && exit\necho '{}'\n",
                    replace_all(options_.get("gpus"), ",", " "), sentence));
    if (layout_ != "debian") return;
    write_program(root_ + "/bin/nvcc", fmt::format("#!/bin/sh\nexec '{}/nvcc' \"$@\"\n", bin_));
    make_link("../../nvidia-cuda-toolkit/libdevice", root_ + "/lib/cuda/nvvm/libdevice");
    for (const char* empty : {"bin", "include", "lib64"})
      make_folders(root_ + "/lib/cuda/" + empty);
  }

  void add_library(const Component& component) const {
    const Package& package = component.package();
    const Version version = version_of(package);
    const std::string stem = component.file_names()[0];
    const Strings macros = split(package.version_macros, " ");
    const std::string function = replace_all(stem, "_static", "") + "_version";
    if (!component.headers.empty())
      write_file(join_path(include_, split(component.headers, " ")[0]),
                 fmt::format("int {}(void);\n", function));
    std::string definitions;
    for (size_t index = 1; index < std::min<size_t>(macros.size(), 4); ++index)
      definitions += fmt::format("  # define {} {} // x\n", macros[index], version.part(index - 1));
    if (!macros.empty())
      write_file(join_path(include_, macros[0]),
                 read_file(join_path(include_, macros[0]))
                         .substr(0, macros[0] == component.headers ? std::string::npos : 0) +
                     definitions);
    const bool compiled = is_on(options_.get("compiled"));

    if (platform_.windows) {
      write_file(fmt::format("{}/{}.lib", lib_, stem), "");
      const std::string folder = cuda_.major_part() < 13 ? "."
                                 : layout_ == "wheels"   ? platform_.triplet
                                                         : platform_.folder;
      if (component.kind == Component::Kind::Shared)
        write_file(fmt::format("{}/{}/{}64_{}.dll", bin_, folder, stem, version.major_part()), "");
    } else if (component.kind == Component::Kind::Static) {
      write_file(fmt::format("{}/lib{}.a", lib_, stem),
                 compiled ? compiled_library(function, number_of(version), "")
                          : fmt::format("!<arch>\n{:<48}{:<10}`\n{}", "a.o/", 64,
                                        made_up_elf(platform_.machine, "")));
    } else {
      const std::string soname = fmt::format(
          "lib{}.so.{}", stem, version.first(component.is(Component::MinorBound) ? 2 : 1).text());
      const bool versioned_only = layout_ == "wheels" || is_on(options_.get("versioned_only"));
      const std::string file =
          versioned_only || compiled ? soname : fmt::format("lib{}.so.{}", stem, version.text());
      write_file(join_path(lib_, file), compiled
                                            ? compiled_library(function, number_of(version), soname)
                                            : made_up_elf(platform_.machine, soname));
      if (versioned_only) return;
      if (file != soname) make_link(file, join_path(lib_, soname));
      const std::string plain = fmt::format("{}/lib{}.so", lib_, stem);
      remove_tree(plain);
      make_link(soname, plain);
    }
  }

  std::string layout_;
  std::string root_;
  Version cuda_;
  Variables options_;
  const Platform& platform_;
  std::string include_;
  std::string lib_;
  std::string bin_;
  std::string nvvm_;
};

}  // namespace

Scratch::Scratch() {
  const std::string folder =
      fmt::format("{}/cudaredist-\xC3\xA9\xE6\x97\xA5-{}",
                  std::filesystem::temp_directory_path().generic_string(), std::random_device()());
  make_folders(clean_path(folder));
  path_ = real_path(clean_path(folder));
}

std::string made_up_elf(Machine machine, const std::string& soname, const Strings& needed,
                        const std::string& runpath) {
  constexpr size_t dynamic_at = 176;
  constexpr size_t strings_at = 512;
  std::string bytes = "\177ELF\2\1";
  std::string strings(1, '\0');
  size_t end = dynamic_at;
  const auto entry = [&](std::uint64_t tag, std::uint64_t value) {
    put(bytes, end, tag, 8);
    put(bytes, end + 8, value, 8);
    end += 16;
  };
  const auto named = [&](std::uint64_t tag, const std::string& text) {
    if (text.empty()) return;
    entry(tag, strings.size());
    strings.append(text).push_back('\0');
  };
  named(14, soname);
  for (const std::string& name : needed) named(1, name);
  named(29, runpath);
  entry(5, strings_at);

  put(bytes, 18, static_cast<std::uint64_t>(machine), 2);
  put(bytes, 32, 64, 8);
  put(bytes, 56, 2, 2);
  put(bytes, 64, 1, 4);
  put(bytes, 64 + 32, 4096, 8);
  put(bytes, 120, 2, 4);
  put(bytes, 120 + 8, dynamic_at, 8);
  put(bytes, 120 + 32, strings_at - dynamic_at, 8);
  bytes.resize(strings_at);
  return bytes + strings;
}

std::string compiled_library(const std::string& function, int number, const std::string& soname) {
  // Hundreds of tests ask for the same few libraries.
  const std::string kept =
      fmt::format("{}/libraries/{}-{}-{}", parent_path(own_executable()), function, number, soname);
  if (is_file(kept)) return read_file(kept);
  const Scratch scratch;
  write_file(scratch.path() + "/a.c",
             fmt::format("int {}(void) {{ return {}; }}\n", function, number));
  const std::string steps = soname.empty() ? "cc -c -fPIC a.c && ar rc out a.o"
                                           : "cc -shared -fPIC a.c -o out -Wl,-soname," + soname;
  const ProcessResult result =
      Runner(Variables(process_environment()))
          .run({"/bin/sh", "-c", "cd \"$0\" && " + steps, scratch.path()}, 120);
  if (!result.succeeded()) throw Error(result.output);
  write_file(kept, read_file(scratch.path() + "/out"));
  return read_file(kept);
}

bool lay_out(const Strings& words) {
  if (!has(Strings{"installer", "conda", "wheels", "debian", "windows", "prefix"}, words[0]))
    return false;
  Strings parts(words.begin() + 3, words.end());
  Tree tree(words[0], words[1], Version::parse(words[2]), Variables(parts));
  remove_where(parts, [](const std::string& word) { return contains(word, "="); });
  for (const std::string& part : expanded(parts)) tree.add(part);
  tree.finish();
  return true;
}

}  // namespace cudaredist
