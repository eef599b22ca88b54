#include "catalog/releases.h"

#include <set>

namespace cudaredist {

const std::vector<Release>& all_releases() {
  constexpr std::string_view kepler_to_ampere = "35 37 50 52 53 60 61 62 70 72 75 80 86 87";
  constexpr std::string_view maxwell_to_hopper = "50 52 53 60 61 62 70 72 75 80 86 87 89 90";
  constexpr std::string_view turing_to_blackwell = "75 80 86 87 88 89 90 100 103 110 120 121";
  // clang-format off
  static const std::vector<Release> rows{
    {"11.4.4", 11, 1930, 470, kepler_to_ampere},
    {"11.5.2", 11, 1930, 495, kepler_to_ampere},
    {"11.6.2", 11, 1940, 510, kepler_to_ampere},
    {"11.7.1", 11, 1940, 515, kepler_to_ampere},
    {"11.8.0", 11, 1940, 520, "35 37 50 52 53 60 61 62 70 72 75 80 86 87 89 90"},
    {"12.0.1", 12, 1940, 525, maxwell_to_hopper},
    {"12.1.1", 12, 1940, 530, maxwell_to_hopper},
    {"12.2.2", 12, 1940, 535, maxwell_to_hopper},
    {"12.3.2", 12, 1940, 545, maxwell_to_hopper},
    {"12.4.1", 13, 1950, 550, maxwell_to_hopper},
    {"12.5.1", 13, 1950, 555, maxwell_to_hopper},
    {"12.6.3", 13, 1950, 560, maxwell_to_hopper},
    {"12.8.2", 14, 1950, 570, "50 52 53 60 61 62 70 72 75 80 86 87 89 90 100 101 120"},
    {"12.9.2", 14, 1950, 575, "50 52 53 60 61 62 70 72 75 80 86 87 89 90 100 101 103 120 121"},
    {"13.0.3", 15, 1950, 580, turing_to_blackwell},
    {"13.1.2", 15, 1950, 590, turing_to_blackwell},
    {"13.2.2", 15, 1960, 595, turing_to_blackwell},
    {"13.3.1", 15, 1960, 610, turing_to_blackwell},
    {"13.4.3", 16, 1960, 615, "75 80 86 87 88 89 90 100 103 107 110 120 121"},
    {"13.5.0", 16, 1960, 620, "75 80 86 87 88 89 90 100 103 107 110 120 121"},
  };
  // clang-format on
  return rows;
}

Strings Release::all_architectures() const {
  return with_architecture_forms(split(architectures, " "), version());
}

const Release* find_release(const Version& cuda) {
  for (const Release& release : all_releases()) {
    if (release.version() == cuda.release()) return &release;
  }
  return nullptr;
}

Strings with_architecture_forms(const Strings& numbers, const Version& cuda) {
  std::set<int> sorted;
  for (const std::string& number : numbers) sorted.insert(Version::leading(number).major_part());
  Strings forms;
  for (const int number : sorted) {
    const std::string plain = std::to_string(number);
    forms.push_back(plain);
    if (number >= 90 && cuda >= Version{{12, 0}}) forms.push_back(plain + "a");
    if (number >= 100 && cuda >= Version{{12, 9}}) forms.push_back(plain + "f");
  }
  return forms;
}

Version best_variant(std::vector<Version> variants, const Version& cuda) {
  std::sort(variants.begin(), variants.end());
  Version best;
  for (const Version& variant : variants) {
    if (variant.major_part() != cuda.major_part()) continue;
    // Where both are there, "11.0" is for 11.0 alone and "11" for the rest.
    const bool tie = best.known() && best == variant;
    if (tie ? (variant.parts.size() > 1) == (cuda == variant) : !best.known() || cuda >= variant)
      best = variant;
  }
  return best;
}

int oldest_driver_for(int cuda_major) {
  if (cuda_major == 11) return 450;  // 11.0 has no row: it predates the manifests.
  const Release* first = find_release(Version{{cuda_major, 0}});
  return first != nullptr ? first->driver : 0;
}

const Release* release_of_driver(int branch) {
  const Release* newest = nullptr;
  for (const Release& release : all_releases()) {
    if (release.driver != 0 && release.driver <= branch) newest = &release;
  }
  return newest;
}

}  // namespace cudaredist
