#pragma once

// What is true of each way of installing CUDA. To add one, add a row in layouts.cpp and a reader in
// discover/.

#include "base/text.h"

namespace cudaredist {

enum class Layout { Installer, Conda, Wheels, Debian, Fedora, HpcSdk, Redist, Split };

/// Who installs the packages, and so whose records we read and whose commands we print.
enum class Manager { None, Conda, Pip, Apt, Dnf };

struct LayoutFacts {
  enum Trait : unsigned {
    /// Its include and lib folders hold other software too.
    SharedPrefix = 1,
    /// crt and nvvm are packages of their own in every release, so they can drift from nvcc.
    SplitCompiler = 2,
    /// Frameworks install it without nvcc, so it then comes last in the search.
    PulledIn = 4,
    /// One nvcc on PATH stands for several toolkits.
    SharedLauncher = 8,
    /// A g++ that nvcc supports lies beside nvcc.
    OwnHostCompiler = 16,
    /// It is one package, so several such prefixes make up a toolkit.
    OnePackage = 32,
  };

  const char* name;
  Manager manager;
  unsigned traits = 0;

  bool is(Trait trait) const { return (traits & trait) != 0; }
};

const LayoutFacts& facts_of(Layout layout);

/// The folders under nvidia/ of the wheels up to CUDA 12, the runtime first.
const Strings& separate_wheel_folders();
/// Where Visual Studio's -T cuda= looks for the rules that call nvcc.
inline constexpr const char* msbuild_rules_folder =
    "extras/visual_studio_integration/MSBuildExtensions";

/// What lies in nvcc's own folder, and has to be beside nvcc in a view.
const Strings& nvcc_helpers();

}  // namespace cudaredist
