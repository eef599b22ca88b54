#include "command/report.h"

#include "base/table.h"

namespace cudaredist {
namespace {

enum class Style { Bold = 1, Red = 31, Green = 32, Yellow = 33, Cyan = 36 };

std::string painted(std::string_view text, Style style, bool colour) {
  return colour ? fmt::format("\033[1;{}m{}\033[0m", static_cast<int>(style), text)
                : std::string(text);
}

Style style_of(Severity severity) {
  if (severity == Severity::Error) return Style::Red;
  return severity == Severity::Warning ? Style::Yellow : Style::Cyan;
}

std::string fact(std::string_view label, std::string_view text) {
  return folded(fmt::format("  {:<15}", label), text);
}

std::string counted(size_t count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string verdict(const Resolution& resolution, const Diagnosis& diagnosis, bool colour) {
  const size_t errors = count_of(diagnosis.findings, Severity::Error);
  const size_t warnings = count_of(diagnosis.findings, Severity::Warning);
  const std::string subject = !diagnosis.binaries.empty() ? "This binary"
                              : resolution.chosen ? "CUDA " + resolution.chosen->version().text()
                                                  : "CUDA";
  if (errors > 0) {
    return painted(fmt::format("{} is not ready: {}{}.", subject, counted(errors, "error"),
                               warnings > 0 ? ", " + counted(warnings, "warning") : ""),
                   Style::Red, colour);
  }
  if (warnings > 0)
    return painted(fmt::format("{} is usable, with {}.", subject, counted(warnings, "warning")),
                   Style::Yellow, colour);
  return painted(subject + " is ready.", Style::Green, colour);
}

std::string component_facts(Inventory& inventory) {
  Strings libraries;
  Strings tools;
  std::string products;
  std::vector<const Package*> seen;
  for (const Item* item : inventory.items()) {
    const Component& component = *item->component;
    const Package& package = component.package();
    if (component.is(Component::Internal) || &component == known().toolkit) continue;
    if (!package.is_product()) {
      (component.kind == Component::Kind::Tool ? tools : libraries).emplace_back(component.name);
    } else if (!has(seen, &package)) {
      seen.push_back(&package);
      products += fact(package.name, fmt::format("{} in {}", inventory.version_of(package).text(),
                                                 item->prefix->root));
    }
  }
  return fact("Libraries", join(libraries, " ")) +
         (tools.empty() ? "" : fact("Tools", join(tools, " "))) + products;
}

std::string toolkit_facts(const Resolution& resolution) {
  Inventory& inventory = *resolution.chosen;
  const Toolkit& toolkit = inventory.toolkit();
  std::string text = fact("Toolkit", toolkit.main->root);
  for (const std::string& root : toolkit.roots()) {
    if (root != toolkit.main->root) text += fact("", root);
  }
  text += fact("Layout", fmt::format("{}, {}", facts_of(toolkit.layout()).name,
                                     toolkit.main->platform->name));
  text += fact("Found through", origin_name(resolution.origin));
  const Strings architectures = supported_architectures(inventory);
  if (!architectures.empty()) text += fact("Architectures", join(architectures, " "));
  return text + component_facts(inventory);
}

std::string machine_facts(const Diagnosis& diagnosis) {
  std::string text;
  const HostCompiler& compiler = diagnosis.host_compiler;
  if (!compiler.path.empty())
    text += fact("Host compiler", fmt::format("{} ({})", compiler.description(), compiler.path));
  const Driver& driver = diagnosis.driver;
  std::string described = !driver.version.empty() ? driver.version : "of unknown version";
  if (!driver.library.empty()) described += fmt::format(" ({})", driver.library);
  text += fact("Driver", driver.present() ? described : "none");
  for (const Gpu& gpu : driver.gpus)
    text += fact("GPU", fmt::format("{} (architecture {})", gpu.name, gpu.architecture));
  return text + (diagnosis.build.empty() ? "" : fact("Test build", diagnosis.build));
}

std::string binary_facts(const Diagnosis& diagnosis) {
  std::string text;
  for (const BuiltBinary& binary : diagnosis.binaries) {
    std::vector<Strings> rows;
    for (const LoadedLibrary& library : binary.loaded)
      rows.push_back({library.name, library.path.empty() ? "not found" : library.path});
    for (const std::string& name : binary.outside)
      rows.push_back({name, "comes from another package"});
    text += fmt::format("  {} loads{}\n", binary.name, rows.empty() ? " no CUDA library." : ":") +
            aligned(rows, "    ");
    Strings releases;
    for (const Version& release : binary.device_code.releases) releases.push_back(release.text());
    if (!releases.empty()) text += fact("Compiled by", "CUDA " + enumerate(releases));
    if (!binary.device_code.architectures.empty())
      text += fact("Device code", join(binary.device_code.architectures, " "));
  }
  return text;
}

/// Prose is folded to the page. What is to be typed stays on one line, so that it can be pasted.
std::string fix_lines(const Fix& fix) {
  constexpr std::string_view label = "    Fix: ";
  const bool typed =
      any(fix.parts, [](const Fix::Part& part) { return part.kind != Fix::Part::Kind::Text; });
  return typed ? fmt::format("{}{}\n", label, fix.text()) : folded(label, fix.text());
}

std::string finding_block(const Finding& finding, bool colour) {
  const std::string indent(9, ' ');
  return fmt::format("\n{}{}\n",
                     painted(fmt::format("{:<9}", severity_name(finding.severity)),
                             style_of(finding.severity), colour),
                     painted(finding.id, Style::Bold, colour)) +
         folded(indent, finding.message) + fix_lines(finding.fix);
}

}  // namespace

std::string toolkit_text(const Resolution& resolution) {
  return fmt::format("CUDA {}\n{}", resolution.chosen->version().text(), toolkit_facts(resolution));
}

std::string report_text(const Resolution& resolution, const Diagnosis& diagnosis, bool colour) {
  std::string text = verdict(resolution, diagnosis, colour) + "\n";
  if (!diagnosis.binaries.empty()) text += "\n" + binary_facts(diagnosis);
  if (resolution.chosen) text += "\n" + toolkit_facts(resolution) + machine_facts(diagnosis);
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note}) {
    for (const Finding& finding : diagnosis.findings) {
      if (finding.severity == severity) text += finding_block(finding, colour);
    }
  }
  return text;
}

}  // namespace cudaredist
