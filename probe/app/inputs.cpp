#include "app/inputs.h"

#include "base/error.h"
#include "base/files.h"
#include "discover/layouts.h"
#include "redist/fetch.h"

namespace cudaredist {

std::string own_site_packages(const std::string& folder) {
  const std::string environment = parent_path(folder);
  Strings sites{parent_path(folder, 4)};
  if (file_name(folder) != "CUDARedist") append(sites, site_packages_of(environment));
  for (const std::string& site : sites) {
    if (is_file(site + "/cudaredist/__init__.py")) return site;
  }
  return {};
}

std::string own_module_folder() {
  const std::string bin = parent_path(own_executable());
  const std::string site = own_site_packages(bin);
  std::string folder =
      (site.empty() ? parent_path(bin) : site + "/cudaredist") + "/share/cmake/CUDARedist";
  if (!is_file(folder + "/FindCUDARedist.cmake"))
    throw Error(fmt::format("The CMake modules are not installed in {}.", folder));
  return folder;
}

Request new_request(Context& context, std::string_view version, std::string_view components) {
  Request request;
  request.range = VersionRange::parse(version);
  request.required = parse_components(components);
  request.fetch = [&context](const std::string& order, const Request& asked, bool mend) {
    return fetch_toolkit(context, order, asked, mend);
  };
  return request;
}

void print(std::FILE* stream, std::string_view text) {
  const bool written =
      std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
  if (!written && stream == stdout) throw Error("Cannot write the output.");
}

}  // namespace cudaredist
