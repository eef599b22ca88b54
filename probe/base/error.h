#pragma once

#include <stdexcept>

namespace cudaredist {

/// A failure whose text is written for the user.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The request itself is malformed; the command exits with status 2.
struct UsageError : Error {
  using Error::Error;
};

}  // namespace cudaredist
