#include "discover/toolkit.h"

#include <unordered_set>

#include "base/files.h"
#include "discover/nvcc.h"
#include "discover/records.h"

namespace cudaredist {
namespace {

bool holds_library(Prefix& prefix, const Component* component) {
  return !prefix.library_files(*component).empty();
}

bool are_conda_build_pair(const Context& context, const Prefix& left, const Prefix& right) {
  if (left.manager() != Manager::Conda || right.manager() != Manager::Conda) return false;
  const Strings pair{real_path(context.environment.get("PREFIX")),
                     real_path(context.environment.get("BUILD_PREFIX"))};
  return has(pair, left.root) && has(pair, right.root);
}

/// What a prefix can add to the toolkit whose runtime headers are in another.
enum class Contribution { Nothing, Tools, Everything };

Contribution contribution_of(Context& context, Prefix& part, Prefix& main) {
  if (!part.problem.empty()) return Contribution::Nothing;
  if (context.target.cross && !foreign_platforms(context, part).empty()) return Contribution::Tools;
  if (are_conda_build_pair(context, part, main)) return Contribution::Everything;
  // The two generations of wheels share a site-packages, but are no parts of each other.
  if (part.manager() == Manager::Pip && part.records_dir == main.records_dir)
    return Contribution::Nothing;
  // Two complete toolkits are never combined. The runtime's own archive can only bring the static
  // libraries that older wheels leave out.
  if (!part.runtime_dir.empty()) {
    const bool completes = main.is(LayoutFacts::PulledIn) && part.is(LayoutFacts::OnePackage) &&
                           part.nvcc.empty() && !holds_library(main, known().cudart_static);
    return completes ? Contribution::Everything : Contribution::Nothing;
  }
  if (!part.holds_cudart() || !main.holds_cudart()) return Contribution::Everything;
  // Both have a cudart. That is one package in two outputs only if it fills a gap and shows its
  // release.
  const bool overlaps =
      (holds_library(part, known().cudart) && holds_library(main, known().cudart)) ||
      (holds_library(part, known().cudart_static) && holds_library(main, known().cudart_static));
  return overlaps || release_of(context, part).parts.size() < 2 ? Contribution::Nothing
                                                                : Contribution::Everything;
}

void offer(Context& context, const std::shared_ptr<Prefix>& part, Toolkit& toolkit) {
  const Contribution contribution = contribution_of(context, *part, *toolkit.main);
  if (contribution == Contribution::Nothing) return;
  const Version release = release_of(context, *part);
  if (toolkit.cuda().known() && !release.agrees_with(toolkit.cuda())) {
    toolkit.left_out.push_back(fmt::format("{} (CUDA {})", part->root, release.text()));
    return;
  }
  toolkit.prefixes.push_back(part);
  if (contribution == Contribution::Tools) toolkit.tools_only.push_back(part);
}

Toolkit form_around(Context& context, const std::shared_ptr<Prefix>& main, const Prefixes& parts) {
  Toolkit toolkit{main, {}, {}, {}};
  for (const auto& prefix : parts) {
    if (prefix == main) {
      toolkit.prefixes.push_back(main);
    } else {
      offer(context, prefix, toolkit);
    }
  }
  return toolkit;
}

bool has_usable_nvcc(const Context& context, const Toolkit& toolkit) {
  return any(toolkit.prefixes, [&](const auto& prefix) {
    return !prefix->nvcc.empty() &&
           (!context.target.cross || tool_problem(context, prefix->nvcc).empty());
  });
}

}  // namespace

Layout Toolkit::layout() const {
  if (prefixes.size() == 1 || !main->is(LayoutFacts::OnePackage)) return main->layout;
  const bool unpacked = std::all_of(prefixes.begin(), prefixes.end(), [](const auto& prefix) {
    return is_file(join_path(prefix->root, "LICENSE")) || ends_with(prefix->root, "-archive");
  });
  return unpacked ? Layout::Redist : Layout::Split;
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
  for (const Component* runtime : {known().cudart, known().cudart_static}) {
    for (const std::string& file : prefix.library_files(*runtime)) {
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

Version release_of(Context& context, Prefix& prefix) {
  if (prefix.cuda.known()) return prefix.cuda;
  if (!prefix.nvcc.empty()) {
    const Version version = nvcc_facts(context, prefix.nvcc).version;
    if (version.known()) return version.release();
  }
  for (const std::string& file :
       prefix.manager() == Manager::Conda ? list_folder(prefix.records_dir) : Strings()) {
    if (starts_with(file, "cuda-version-"))
      return Version::leading(text_after(file, "version-")).release();
  }
  const auto [package, record] = record_in_name(prefix.root);
  if (package != nullptr && package->follows_cuda_release()) return record.version.release();
  if (package != nullptr && package->follows_cuda_major()) return record.version.first(1);
  Version shown;
  for (const Component* library : {known().cudart, known().nvrtc_builtins}) {
    for (const std::string& file : prefix.library_files(*library)) {
      const Version version = library_file_version(file);
      // CUDA 11's SONAME is libcudart.so.11.0 in every minor.
      const bool has_minor = version.parts.size() > 2 || library != known().cudart;
      if (shown.parts.size() < 2 && version.known()) shown = version.first(has_minor ? 2 : 1);
    }
  }
  return shown;
}

}  // namespace cudaredist
