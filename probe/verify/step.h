#pragma once

// One compile or link, which runs through the launcher.

#include "base/system.h"
#include "check/finding.h"
#include "stage/build_record.h"

namespace cudaredist {

class Step {
 public:
  /// `words` is the command with its response files read.
  Step(Build& build, Strings words) : build_(build), words_(std::move(words)) {}
  Step(const Step&) = delete;
  Step& operator=(const Step&) = delete;
  virtual ~Step() = default;

  /// Adds to the real command what keeps it on the toolkit, or shows what it uses. Returns whether
  /// its standard output has to be held for `review`.
  virtual bool prepare(Strings& /*command*/) { return false; }
  /// After the command has run: takes from its output what was asked for here, and notes what the
  /// build tool has to know.
  virtual void review(RelayResult& result) = 0;
  /// The foreign files that a successful command has used.
  virtual Findings judge() = 0;
  /// The causes that we know for a failure with these `messages`.
  virtual Findings explain(const std::string& messages) = 0;
  /// The file to remove if the step is stopped.
  virtual std::string output() const;

 protected:
  Build& build() const { return build_; }
  const Strings& words() const { return words_; }

 private:
  Build& build_;
  Strings words_;
};

std::unique_ptr<Step> compile_step(Build& build, Strings words);
std::unique_ptr<Step> link_step(Build& build, Strings words);

/// The launcher's main, for "compile|link [LEVEL] -- COMMAND...". It ends as the command does,
/// unless that has used a foreign file.
[[noreturn]] void launch(const std::string& state_dir, const Strings& arguments);

}  // namespace cudaredist
