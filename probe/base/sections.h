#pragma once

// Reads what the sections of a 64-bit ELF file record: CUDA device code, and symbol versions.

#include "base/binary.h"
#include "base/version.h"

namespace cudaredist {

struct DeviceCode {
  /// The CUDA releases that made it. One whose minor does not show has only the major.
  std::vector<Version> releases;
  /// "sm_80" for machine code, and "compute_80" for PTX.
  Strings architectures;
};

DeviceCode parse_device_code(const ReadBytes& read);
DeviceCode read_device_code(const std::string& path);

struct SymbolVersions {
  /// The file names of libraries, each with a version that is needed from it.
  NamedValues needed;
  Strings defined;
};

SymbolVersions parse_symbol_versions(const ReadBytes& read);
SymbolVersions read_symbol_versions(const std::string& path);

}  // namespace cudaredist
