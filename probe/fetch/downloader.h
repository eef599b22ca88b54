#pragma once

#include "base/error.h"
#include "fetch/cache.h"
#include "fetch/mirror.h"

namespace cudaredist {

/// A transfer that has failed.
struct TransferError : Error {
  /// In the order of `cause_names`, which are what transfer.cmake writes.
  enum class Cause { Missing, Forbidden, WrongHash, Other };

  TransferError(const std::string& message, Cause why, std::string hash = {})
      : Error(message), cause(why), sha256(std::move(hash)) {}

  Cause cause;
  /// The hash that the archive should have had.
  std::string sha256;
};

/// The CMake that downloads and unpacks for us. Throws if there is none.
std::string cmake_program(const Context& context);

/// Brings manifests and archives from the mirror into the cache, by way of transfer.cmake.
class Downloader {
 public:
  explicit Downloader(Context& context);

  /// Throws if the mirror has none, or a broken one.
  Archives manifest(const std::string& product, const std::string& label);
  /// Gets several anew, side by side. Returns the labels that the mirror has.
  Strings gather_manifests(const std::string& product, const Strings& labels);
  /// The first of `labels` that has a manifest. A server is asked only once, so that a release
  /// stays the same, and works offline, until its manifest is pruned.
  std::string first_offered(const std::string& product, const Strings& labels);
  /// The root of each unpacked archive. With `repair`, damaged entries are fetched again.
  Strings unpack(const Archives& archives, bool repair);

  const Mirror& mirror() const { return mirror_; }

 private:
  struct Job {
    std::string source;
    std::string destination;
    /// Null for a manifest.
    const Archive* archive;
  };
  /// The error of each job that has failed.
  std::vector<std::optional<TransferError>> transfer(const std::vector<Job>& jobs);
  Job manifest_job(const std::string& product, const std::string& label) const;
  void announce(const std::vector<Job>& jobs) const;

  Context& context_;
  Cache cache_;
  Mirror mirror_;
  bool quiet_;
};

}  // namespace cudaredist
