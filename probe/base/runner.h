#pragma once

// Runs compilers and other tools to ask them about themselves, and captures what they say.

#include "base/system.h"
#include "base/variables.h"

namespace cudaredist {

class Runner {
 public:
  explicit Runner(Variables environment) : environment_(std::move(environment)) {}

  ProcessResult run(const Strings& command, int seconds = patience) const {
    return run_together({command}, seconds)[0];
  }
  std::vector<ProcessResult> run_together(const std::vector<Strings>& commands,
                                          int seconds = patience) const;

  /// Seconds that a program gets to say what it is.
  static constexpr int patience = 5;

 private:
  Variables environment_;
};

}  // namespace cudaredist
