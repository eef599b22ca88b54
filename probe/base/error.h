#pragma once

#include <stdexcept>

#include "base/fix.h"

namespace cudaredist {

/// A failure whose text is written for the user.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
  Error(const std::string& message, const Fix& fix)
      : std::runtime_error(message + "\nFix: " + fix.text()) {}
};

/// The request itself is malformed; the command exits with status 2.
struct UsageError : Error {
  using Error::Error;
};

}  // namespace cudaredist
