#include "discover/toolkit.h"

#include <unordered_set>

#include "base/files.h"
#include "discover/nvcc.h"
#include "discover/records.h"

namespace cudaredist {
namespace {

bool holds_library(Prefix& prefix, const char* name) {
  return !prefix.library_files(component_named(name)).empty();
}

bool holds_cudart(Prefix& prefix) {
  return holds_library(prefix, "cudart") || holds_library(prefix, "cudart_static");
}

/// The CUDA release, or just the major, that a prefix shows itself to be a part of.
Version release_of(Context& context, Prefix& prefix) {
  if (prefix.cuda.known()) return prefix.cuda;
  if (!prefix.nvcc.empty()) {
    const Version version = nvcc_version(context, prefix.nvcc).version;
    if (version.known()) return version.release();
  }
  for (const std::string& file :
       prefix.layout == Layout::Conda ? list_folder(prefix.records_dir) : Strings()) {
    if (starts_with(file, "cuda-version-"))
      return Version::leading(text_after(file, "version-")).release();
  }
  const auto [package, record] = record_in_name(prefix.root);
  if (package != nullptr && package->follows_cuda_release()) return record.version.release();
  if (package != nullptr && package->follows_cuda_major()) return record.version.first(1);
  Version shown;
  for (const char* name : {"cudart", "nvrtc_builtins"}) {
    for (const std::string& file : prefix.library_files(component_named(name))) {
      const Version version = library_file_version(file);
      // CUDA 11's SONAME is libcudart.so.11.0 in every minor.
      const bool has_minor = version.parts.size() > 2 || name != std::string_view("cudart");
      if (shown.parts.size() < 2 && version.known()) shown = version.first(has_minor ? 2 : 1);
    }
  }
  return shown;
}

bool agree(const Version& part, const Version& cuda) {
  return cuda.first(part.parts.size()) == part;
}

bool are_conda_build_pair(const Context& context, const Prefix& left, const Prefix& right) {
  if (left.layout != Layout::Conda || right.layout != Layout::Conda) return false;
  const Strings pair{real_path(context.environment.get("PREFIX")),
                     real_path(context.environment.get("BUILD_PREFIX"))};
  return has(pair, left.root) && has(pair, right.root);
}

/// What a prefix can give to another's toolkit.
enum class Loan { Nothing, Tools, Everything };

Loan loan_of(Context& context, Prefix& lender, Prefix& main) {
  if (!lender.problem.empty()) return Loan::Nothing;
  if (context.target.cross && !foreign_platforms(context, lender).empty()) return Loan::Tools;
  if (are_conda_build_pair(context, lender, main)) return Loan::Everything;
  // The two generations of wheels share a site-packages, but are no parts of each other.
  if (lender.layout == Layout::Wheels && lender.records_dir == main.records_dir)
    return Loan::Nothing;
  if (!lender.runtime_dir.empty()) return Loan::Nothing;
  if (!holds_cudart(lender) || !holds_cudart(main)) return Loan::Everything;
  // Both have a cudart. That is one package in two outputs only if it fills a gap and shows its
  // release.
  const bool overlaps =
      (holds_library(lender, "cudart") && holds_library(main, "cudart")) ||
      (holds_library(lender, "cudart_static") && holds_library(main, "cudart_static"));
  return overlaps || release_of(context, lender).parts.size() < 2 ? Loan::Nothing
                                                                  : Loan::Everything;
}

void offer(Context& context, const std::shared_ptr<Prefix>& lender, Toolkit& toolkit) {
  const Loan loan = loan_of(context, *lender, *toolkit.main);
  if (loan == Loan::Nothing) return;
  const Version release = release_of(context, *lender);
  if (toolkit.cuda().known() && !agree(release, toolkit.cuda())) {
    toolkit.left_out.push_back(fmt::format("{} (CUDA {})", lender->root, release.text()));
    return;
  }
  toolkit.prefixes.push_back(lender);
  if (loan == Loan::Tools) toolkit.tools_only.push_back(lender);
}

Toolkit form_around(Context& context, const std::shared_ptr<Prefix>& main,
                    const Prefixes& lenders) {
  Toolkit toolkit{main, {}, {}, {}};
  for (const auto& prefix : lenders) {
    if (prefix == main) {
      toolkit.prefixes.push_back(main);
    } else {
      offer(context, prefix, toolkit);
    }
  }
  return toolkit;
}

bool has_usable_nvcc(const Context& context, const Toolkit& toolkit) {
  return std::any_of(toolkit.prefixes.begin(), toolkit.prefixes.end(), [&](const auto& prefix) {
    return !prefix->nvcc.empty() &&
           (!context.target.cross || tool_problem(context, prefix->nvcc).empty());
  });
}

}  // namespace

Layout Toolkit::layout() const {
  if (prefixes.size() == 1 || main->layout != Layout::Archives) return main->layout;
  const bool unpacked = std::all_of(prefixes.begin(), prefixes.end(), [](const auto& prefix) {
    return is_file(join_path(prefix->root, "LICENSE")) || ends_with(prefix->root, "-archive");
  });
  return unpacked ? Layout::Archives : Layout::Split;
}

Strings Toolkit::roots() const {
  Strings all;
  for (const auto& prefix : prefixes) all.push_back(prefix->root);
  return all;
}

Prefix* prefix_with_nvcc(const Prefixes& prefixes) {
  Prefix* foreign = nullptr;
  for (const auto& prefix : prefixes) {
    if (prefix->nvcc.empty()) continue;
    if (prefixes.size() == 1 || runs_here(prefix->nvcc)) return prefix.get();
    if (foreign == nullptr) foreign = prefix.get();
  }
  return foreign;
}

Strings foreign_platforms(const Context& context, Prefix& prefix) {
  if (!prefix.other_platforms.empty()) return prefix.other_platforms;
  Strings names;
  for (const char* name : {"cudart", "cudart_static"}) {
    for (const std::string& file : prefix.library_files(component_named(name))) {
      const Binary binary = read_binary(file);
      if (ends_with(file, ".lib") == context.target.windows() && prefix.platform->admits(binary))
        return {};
      for (const Platform& platform : all_platforms()) {
        const bool fits = binary.format != Binary::Format::Unknown && platform.admits(binary);
        if (fits && names.empty()) names.emplace_back(platform.name);
      }
    }
  }
  for (const Platform& platform : all_platforms()) {
    const std::string file = fmt::format(
        "{}/lib/{}/{}", prefix.root, platform.windows ? platform.folder : platform.triplet,
        platform.windows ? "cudart_static.lib" : "libcudart_static.a");
    if (!prefix.runtime_dir.empty() && !has(context.target.platforms, &platform) && is_file(file)) {
      add_unique(names, std::string(platform.name));
    }
  }
  return names;
}

std::vector<Toolkit> form_toolkits(Context& context, const Prefixes& listed,
                                   const std::function<Prefixes()>& compilers) {
  Prefixes distinct;
  Prefixes mains;
  std::unordered_set<std::string> seen;
  for (const auto& prefix : listed) {
    if (!seen.insert(prefix->root).second) continue;
    distinct.push_back(prefix);
    if (!prefix->runtime_dir.empty()) mains.push_back(prefix);
  }
  if (mains.empty() && !distinct.empty()) mains.push_back(distinct[0]);

  std::vector<Toolkit> toolkits;
  for (const auto& main : mains) {
    Toolkit toolkit = form_around(context, main, distinct);
    if (compilers && toolkit.cuda().known() && !has_usable_nvcc(context, toolkit)) {
      for (const auto& compiler : compilers()) {
        if (seen.count(compiler->root) == 0 && !has_usable_nvcc(context, toolkit)) {
          offer(context, compiler, toolkit);
        }
      }
    }
    toolkits.push_back(std::move(toolkit));
  }
  return toolkits;
}

}  // namespace cudaredist
