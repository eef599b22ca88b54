#pragma once
#include "base/fix.h"
#include "base/variables.h"

namespace cudaredist {

enum class Severity { Error, Warning, Note };

inline const char* severity_name(Severity severity) {
  if (severity == Severity::Error) return "error";
  return severity == Severity::Warning ? "warning" : "note";
}

struct Finding {
  /// Has an entry in docs/findings.md.
  std::string id;
  Severity severity;
  std::string message;
  Fix fix;
};

using Findings = std::vector<Finding>;

std::string finding_text(const Finding& finding);
/// Workflow commands that GitHub Actions shows as annotations; empty anywhere else.
std::string annotations(const Variables& environment, const Findings& findings);

}  // namespace cudaredist
