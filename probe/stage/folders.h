#pragma once

// The folders that a build has to search. They are the real ones wherever those serve.

#include "stage/view.h"

namespace cudaredist {

// The toolkit's folders, and those of the products among `wanted`.
Strings include_dirs(const View& view, const Components& wanted = {});
Strings library_dirs(const View& view, const Components& wanted = {});
Strings runtime_library_dirs(const View& view, const Components& wanted = {});

/// Those of the runtime folders that a program which links `wanted`, or ordinary libraries, needs.
Strings rpath(const View& view, const Components& wanted = {});
/// The include folder that a product needs beside the toolkit's; empty if none.
std::string own_include_dir(const View& view, const Item& item);

}  // namespace cudaredist
