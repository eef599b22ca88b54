#include "fetch/downloader.h"

#include "base/error.h"
#include "base/files.h"
#include "fetch/progress.h"
#include "transfer_script.h"

namespace cudaredist {

namespace {

/// `text` as a quoted argument in CMake's language.
std::string cmake_word(std::string text) {
  for (const std::string special : {"\\", "\"", "$"})
    text = replace_all(text, special, "\\" + special);
  return fmt::format("\"{}\"", replace_all(text, "\r", "\\r"));
}

}  // namespace

std::string cmake_program(const Context& context) {
  std::string cmake = context.inputs.cmake_command;
  if (cmake.empty()) cmake = context.environment.find_program("cmake");
  if (cmake.empty())
    throw Error("Downloading and unpacking need CMake 3.24 or newer on PATH.",
                Fix::command({"pip", "install", "cmake"}));
  return cmake;
}

Downloader::Downloader(Context& context)
    : context_(context),
      cache_(cache_folder(context)),
      mirror_(mirror_of(context)),
      quiet_(context.inputs.quiet) {}

std::vector<std::optional<TransferError>> Downloader::transfer(const std::vector<Job>& jobs) {
  if (jobs.empty()) return {};
  const std::string cmake = cmake_program(context_);

  const int patience = Version::parse(context_.options.timeout).major_part();
  std::string plan = fmt::format(
      "set(last_job {})\nset(locks {})\nset(quiet {})\nset(patience {})\n", jobs.size() - 1,
      cmake_word(cache_.locks_folder()), quiet_, patience > 0 ? patience : 30);
  for (size_t index = 0; index < jobs.size(); ++index) {
    const Job& job = jobs[index];
    plan += fmt::format("set(source_{0} {1})\nset(destination_{0} {2})\n", index,
                        cmake_word(job.source), cmake_word(job.destination));
    if (job.archive == nullptr) continue;
    plan += fmt::format("set(sha256_{0} {1})\nset(size_{0} {2})\n", index, job.archive->sha256,
                        job.archive->size.value_or(0));
  }
  const std::string part = uncarriable_part(cache_.folder());
  if (!part.empty())
    throw Error(fmt::format("The cache folder {} has {} in its path, which CMake cannot carry.",
                            cache_.folder(), part));

  // Secrets travel in the environment, which is neither stored nor shown.
  Variables environment = context_.environment;
  environment.set("PATH", join(environment.folders("PATH"), path_list_separator));
  environment.set("CUDAREDIST_TRANSFER_CREDENTIALS", mirror_.credentials);
  environment.set("CUDAREDIST_TRANSFER_QUERY", mirror_.query);
  // As they arrive, so that a download that is stopped leaves no entry without its record.
  const auto record_arrivals = [&] {
    for (const Job& job : jobs) {
      if (job.archive != nullptr && cache_.holds(*job.archive)) cache_.record_files(*job.archive);
    }
  };
  const std::string work = cache_.make_work_folder();
  try {
    write_file(work + "/plan.cmake", plan);
    write_file(work + "/transfer.cmake", transfer_script);
    write_file(work + "/download.cmake", download_script);
    write_file(work + "/unpack.cmake", unpack_script);
    std::vector<Progress::Transfer> transfers;
    for (size_t index = 0; index < jobs.size() && !quiet_; ++index) {
      const Job& job = jobs[index];
      transfers.push_back({fmt::format("{}/{}", work, index), job.destination,
                           job.archive != nullptr ? job.archive->size.value_or(0) : 0});
    }
    Progress progress(transfers);
    run_supervised({cmake, "-P", work + "/transfer.cmake"}, environment.assignments(), [&] {
      progress.show();
      record_arrivals();
    });
    progress.clear();
    record_arrivals();
  } catch (const Error&) {
    remove_tree(work);
    throw;
  }
  const Strings cause_names{"missing", "forbidden", "hash"};
  std::vector<std::optional<TransferError>> errors(jobs.size());
  for (size_t index = 0; index < jobs.size(); ++index) {
    std::string error(trim(read_file(fmt::format("{}/{}.error", work, index))));
    const Job& job = jobs[index];
    const bool arrived =
        job.archive != nullptr ? cache_.holds(*job.archive) : is_file(job.destination);
    if (error.empty())
      error = fmt::format("could not be stored. Is the disk of {} full?", cache_.folder());
    const auto cause = std::find(cause_names.begin(), cause_names.end(),
                                 read_file(fmt::format("{}/{}.cause", work, index)));
    if (!arrived)
      errors[index].emplace(fmt::format("{} {}", job.source, error),
                            static_cast<TransferError::Cause>(cause - cause_names.begin()));
  }
  remove_tree(work);
  return errors;
}

Downloader::Job Downloader::manifest_job(const std::string& product,
                                         const std::string& label) const {
  return {mirror_.location(product, fmt::format("redistrib_{}.json", label)),
          cache_.manifest_file(mirror_.base, product, label), nullptr};
}

Strings Downloader::gather_manifests(const std::string& product, const Strings& labels) {
  // Beside the copies, which a warm configure still needs if this fails.
  const std::string drafts = cache_.make_work_folder();
  std::vector<Job> jobs;
  for (const std::string& label : labels) {
    jobs.push_back(manifest_job(product, label));
    jobs.back().destination = join_path(drafts, file_name(jobs.back().destination));
  }
  const auto errors = transfer(jobs);
  Strings present;
  for (size_t index = 0; index < jobs.size(); ++index) {
    const std::string copy = manifest_job(product, labels[index]).destination;
    make_folders(parent_path(copy));
    if (rename_path(jobs[index].destination, copy)) present.push_back(labels[index]);
  }
  remove_tree(drafts);
  for (const auto& error : errors) {
    if (!error || error->cause == TransferError::Cause::Missing) continue;
    // An object store answers 403 for a file that it does not have.
    if (error->cause != TransferError::Cause::Forbidden || present.empty())
      throw Error(error->what());
  }
  return present;
}

std::string Downloader::first_offered(const std::string& product, const Strings& labels) {
  const std::string answer =
      manifest_job(product, "choice-" + fingerprint(join(labels, " "))).destination;
  const auto first = [&](std::string Job::*file) {
    const auto found = std::find_if(labels.begin(), labels.end(), [&](const std::string& label) {
      return is_file(manifest_job(product, label).*file);
    });
    return found == labels.end() ? std::string() : *found;
  };
  std::string label =
      mirror_.is_folder() ? first(&Job::source) : std::string(unquote(read_file(answer)));
  touch_file(answer);
  if (has(labels, label)) return label;
  try {
    const Strings present = mirror_.is_folder() ? Strings() : gather_manifests(product, labels);
    if (!present.empty()) write_guarded_file(answer, fmt::format("\"{}\"\n", present[0]));
    label = present.empty() ? first(&Job::destination) : present[0];
  } catch (const Error&) {
    // Offline, a manifest that was fetched under its whole label still serves.
    label = first(&Job::destination);
    if (label.empty()) throw;
  }
  return label.empty() ? labels.back() : label;
}

Archives Downloader::manifest(const std::string& product, const std::string& label) {
  const Job job = manifest_job(product, label);
  // A folder is read as it is now. The copy serves when the folder has gone, as it does offline for
  // a server.
  const bool in_place = mirror_.is_folder() && is_file(job.source);
  const bool cached = !in_place && is_file(job.destination);

  if (!in_place && !cached) {
    const auto error = transfer({job})[0];
    if (mirror_.is_folder() && !is_folder(mirror_.base))
      throw Error(fmt::format("The mirror {} {}.", mirror_.base, folder_problem(mirror_.base)));
    if (error && error->cause == TransferError::Cause::Missing) {
      throw Error(fmt::format(
          "There is no {} {}: {}\nFix: check {}, and the release. That is the label in a "
          "manifest's name, as in 12.9.1 or cudnn=9.14.0, not a package's own version.",
          product, label, error->what(), input_name(context_, "MIRROR")));
    }
    if (error) throw Error(error->what());
  }
  if (!in_place) require_guarded(job.destination);
  try {
    const std::string text = read_json_text(in_place ? job.source : job.destination);
    Archives archives = parse_manifest(text, job.source);
    if (in_place && read_file(job.destination, text.size() + 1) != text)
      write_guarded_file(job.destination, text);
    touch_file(job.destination);
    for (Archive& archive : archives) {
      archive.product = product;
      archive.release = label;
    }
    return archives;
  } catch (const Error&) {
    remove_tree(job.destination);
    if (cached && !is_file(job.destination)) return manifest(product, label);
    throw;
  }
}

void Downloader::announce(const std::vector<Job>& jobs) const {
  if (jobs.empty() || quiet_) return;
  std::uint64_t size = 0;
  std::map<std::string, Strings> by_license;
  for (const Job& job : jobs) {
    size += job.archive->size.value_or(0);
    add_unique(by_license[job.archive->license], job.archive->package);
  }
  std::string text = fmt::format("Fetching {} archive{} ({}) from {}\n", jobs.size(),
                                 jobs.size() == 1 ? "" : "s", size_text(size), mirror_.base);
  for (const auto& [license, packages] : by_license) {
    text += fmt::format("  Licence{}: {}; its text is each archive's LICENSE file\n",
                        license.empty() ? "" : " \"" + license + '"', enumerate(packages));
  }
  std::fputs(text.c_str(), stderr);
}

Strings Downloader::unpack(const Archives& archives, bool repair) {
  std::vector<Job> jobs;
  Strings planned;
  for (const Archive& archive : archives) {
    if (repair) cache_.drop_if_damaged(archive);
    if (cache_.holds(archive) || has(planned, archive.sha256)) continue;
    planned.push_back(archive.sha256);
    jobs.push_back({mirror_.location(archive.product, archive.relative_path),
                    cache_.archive_folder(archive), &archive});
  }
  std::stable_sort(jobs.begin(), jobs.end(), [](const Job& left, const Job& right) {
    return left.archive->size > right.archive->size;
  });
  announce(jobs);

  const auto errors = transfer(jobs);
  Strings failures;
  auto cause = TransferError::Cause::Other;
  std::string sha256;
  for (size_t index = 0; index < jobs.size(); ++index) {
    if (!errors[index]) continue;
    failures.emplace_back(errors[index]->what());
    if (cause == TransferError::Cause::Other) {
      cause = errors[index]->cause;
      sha256 = jobs[index].archive->sha256;
    }
    // NVIDIA has regenerated a manifest in place, so our copy may be what is wrong. A folder's
    // manifest is read anew anyway, and its copy has to serve while the folder is away.
    if (errors[index]->cause != TransferError::Cause::Other && !mirror_.is_folder())
      remove_tree(
          manifest_job(jobs[index].archive->product, jobs[index].archive->release).destination);
  }
  if (!failures.empty()) throw TransferError(join(failures, "\n"), cause, sha256);

  Strings roots;
  for (const Archive& archive : archives) roots.push_back(cache_.use(archive));
  return roots;
}

}  // namespace cudaredist
