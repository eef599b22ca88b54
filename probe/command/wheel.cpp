#include "command/wheel.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/files.h"
#include "catalog/package_names.h"
#include "command/setup.h"
#include "discover/inventory.h"
#include "fetch/downloader.h"

namespace cudaredist {
namespace {

constexpr std::uint64_t most_unpacked_bytes = 8'000'000'000;

/// `listing` is the output of "tar tv": mode, links, owner, group, size, three words of date, name.
void require_safe_members(const std::string& file, const std::string& listing) {
  std::uint64_t total = 0;
  for (const std::string& line : split(listing, "\n")) {
    const Strings words = split(replace_all(line, "\\", "/"), " ");
    const bool plain = words.size() >= 9 && (line[0] == '-' || line[0] == 'd');
    if (!plain || !stays_inside(clean_path(join({words.begin() + 8, words.end()}, " "))))
      throw UsageError(
          fmt::format("{} has a member that is no plain file inside it: {}", file, line));
    total += std::min<std::uint64_t>(std::strtoull(words[4].c_str(), nullptr, 10),
                                     most_unpacked_bytes + 1);
    if (total > most_unpacked_bytes)
      throw UsageError(fmt::format("{} unpacks to more than 8 GB, which is the limit.", file));
  }
}

std::string requirement_name(std::string_view text) {
  return replace_all(lower_case(text.substr(0, text.find_first_of(" <>=!~;[(@"))), "_", "-");
}

}  // namespace

Wheel::Wheel(const Context& context, const std::string& file)
    : folder_(real_path(make_scratch_folder(context))) {
  try {
    unpack(context, file);
  } catch (const Error&) {
    remove_tree(folder_);
    throw;
  }
}

Wheel::~Wheel() { remove_tree(folder_); }

void Wheel::unpack(const Context& context, const std::string& file) {
  constexpr int seconds = 600;
  const std::string cmake = cmake_program(context);
  const auto tar = [&](const char* action) {
    const ProcessResult result =
        context.runner.run({cmake, "-E", "env", "LC_ALL=C.UTF-8", cmake, "-E", "chdir", folder_,
                            cmake, "-E", "tar", action, file},
                           seconds);
    if (!result.succeeded())
      throw UsageError(fmt::format("{} cannot be unpacked: {}", file,
                                   trim(result.output.substr(0, result.output.find('\n')))));
    return result.output;
  };
  require_safe_members(file, tar("tvf"));
  tar("xf");
  const Strings names = list_folder(folder_);
  const auto record = std::find_if(names.begin(), names.end(), [](const std::string& name) {
    return ends_with(name, ".dist-info");
  });
  if (record == names.end())
    throw UsageError(
        fmt::format("{} is cut short or no wheel: it has no .dist-info folder.", file));
  for (const std::string& line :
       split(read_file(fmt::format("{}/{}/METADATA", folder_, *record)), "\n")) {
    if (starts_with(line, "Requires-Dist:"))
      requirements_.push_back(requirement_name(trim(text_after(line, ":"))));
  }
}

Findings Wheel::check_requirements(const Loader::Object& object,
                                   std::vector<LoadedLibrary>& loaded) const {
  Findings findings;
  const auto is_outside = [this](const LoadedLibrary& library) {
    return library.component->kind == Component::Kind::Shared &&
           !is_inside(library.path, folder_) && !library.opened;
  };
  const auto leads_to_nvidia = [&](const std::string& folder) {
    return starts_with(relative_path(folder_, folder), "nvidia/");
  };
  // PyTorch brings NVIDIA's wheels, and has loaded their libraries before an extension is imported.
  for (const LoadedLibrary& library :
       has(requirements_, "torch") ? std::vector<LoadedLibrary>() : loaded) {
    if (!is_outside(library) || !has(object.binary.needed, library.name)) continue;
    if (!any(object.binary.search_folders(parent_path(object.path)), leads_to_nvidia)) {
      findings.push_back({"binary-library-missing", Severity::Error,
                          fmt::format("It needs {}, which is not in the wheel, and its RPATH does "
                                      "not lead to NVIDIA's wheels.",
                                      library.name),
                          "build it from NVIDIA's wheels with CUDARedist, or bundle the library "
                          "with cudaredist_install_runtime()"});
      continue;
    }
    // From CUDA 13 on, NVIDIA's wheels share a folder that is named for the major.
    Binary named = object.binary;
    named.soname = library.name;
    const Version shown = Version::leading(text_after(named.rpath + named.runpath, "nvidia/cu"));
    const Version cuda =
        shown.known()
            ? shown
            : Version{{cuda_major_shown_by(named) != 0 ? cuda_major_shown_by(named) : 12}};
    const std::string wanted = requirement_name(
        package_to_install(Manager::Pip, *library.component, cuda, all_platforms()[0]));
    const auto provides = [&](const std::string& name) {
      return name == "cuda-toolkit" || name == wanted || starts_with(name, wanted + "-cu1");
    };
    if (!wanted.empty() && !any(requirements_, provides)) {
      findings.push_back(
          {"wheel-requirement-missing", Severity::Error,
           fmt::format("It needs {}, but the wheel does not require {}.", library.name, wanted),
           Fix::line("pyproject.toml", fmt::format("\"{}\"", wanted)) + ", under dependencies"});
    }
  }
  remove_where(loaded, [&](const LoadedLibrary& library) {
    return is_outside(library) || !is_inside(library.needed_by, folder_);
  });
  return findings;
}

}  // namespace cudaredist
