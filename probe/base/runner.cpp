#include "base/runner.h"

#include "base/path.h"

namespace cudaredist {

std::vector<ProcessResult> Runner::run_together(const std::vector<Strings>& commands,
                                                int seconds) const {
  Variables child = environment_;
  // nvcc and wrapper scripts search PATH too, and must not reach the current directory.
  const Strings folders = environment_.folders("PATH");
  child.set("PATH", folders.empty() ? "/nonexistent" : join(folders, path_list_separator));
  child.set("NoDefaultCurrentDirectoryInExePath", "1");
  child.set("LC_ALL", "C");
  return run_captured(commands, child.assignments(), seconds);
}

}  // namespace cudaredist
