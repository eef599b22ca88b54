#include "check/finding.h"

namespace cudaredist {

std::string finding_text(const Finding& finding) {
  return fmt::format("{} [{}]\nFix: {}", finding.message, finding.id, finding.fix.text());
}

std::string annotations(const Variables& environment, const Findings& findings) {
  std::string text;
  for (const Finding& finding :
       environment.get("GITHUB_ACTIONS") == "true" ? findings : Findings()) {
    const std::string body =
        replace_all(fmt::format("{}\nFix: {}", finding.message, finding.fix.text()), "%", "%25");
    text +=
        fmt::format("::{} title={}::{}\n",
                    finding.severity == Severity::Note ? "notice" : severity_name(finding.severity),
                    finding.id, replace_all(replace_all(body, "\r", "%0D"), "\n", "%0A"));
  }
  return text;
}

}  // namespace cudaredist
