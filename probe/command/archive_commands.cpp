#include <ctime>

#include "base/error.h"
#include "base/files.h"
#include "command/commands.h"
#include "command/json.h"
#include "command/listings.h"
#include "command/setup.h"
#include "fetch/downloader.h"
#include "select/choose.h"

namespace cudaredist {
namespace {

Strings words_of(const Strings& lists) {
  return split(lower_case(unquote(join(lists, ","))), ",; ");
}

/// Those of `archives` that `fit`. If there are none, throws `complaint` with the values there
/// were.
Archives narrowed(const Archives& archives, const std::function<bool(const Archive&)>& fit,
                  const std::function<std::string(const Archive&)>& value_of,
                  const std::string& complaint) {
  Archives kept;
  Strings offered;
  for (const Archive& archive : archives) {
    add_unique(offered, value_of(archive));
    if (fit(archive)) kept.push_back(archive);
  }
  if (kept.empty()) throw Error(fmt::format("{}, only {}.", complaint, enumerate(offered)));
  return kept;
}

/// Keeps the archives whose `field` is one of `names`, or of their synonyms. Each name must match.
void narrow_by_names(Archives& archives, const Strings& names, std::string Archive::*field,
                     const std::string& complaint, Strings (*synonyms)(const std::string&)) {
  const auto spelled = [&](const Strings& spellings, const std::string& name) {
    return narrowed(
        archives,
        [&](const Archive& archive) { return has(spellings, lower_case(archive.*field)); },
        std::mem_fn(field), fmt::format("{} {}", complaint, name));
  };
  Strings accepted;
  for (const std::string& name : names) {
    Strings spellings = synonyms(name);
    spellings.push_back(name);
    spelled(spellings, name);
    append(accepted, spellings);
  }
  if (!names.empty()) archives = spelled(accepted, {});
}

Archives selected_archives(const std::string& path, const Options& options) {
  // Here a bare version means that major's builds, not "or newer".
  const bool bare = Version::parse(unquote(options.cuda)).known();
  const VersionRange range =
      VersionRange::parse((bare ? "=" : "") + std::string(unquote(options.cuda)));
  Archives archives = read_manifest(path);

  narrow_by_names(archives, words_of(options.components), &Archive::package, path + " lists no",
                  [](const std::string& name) {
                    const Component* component = find_component(name);
                    return component != nullptr ? split(component->package().archives, " ")
                                                : Strings();
                  });
  // Any name goes, since a manifest may have platforms that we have not heard of.
  narrow_by_names(archives, words_of(options.platforms), &Archive::platform,
                  path + " lists nothing for",
                  [](const std::string& name) { return Strings{"linux-" + name}; });
  return narrowed(
      archives,
      [&](const Archive& archive) {
        return !archive.cuda.known() || range.touches_major(archive.cuda.major_part());
      },
      [](const Archive& archive) { return "CUDA " + archive.cuda.text(); },
      fmt::format("{} lists no CUDA {} build", path, unquote(options.cuda)));
}

std::string find_cuobjdump(Context& context, const Strings& roots) {
  for (const std::string& root : roots) {
    std::string program = fmt::format("{}/bin/cuobjdump{}", root, program_suffix);
    if (file_status(program).executable && context.runner.run({program, "--version"}).succeeded())
      return program;
  }
  const Request anything;
  for (const Candidate& candidate :
       context.target.platforms.empty() ? Candidates() : installed_toolkits(context, anything)) {
    if (const Item* item = candidate.inventory->find(*known().cuobjdump)) return item->file;
  }
  return context.environment.find_program("cuobjdump");
}

Strings unpack_listed(Context& context, const Archives& archives) {
  try {
    return Downloader(context).unpack(archives, true);
  } catch (const TransferError& error) {
    if (error.cause != TransferError::Cause::Missing) throw;
    throw Error(fmt::format("{}\nFix: if the mirror's folder is not '{}', name it with --product.",
                            error.what(), archives[0].product));
  }
}

std::string matrix_in(const Matrix& matrix, const Options& options) {
  if (options.format == "github") return github_matrix(matrix);
  if (options.format == "gitlab") return gitlab_matrix(matrix);
  if (options.format == "presets") return presets_matrix(matrix);
  return options.json ? matrix_json(matrix) : matrix_text(matrix);
}

}  // namespace

int manifest_command(Context& context, const Options& options) {
  Archives archives =
      selected_archives(context.paths.local(options.operands[0], "cudaredist manifest"), options);
  std::vector<Features> features;
  if (options.features) {
    for (Archive& archive : archives) {
      if (!options.product.empty()) archive.product = lower_case(unquote(options.product));
      if (!stays_inside(archive.product) || !stays_inside("x" + archive.release))
        throw UsageError("Name the manifest's product with --product, as in --product cudnn.");
    }
    const Strings roots = unpack_listed(context, archives);
    const std::string cuobjdump = find_cuobjdump(context, roots);
    if (cuobjdump.empty())
      print(stderr, "No cuobjdump is at hand, so GPU architectures are left out.\n");
    for (const std::string& root : roots) features.push_back(features_of(context, root, cuobjdump));
  }
  print(stdout,
        options.json ? archives_json(archives, features) : archives_text(archives, features));
  return 0;
}

int cache_command(Context& context, const Options& options) {
  constexpr std::int64_t day = 86400;
  const Cache cache(cache_folder(context));
  const bool prune = has(options.operands, "prune");
  const std::int64_t now = std::time(nullptr);
  std::vector<CacheEntry> entries;
  for (const CacheEntry& entry : cache.entries()) {
    // A young work folder may be a download that is under way.
    const std::int64_t days =
        prune && entry.kind == "leftover" ? std::max(options.older_than, 1) : options.older_than;
    if (days > 0 && now - entry.last_used < days * day) continue;
    if (prune && !options.dry_run) cache.remove(entry.path);
    entries.push_back(entry);
  }
  const char* verb = options.dry_run ? "Would remove from" : "Removed from";
  print(stdout, options.json ? cache_json(cache.folder(), entries)
                             : fmt::format("{} {}\n{}", prune ? verb : "In", cache.folder(),
                                           cache_text(entries, now)));
  return 0;
}

int matrix_command(Context& context, const Options& options) {
  std::vector<const Platform*> platforms;
  for (const std::string& name : words_of(options.platforms))
    add_unique(platforms, &platform_named(name));
  if (platforms.empty())
    platforms.push_back(context.target.platforms.empty() ? all_platforms().data()
                                                         : &context.target.platform());

  const Request request = request_of(options);
  Matrix matrix;
  if (options.installed || !options.roots.empty()) {
    for (const Platform* platform : platforms) {
      Inputs inputs = context.inputs;
      inputs.options.platform = platform->name;
      Context for_platform(inputs, context.environment);
      add_installed_toolkits(for_platform, request, !options.installed, matrix);
    }
  } else {
    matrix = matrix_from_manifests(context, request, platforms,
                                   context.paths.local(options.manifests, "--manifests"),
                                   options.all_patches);
  }
  print(stderr, left_out_text(matrix));
  if (matrix.rows.empty()) throw Error("No release fits, so there is no matrix.");
  print(stdout, matrix_in(matrix, options));
  return 0;
}

}  // namespace cudaredist
