// Seeded properties over random machines and requests.

#include <random>

#include "catch.h"
#include "made_up/made_up.h"
#include "select/choose.h"

#if defined(__linux__) && defined(__x86_64__)
namespace cudaredist {
namespace {

struct Installed {
  std::string layout;
  std::string folder;
  std::string cuda;
  Strings parts;
};

class RandomMachine {
 public:
  explicit RandomMachine(unsigned seed) : random_(seed) {
    const size_t count = 1 + below(5);
    for (size_t index = 0; index < count; ++index) {
      Installed one{pick({"installer", "conda", "wheels", "prefix", "prefix"}),
                    fmt::format("{}/cuda-{}", pick({"usr/local", "opt", "home"}), index),
                    pick({"12.4", "12.9", "13.0"}),
                    {pick({"base", "base", "base", "compiler", "runtime", "cccl"})}};
      for (const char* part : {"cublasLt", "cufft", "nvrtc", "curand"}) {
        if (below(2) == 0) one.parts.emplace_back(part);
      }
      installed.push_back(one);
    }
    for (const char* name :
         {"CUDA_HOME", "CONDA_PREFIX", "CMAKE_PREFIX_PATH", "PATH", "CUDARedist_ROOT"}) {
      if (below(3) != 0) continue;
      const bool list = name == std::string_view("CMAKE_PREFIX_PATH") ||
                        name == std::string_view("CUDARedist_ROOT");
      for (size_t entry = list ? below(3) : 0; entry + 1 > 0; --entry)
        pointers[name].push_back(installed[below(count)].folder);
    }
    request.range = VersionRange::parse(pick({"", "", "12", "12...<13", "=13.0"}));
    request.required =
        parse_components(pick({"", "nvcc", "cufft", "cublasLt,nvcc", "nvrtc,cudart_static"}));
  }

  /// Makes the folders in a new random order, which changes the order that the disk lists them in.
  void build(const std::string& top) {
    std::vector<Installed> shuffled = installed;
    std::shuffle(shuffled.begin(), shuffled.end(), random_);
    for (Installed& one : shuffled) {
      std::shuffle(one.parts.begin(), one.parts.end(), random_);
      Strings words{one.layout, join_path(top, one.folder), one.cuda};
      append(words, one.parts);
      lay_out(words);
    }
  }

  Variables environment(const std::string& top) const {
    Variables variables;
    for (auto [name, folders] : pointers) {
      for (std::string& folder : folders)
        folder = join_path(top, folder) + (name == "PATH" ? "/bin" : "");
      variables.set(name, join(folders, ":"));
    }
    return variables;
  }

  const Installed& owner(const std::string& top, const std::string& file) const {
    return *std::find_if(installed.begin(), installed.end(), [&](const Installed& one) {
      return is_inside(file, join_path(top, one.folder));
    });
  }

  std::vector<Installed> installed;
  std::map<std::string, Strings> pointers;
  Request request;

 private:
  size_t below(size_t limit) { return random_() % limit; }
  std::string pick(const Strings& choices) { return choices[below(choices.size())]; }

  std::mt19937 random_;
};

/// Checks one answer, and gives it as text without `top`.
std::string checked_answer(RandomMachine& machine, const std::string& top) {
  machine.build(top);
  Context context({}, machine.environment(top), top);
  const Resolution resolution = choose(context, machine.request);
  if (!resolution.chosen) {
    CHECK_FALSE(resolution.fix.empty());
    return "none";
  }
  Inventory& inventory = *resolution.chosen;
  const Installed& main = machine.owner(top, inventory.toolkit().main->root);
  CHECK(machine.request.range.accepts(Version::parse(main.cuda)));
  for (const Component* component : machine.request.required)
    CHECK(inventory.find(*component) != nullptr);
  const auto bound = machine.pointers.find("CUDARedist_ROOT");
  if (bound != machine.pointers.end()) CHECK(has(bound->second, main.folder));

  std::string answer;
  for (const Item* item : inventory.items()) {
    const std::string& file = item->file.empty() ? item->include_dir : item->file;
    const Installed& owner = machine.owner(top, file);
    INFO(file);
    const bool same_release =
        item->component->package().follows_cuda_release() && item->component->name != "nvrtc";
    CHECK(Version::parse(owner.cuda).first(same_release ? 2 : 1) ==
          Version::parse(main.cuda).first(same_release ? 2 : 1));
    if (owner.folder != main.folder)
      CHECK_FALSE((has(owner.parts, "base") || has(owner.parts, "runtime")));
    answer += file.substr(top.size()) + "\n";
  }
  return answer;
}

}  // namespace

TEST_CASE("No answer mixes toolkits, ignores a binding input, or depends on directory order") {
  int found = 0;
  for (unsigned seed = 0; seed < 300; ++seed) {
    INFO("seed " << seed);
    RandomMachine machine(seed);
    const Scratch first;
    const Scratch second;
    const std::string answer = checked_answer(machine, first.path());
    CHECK(answer == checked_answer(machine, second.path()));
    found += answer == "none" ? 0 : 1;
  }
  CHECK(found > 60);
  CHECK(found < 270);
}

}  // namespace cudaredist
#endif
