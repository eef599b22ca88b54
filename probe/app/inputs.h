#pragma once

// What the two mains share.

#include "select/request.h"

namespace cudaredist {

/// The site-packages that holds this package, given its module folder or its command's; else empty.
std::string own_site_packages(const std::string& folder);

/// Where this command's CMake modules are installed. Throws if they are not.
std::string own_module_folder();

/// A request that can download, for the components and version given.
Request new_request(Context& context, std::string_view version, std::string_view components);

/// Throws if the text cannot be written whole.
void print(std::FILE* stream, std::string_view text);

}  // namespace cudaredist
