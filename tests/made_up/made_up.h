#pragma once

// Makes the made-up toolkits of all tests. The Python tests call it through main.cpp.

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

/// A library that really links, with one function that returns `number`. Without a SONAME it is a
/// static one.
std::string compiled_library(const std::string& function, int number, const std::string& soname);

/// Lays out `words`: a layout, a folder, a CUDA version, and parts. False if the first is no
/// layout.
///
/// Layouts: installer, conda, wheels (in a site-packages), debian (in a usr), windows, prefix.
/// Parts: runtime (headers cudart cudart_static), compiler (nvcc nvvm), base (runtime crt cccl
/// compiler), stubs, nvtx3 and library names. "-x" leaves one out.
///
/// Options can stand among the parts:
/// - for=sbsa: the platform.
/// - lib=lib64: the name of the library folder.
/// - version=9.5: the libraries' own version.
/// - versioned_only=1: no libx.so links, as in wheels.
/// - compiled=1: libraries that link and load, whose x_version() tells their version.
/// - newest_compiler=12: the last gcc and clang that the headers accept.
/// - gpus=sm_75,sm_90: what nvcc lists.
bool lay_out(const Strings& words);

}  // namespace cudaredist
