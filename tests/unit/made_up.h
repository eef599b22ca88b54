#pragma once

// Made-up toolkits: the right names, headers and ELF headers, and no code.

#include "base/binary.h"
#include "base/files.h"

namespace cudaredist {

/// A folder that is removed with this object. Its name is not ASCII.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { remove_tree(path_); }

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

std::string made_up_elf(Machine machine, const std::string& soname, const Strings& needed = {},
                        const std::string& runpath = {});

/// Lays out `words`: a layout, a folder, a CUDA version, and parts. False if the first is no
/// layout.
///
/// Layouts: installer, conda, wheels (in a site-packages), debian (in a usr), windows, prefix.
/// Parts: runtime (headers cudart cudart_static), compiler (nvcc nvvm), base (runtime crt cccl
/// compiler), stubs, nvtx3 and library names. "-x" leaves one out, and "for=sbsa" picks the
/// platform.
bool lay_out(const Strings& words);

}  // namespace cudaredist
