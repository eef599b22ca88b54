#pragma once

// The full report, and the description of a toolkit.

#include "command/diagnosis.h"

namespace cudaredist {

/// The chosen toolkit and its components.
std::string toolkit_text(const Resolution& resolution);

/// The verdict, the facts and the findings, for 80 columns.
std::string report_text(const Resolution& resolution, const Diagnosis& diagnosis, bool colour);

}  // namespace cudaredist
