#pragma once

#include "check/driver.h"
#include "check/host_compiler.h"
#include "command/built_binary.h"
#include "select/request.h"
#include "select/resolution.h"

namespace cudaredist {

/// What the checks learned, for a report.
struct Diagnosis {
  Findings findings;
  HostCompiler host_compiler;
  Driver driver;
  /// What --binary has looked at.
  std::vector<BuiltBinary> binaries;
  /// How --build went, if it went well.
  std::string build;
};

size_t count_of(const Findings& findings, Severity severity);

/// Every check.
Diagnosis diagnose(Context& context, const Request& request, const Resolution& resolution);

/// Every component of the products that a full diagnosis looks for.
Components all_products();

}  // namespace cudaredist
