#include "command/json.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "command/provenance.h"

namespace cudaredist {
namespace {

using Document = nlohmann::ordered_json;

Document new_document() { return {{"schema_version", 1}}; }

std::string text_of(const Document& document, int indent = 2) {
  try {
    return document.dump(indent) + "\n";
  } catch (const Document::type_error&) {
    throw Error("A path or name here is not UTF-8, which JSON cannot carry.");
  }
}

Document or_null(const std::string& text) { return text.empty() ? Document() : Document(text); }

template <typename Value>
Document or_null(const std::optional<Value>& value) {
  return value ? Document(*value) : Document();
}

void add_fix(Document& document, const Fix& fix) {
  document["fix"] = or_null(fix.text());
  Document& parts = document["fix_parts"] = Document::array();
  for (const Fix::Part& part : fix.parts) {
    switch (part.kind) {
      case Fix::Part::Kind::Text: parts.push_back({{"text", part.words[0]}}); break;
      case Fix::Part::Kind::Command: parts.push_back({{"command", part.words}}); break;
      case Fix::Part::Kind::Options: parts.push_back({{"options", part.words}}); break;
      case Fix::Part::Kind::Set:
        parts.push_back({{"set", part.words[0]}, {"value", part.words[1]}});
        break;
      case Fix::Part::Kind::Unset: parts.push_back({{"unset", part.words[0]}}); break;
      case Fix::Part::Kind::Line:
        parts.push_back({{"file", part.words[0]}, {"line", part.words[1]}});
        break;
    }
  }
}

void add_outcome(Document& document, const Resolution& resolution) {
  document["found"] = resolution.chosen != nullptr;
  if (!resolution.chosen) {
    document["message"] = resolution.headline;
    add_fix(document, resolution.fix);
    return;
  }
  const Toolkit& toolkit = resolution.chosen->toolkit();
  document["version"] = resolution.chosen->version().text();
  document["layout"] = facts_of(toolkit.layout()).name;
  document["platform"] = toolkit.main->platform->name;
  document["origin"] = origin_name(resolution.origin);
  document["root_dir"] = toolkit.main->root;
  document["root_dirs"] = toolkit.roots();
}

Document row_of(const MatrixRow& row) {
  return {{"cuda", row.cuda},
          {"platform", row.platform},
          {"gcc", or_null(row.highest_gcc)},
          {"architectures", or_null(row.architectures)},
          {"download_size", row.download_size},
          {"cache_key", row.cache_key},
          {"cmake_args", row.cmake_arguments()}};
}

Document rows_of(const Matrix& matrix) {
  Document rows = Document::array();
  for (const MatrixRow& row : matrix.rows) rows.push_back(row_of(row));
  return rows;
}

}  // namespace

std::string found_json(const Resolution& resolution, const View& view, const LinkLine& line) {
  Inventory& inventory = view.inventory;
  Document document = new_document();
  add_outcome(document, resolution);
  document["view_dir"] = view.folder;
  document["nvcc"] = or_null(view.compiler());
  document["supported_architectures"] = supported_architectures(inventory);
  document["include_dirs"] = line.include_dirs;
  document["library_dirs"] = line.library_dirs;
  document["runtime_library_dirs"] = line.runtime_library_dirs;
  document["libraries"] = line.libraries;
  document["extra_compile_args"] = Document::array();
  Document& arguments = document["extra_link_args"] = Document::array();
  if (line.inherited_rpath) arguments.push_back("-Wl,--disable-new-dtags");
  for (const std::string& library : line.forced)
    arguments.push_back(fmt::format("-Wl,--push-state,--no-as-needed,-l{},--pop-state", library));

  Document& components = document["components"] = Document::object();
  for (const Item* item : inventory.items()) {
    if (item->component->is(Component::Internal)) continue;
    components[std::string(item->component->name)] = {
        {"version", or_null(inventory.version_of(*item).text())},
        {"path", or_null(item->file.empty() ? view.file_of(*item) : item->file)},
        {"dll", or_null(item->dll)},
        {"include_dir", or_null(item->include_dir)}};
  }
  const Provenance provenance = provenance_of(inventory);
  for (const PackageOrigin& package : provenance.packages)
    document["packages"].push_back({{"name", package.name},
                                    {"version", or_null(package.version)},
                                    {"license", or_null(package.license)},
                                    {"purl", or_null(package.purl)}});
  document["hash"] = provenance.hash;
  return text_of(document);
}

std::string candidates_json(const Resolution& resolution) {
  Document document = new_document();
  add_outcome(document, resolution);
  Document& toolkits = document["toolkits"] = Document::array();
  for (const Candidate& candidate : resolution.candidates) {
    const Inventory* inventory = candidate.inventory.get();
    toolkits.push_back(
        {{"version", or_null(replace_all(candidate.version_text(), "-", ""))},
         {"layout", or_null(inventory != nullptr ? facts_of(inventory->toolkit().layout()).name
                                                 : std::string())},
         {"root_dir", candidate.path},
         {"root_dirs", inventory != nullptr ? inventory->toolkit().roots() : Strings()},
         {"origin", origin_name(candidate.origin)},
         {"chosen", inventory != nullptr && candidate.inventory == resolution.chosen},
         {"reason", or_null(candidate.reason())}});
    add_fix(toolkits.back(), candidate.fix);
  }
  return text_of(document);
}

std::string diagnosis_json(const Resolution& resolution, const Diagnosis& diagnosis) {
  Document document = new_document();
  if (resolution.chosen || diagnosis.binaries.empty()) add_outcome(document, resolution);
  if (resolution.chosen) {
    const HostCompiler& compiler = diagnosis.host_compiler;
    document["host_compiler"] =
        compiler.path.empty()
            ? Document()
            : Document{{"path", compiler.path}, {"description", compiler.description()}};
    const Driver& driver = diagnosis.driver;
    Document gpus = Document::array();
    for (const Gpu& gpu : driver.gpus)
      gpus.push_back({{"name", gpu.name}, {"architecture", std::to_string(gpu.architecture)}});
    document["driver"] = driver.present() ? Document{{"library", or_null(driver.library)},
                                                     {"version", or_null(driver.version)},
                                                     {"gpus", gpus}}
                                          : Document();
  }
  if (!diagnosis.binaries.empty()) document["loads"] = Document::array();
  for (const BuiltBinary& binary : diagnosis.binaries) {
    Strings releases;
    for (const Version& release : binary.device_code.releases) releases.push_back(release.text());
    document["binaries"].push_back({{"name", binary.name},
                                    {"architectures", binary.device_code.architectures},
                                    {"cuda_releases", releases}});
    for (const LoadedLibrary& library : binary.loaded)
      document["loads"].push_back(
          {{"name", library.name}, {"path", or_null(library.path)}, {"binary", binary.name}});
  }
  Document& findings = document["findings"] = Document::array();
  for (const Finding& finding : diagnosis.findings) {
    findings.push_back({{"id", finding.id},
                        {"severity", severity_name(finding.severity)},
                        {"message", finding.message}});
    add_fix(findings.back(), finding.fix);
  }
  return text_of(document);
}

std::string flags_json(const Strings& compile, const Strings& link,
                       const std::string& pkg_config_path) {
  Document document = new_document();
  document["cflags"] = compile;
  document["libs"] = link;
  if (!pkg_config_path.empty()) document["pkg_config_path"] = pkg_config_path;
  return text_of(document);
}

std::string environment_json(const std::vector<std::pair<std::string, std::string>>& assignments) {
  Document document = new_document();
  for (const auto& [name, value] : assignments) document["environment"][name] = value;
  return text_of(document);
}

std::string archives_json(const Archives& archives, const std::vector<Features>& features) {
  Document document = new_document();
  Document& listed = document["archives"] = Document::array();
  for (const Archive& archive : archives) {
    Document entry{{"package", archive.package},
                   {"version", archive.version},
                   {"platform", archive.platform},
                   {"cuda", or_null(archive.cuda.text())},
                   {"relative_path", archive.relative_path},
                   {"sha256", archive.sha256},
                   {"size", or_null(archive.size)}};
    if (!features.empty()) {
      for (const auto& [name, values] : features[listed.size()].named())
        entry["features"][name] = *values;
    }
    listed.push_back(std::move(entry));
  }
  return text_of(document);
}

std::string cache_json(const std::string& folder, const std::vector<CacheEntry>& entries) {
  Document document = new_document();
  document["cache_dir"] = folder;
  Document& listed = document["entries"] = Document::array();
  for (const CacheEntry& entry : entries) {
    listed.push_back({{"kind", entry.kind},
                      {"name", entry.name},
                      {"path", entry.path},
                      {"size", entry.size},
                      {"last_used", entry.last_used}});
  }
  return text_of(document);
}

std::string error_json(const std::string& message) {
  Document document = new_document();
  document["error"] = message;
  return document.dump(2, ' ', false, Document::error_handler_t::replace) + "\n";
}

std::string matrix_json(const Matrix& matrix) {
  Document document = new_document();
  document["rows"] = rows_of(matrix);
  Document& left_out = document["left_out"] = Document::array();
  for (const LeftOut& entry : matrix.left_out)
    left_out.push_back(
        {{"cuda", entry.cuda}, {"platform", entry.platform}, {"reason", entry.reason}});
  return text_of(document);
}

// On one line, as $GITHUB_OUTPUT wants it.
std::string github_matrix(const Matrix& matrix) {
  return text_of({{"include", rows_of(matrix)}}, -1);
}

std::string gitlab_matrix(const Matrix& matrix) {
  std::string text = ".cuda-matrix:\n  parallel:\n    matrix:\n";
  for (const Document& row : rows_of(matrix)) {
    const char* start = "      - ";
    for (const auto& [name, value] : row.items()) {
      // GitLab would make a job of each entry of a list, and caps a job's name, which has all
      // values.
      if (name == "architectures" || name == "download_size") continue;
      const std::string scalar = value.is_string() ? value.get<std::string>()
                                 : value.is_null() ? ""
                                                   : value.dump();
      // A JSON string is a YAML string. GitLab itself expands "$".
      text +=
          fmt::format("{}{}: {}", start, upper_case(name), text_of(replace_all(scalar, "$", "$$")));
      start = "        ";
    }
  }
  return text;
}

std::string presets_matrix(const Matrix& matrix) {
  Document document{{"version", 3},
                    {"configurePresets", Document::array()},
                    {"buildPresets", Document::array()},
                    {"testPresets", Document::array()}};
  std::map<std::string, int> uses;
  for (const MatrixRow& row : matrix.rows) {
    std::string name = fmt::format("cuda-{}-{}", row.cuda, row.platform);
    if (const int use = ++uses[name]; use > 1) name += fmt::format("-{}", use);
    Document variables;
    for (const auto& [variable, value] : row.cmake_variables)
      variables[variable] = replace_all(value, "$", "${dollar}");
    document["configurePresets"].push_back({{"name", name},
                                            {"binaryDir", "${sourceDir}/build/${presetName}"},
                                            {"cacheVariables", variables}});
    for (const char* kind : {"buildPresets", "testPresets"})
      document[kind].push_back({{"name", name}, {"configurePreset", name}});
  }
  return text_of(document);
}

}  // namespace cudaredist
