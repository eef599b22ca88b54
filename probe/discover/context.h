#pragma once

#include <memory>

#include "base/runner.h"
#include "catalog/platforms.h"

namespace cudaredist {

struct Prefix;
using Prefixes = std::vector<std::shared_ptr<Prefix>>;

/// What a path turned out to hold.
struct Place {
  Prefixes prefixes;
  /// Why it holds nothing.
  std::string problem;
};

/// What the project is built for.
struct Target {
  /// The likelier first; none if NVIDIA ships no toolkit for it.
  std::vector<const Platform*> platforms;
  std::string description;
  bool cross = false;
  /// Nothing says which of `platforms` is meant.
  bool ambiguous = false;
  std::string sysroot;

  const Platform& platform() const { return *platforms.at(0); }
  bool windows() const { return !platforms.empty() && platform().windows; }
};

/// Everything outside the disk that a search depends on.
class Context {
 public:
  enum class Caller { Module, Command };

  /// `settings` are CMake variables; the command translates its options into the same names.
  /// `top` is where "/usr" and "/opt" hang, which only tests move.
  Context(Caller called_by, Variables settings, Variables process, std::string top = {});

  /// The CMake variable `name`, else the environment variable.
  std::string input(const std::string& name) const;
  /// A typed path, cleaned and made absolute.
  std::string absolute(std::string_view typed) const;
  /// The same for the input `what`. A URL is refused, and not repeated, as it may hold a password.
  std::string local_path(std::string_view typed, const std::string& what) const;
  Strings path_list(std::string_view typed) const;
  /// The folders that hold this machine's system files and, in a cross build, the target's.
  Strings system_roots() const;
  /// Whether compiler and loader search `folder` by themselves, so that we must not name it.
  bool is_system_folder(const std::string& folder) const;
  Strings without_system_folders(const Strings& folders) const;
  /// The "INCLUDE" or "LINK" folders that CMake saw the project's compilers search by themselves.
  Strings implicit_folders(const char* kind) const;
  /// The first of those, or where CMake has not said, /usr/local/include and /usr/include.
  Strings compilers_include_folders() const;
  /// False if the project turned off this one of CMake's CMAKE_FIND_USE_* switches.
  bool searches(const std::string& name) const;
  std::string cache_folder() const;
  /// How the user spells the input CUDARedist_<name>.
  std::string input_name(const std::string& name) const;
  /// What the user types to give the input CUDARedist_<name> that value.
  std::string setting(const std::string& name, const std::string& value) const;

  const Caller caller;
  const Variables variables;
  const Variables environment;
  const std::string system_root;
  const Target target;
  Runner runner;
  /// Each CUDARedist_<c>_ROOT that is set, with its value; the CMake variables first.
  std::vector<std::pair<std::string, std::string>> component_roots;
  /// Places already read, by path.
  std::map<std::string, Place> places;

 private:
  Target read_target() const;
  std::string answers_file() const;
};

}  // namespace cudaredist
