#pragma once

#include "base/text.h"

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
  std::string fix;
};

using Findings = std::vector<Finding>;

inline size_t count_of(const Findings& findings, Severity severity) {
  return static_cast<size_t>(
      std::count_if(findings.begin(), findings.end(),
                    [severity](const Finding& finding) { return finding.severity == severity; }));
}

}  // namespace cudaredist
