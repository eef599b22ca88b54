#pragma once

#include "check/built_binary.h"
#include "check/driver.h"
#include "check/host_compiler.h"
#include "select/request.h"
#include "select/resolution.h"

namespace cudaredist {

/// What the checks learned, for a report.
struct Diagnosis {
  Findings findings;
  HostCompiler host_compiler;
  Driver driver;
  /// The file that was given to --binary, and what it would load.
  std::string binary;
  std::vector<LoadedLibrary> loaded;
  /// How --build went, if it went well.
  std::string build;
};

/// The cheap checks that bear on a find_package call. Architectures wait until they are final.
Findings check_request(Inventory& inventory, const Request& request, bool with_host_compiler);

/// The checks that bear on compiling .cu files for `architectures`.
Findings check_targets(Inventory& inventory, const std::vector<Architecture>& architectures);

/// Every check.
Diagnosis diagnose(Context& context, const Request& request, const Resolution& resolution);

/// Every component of the products that a full diagnosis looks for.
Components all_products();

}  // namespace cudaredist
