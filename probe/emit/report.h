#pragma once

// Text for people, shared by the module and the command.

#include "check/diagnosis.h"

namespace cudaredist {

/// What was wanted, what was found where, and one thing to type.
std::string failure_text(const Resolution& resolution);

/// Every candidate, with why it won or lost.
std::string candidates_text(const Resolution& resolution);

/// The chosen toolkit and its components.
std::string toolkit_text(const Resolution& resolution);

std::string finding_text(const Finding& finding);

/// The verdict, the facts and the findings, for 80 columns.
std::string report_text(const Resolution& resolution, const Diagnosis& diagnosis, bool colour);

/// Workflow commands that GitHub Actions shows as annotations; empty anywhere else.
std::string annotations(const Context& context, const Findings& findings);

}  // namespace cudaredist
