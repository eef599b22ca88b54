#include <ctime>

#include "app/commands.h"
#include "app/inputs.h"
#include "base/error.h"
#include "base/files.h"
#include "emit/json.h"
#include "emit/listings.h"
#include "redist/downloader.h"
#include "select/choose.h"

namespace cudaredist {
namespace {

Strings words_of(const Strings& lists) { return split(unquote(join(lists, ",")), ",; "); }

/// Keeps the archives that `fits`, or throws `complaint` with the values that there were.
void narrow(Archives& archives, const std::function<bool(const Archive&)>& fits,
            const std::function<std::string(const Archive&)>& value_of,
            const std::string& complaint) {
  Strings offered;
  for (const Archive& archive : archives) add_unique(offered, value_of(archive));
  archives.erase(std::remove_if(archives.begin(), archives.end(), std::not_fn(fits)),
                 archives.end());
  if (archives.empty()) throw Error(fmt::format("{}, only {}.", complaint, enumerate(offered)));
}

Archives selected_archives(const std::string& path, const Options& options) {
  // Here a bare version means that major's builds, not "or newer".
  const bool bare = Version::parse(unquote(options.cuda)).known();
  const VersionRange range =
      VersionRange::parse((bare ? "=" : "") + std::string(unquote(options.cuda)));
  Archives archives = read_manifest(path);

  Strings packages = words_of(options.components);
  for (const std::string& name : Strings(packages)) {
    if (const Component* component = find_component(name))
      append(packages, split(component->package().archives, " "));
  }
  if (!packages.empty()) {
    narrow(
        archives, [&](const Archive& archive) { return has(packages, archive.package); },
        [](const Archive& archive) { return archive.package; },
        fmt::format("{} lists no {}", path, join(options.components, ",")));
  }
  // Any name goes, since a manifest may have platforms that we have not heard of.
  const Strings platforms = split(lower_case(join(words_of(options.platforms), " ")), " ");
  if (!platforms.empty()) {
    const auto fits = [&](const Archive& archive) {
      return std::any_of(platforms.begin(), platforms.end(), [&](const std::string& name) {
        return archive.platform == name || archive.platform == "linux-" + name;
      });
    };
    narrow(
        archives, fits, [](const Archive& archive) { return archive.platform; },
        fmt::format("{} lists nothing for {}", path, enumerate(platforms)));
  }
  narrow(
      archives,
      [&](const Archive& archive) {
        return !archive.cuda.known() || range.touches_major(archive.cuda.major_part());
      },
      [](const Archive& archive) { return "CUDA " + archive.cuda.text(); },
      fmt::format("{} lists no CUDA {} build", path, unquote(options.cuda)));
  return archives;
}

std::string find_cuobjdump(Context& context, const Strings& roots) {
  for (const std::string& root : roots) {
    std::string program = fmt::format("{}/bin/cuobjdump{}", root, program_suffix);
    if (file_status(program).executable && context.runner.run({program, "--version"}).succeeded())
      return program;
  }
  const Request any;
  for (const Candidate& candidate :
       context.target.platforms.empty() ? Candidates() : installed_toolkits(context, any)) {
    if (const Item* item = candidate.inventory->find("cuobjdump")) return item->file;
  }
  return context.environment.find_program("cuobjdump");
}

std::string matrix_in(const Matrix& matrix, const Options& options) {
  if (options.format == "github") return github_matrix(matrix);
  if (options.format == "gitlab") return gitlab_matrix(matrix);
  if (options.format == "presets") return presets_matrix(matrix);
  return options.json ? matrix_json(matrix) : matrix_text(matrix);
}

}  // namespace

int manifest_command(Context& context, const Options& options) {
  Archives archives = selected_archives(context.absolute(options.operands[0]), options);
  std::vector<Features> features;
  if (options.features) {
    for (Archive& archive : archives) {
      if (!options.product.empty()) archive.product = options.product;
      if (!stays_inside(archive.product) || !stays_inside("x" + archive.release))
        throw UsageError("Name the manifest's product with --product, as in --product cudnn.");
    }
    const Strings roots = Downloader(context).unpack(archives);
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
  const Cache cache(context.cache_folder());
  const bool prune = has(options.operands, "prune");
  const std::int64_t now = std::time(nullptr);
  std::vector<CacheEntry> entries;
  for (const CacheEntry& entry : cache.entries()) {
    // A young work folder may be a download that is under way.
    const std::int64_t days =
        prune && entry.kind == "leftover" ? std::max(options.older_than, 1) : options.older_than;
    if (days > 0 && now - entry.last_used < days * day) continue;
    if (prune && !options.dry_run) cache.remove(entry);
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

  const Request request = new_request(context, options.cuda, join(options.components, ","));
  Matrix matrix;
  if (options.installed || !options.roots.empty()) {
    for (const Platform* platform : platforms) {
      Variables settings = context.variables;
      settings.set("CUDARedist_PLATFORM", platform->name);
      Context for_platform(Context::Caller::Command, settings, context.environment);
      add_installed_toolkits(for_platform, request, matrix);
      for_platform.runner.save();
    }
  } else {
    matrix = matrix_from_manifests(context, request, platforms, context.absolute(options.manifests),
                                   options.all_patches);
  }
  print(stderr, left_out_text(matrix));
  if (matrix.rows.empty()) throw Error("No release fits, so there is no matrix.");
  print(stdout, matrix_in(matrix, options));
  return 0;
}

}  // namespace cudaredist
