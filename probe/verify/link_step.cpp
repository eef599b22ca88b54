// Judges a link by the linker's own list of its inputs, and by what the output will load.

#include "base/files.h"
#include "check/environment.h"
#include "select/advice.h"
#include "verify/foreign.h"
#include "verify/link_repair.h"
#include "verify/step.h"

namespace cudaredist {
namespace {

/// The file in a line of a linker's trace; empty for any other line. A static library counts only
/// where a member is taken from it: "(library)member" for GNU ld, "library(member)" for the others.
std::string traced_file(std::string_view line) {
  if (starts_with(line, "trace: ")) line.remove_prefix(7);
  if (starts_with(line, "-l") && ends_with(line, ")"))
    line = text_after(line.substr(0, line.size() - 1), " (");
  const bool member_last = starts_with(line, "(");
  const size_t end = line.rfind(member_last ? ".a)" : ".a(");
  if (end != std::string_view::npos) line = line.substr(0, end + 2).substr(member_last ? 1 : 0);
  return std::string(line);
}

class LinkStep : public Step {
 public:
  LinkStep(Build& build, Strings words) : Step(build, std::move(words)), link_(this->words()) {}

  bool prepare(Strings& command) override {
    const auto is_cuda = [](const std::string& name) { return linked_component(name) != nullptr; };
    // ar and ranlib run through here too, and nvcc's device link runs no host linker.
    if (Step::output().empty() || has(words(), "-dlink") || has(words(), "-r")) return false;
    names_cuda_ = any(link_.libraries, is_cuda) || any(link_.names, is_cuda);
    if (starts_with(build().record.platform, "windows")) return false;
    indirect_ = indirect_needs(link_);
    if (!names_cuda_ && indirect_.empty()) return false;
    repair_link(build(), link_, indirect_, command);
    // A trace could not be told from what these options print.
    const auto prints = [](const std::string& option) {
      return has(Strings{"-M", "--print-map", "--cref", "--verbose"}, option);
    };
    traced_ = names_cuda_ && !any(split(join(words(), ","), ","), prints);
    if (traced_) append(command, for_linker(command, {"--trace", "--trace"}));
    return traced_;
  }

  void review(RelayResult& result) override {
    std::string kept;
    std::string last;
    for (std::string_view rest = traced_ ? std::string_view(result.output) : ""; !rest.empty();) {
      const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
      rest.remove_prefix(line.size());
      const std::string file = traced_file(trim(line));
      // With link-time optimisation, some objects are gone again by now.
      const bool is_trace =
          file == last || ends_with(file, ".o") || contains(file, ": mode elf") || is_file(file);
      if (!is_trace || link_.traces) kept += line;
      if (is_trace && linked_component(file) != nullptr && !ends_with(trim(line), ".a"))
        add_unique(used_, file);
      if (is_trace) last = file;
    }
    if (traced_) result.output = kept;
  }

  Findings judge() override {
    Findings findings = judge_objects();
    if (!findings.empty()) return findings;
    const Binary made = read_binary(output());
    if (!names_cuda_) return judge_unnamed(made);
    for (const std::string& file : traced_ ? used_ : named_libraries()) {
      // The linker may have dropped a shared library that nothing calls.
      const std::string soname = read_binary(file).soname;
      if (findings.empty() && (soname.empty() || has(made.needed, soname)))
        findings = judge_library(build(), file, words());
    }
    if (findings.empty() && made.format == Binary::Format::Elf) findings = judge_loading(made);
    return findings;
  }

  Findings explain(const std::string& messages) override {
    Findings causes;
    for (const std::string& file : names_cuda_ ? named_libraries() : Strings()) {
      if (causes.empty()) causes = judge_library(build(), file, words());
      if (!causes.empty() || !contains(parent_path(file), ",") ||
          !has(link_.rpath, split(parent_path(file), ",")[0]))
        continue;
      causes = {{"rpath-unusable", Severity::Error,
                 file + " has a comma in its path, which CMake cannot carry in an RPATH.",
                 "move or rename that folder"}};
    }
    for (const std::string& name : link_.names) {
      const Component* component = linked_component(name);
      if (component == nullptr || !has(split(messages, " \n:'"), "-l" + name)) continue;
      Inventory& inventory = build().inventory();
      if (const Components missing = inventory.missing({component}); !missing.empty()) {
        causes.push_back({"component-missing", Severity::Error,
                          fmt::format("CUDA {} in {} has no {}.", inventory.version().text(),
                                      inventory.toolkit().main->root, component->name),
                          install_advice(inventory, missing)});
      }
    }
    return causes;
  }

  /// ar takes the static library as its first file.
  std::string output() const override {
    const std::string named = Step::output();
    return named.empty() && !link_.libraries.empty() && ends_with(link_.libraries[0], ".a")
               ? link_.libraries[0]
               : named;
  }

 private:
  /// Without a trace, the command itself has to tell.
  Strings named_libraries() const {
    Strings files = link_.libraries;
    for (const std::string& name : link_.names) files.push_back(link_.resolve(name));
    for (std::string& file : files) {
      if (!is_file(file)) file = link_.resolve(":" + file);
    }
    remove_where(files, [](const std::string& file) { return linked_component(file) == nullptr; });
    return files;
  }

  /// A custom command's compile has not run through the launcher.
  Findings judge_objects() {
    for (const std::string& object : link_.objects) {
      // CMake's own lie in <target>.dir, and keep their source's suffix, as in main.cu.o.
      const std::string name = file_name(object);
      const bool custom = !contains(object, ".dir") || contains(name, "_generated_") ||
                          name.find('.') == name.rfind('.');
      if (!custom || !is_inside(real_path(object), build().record.binary_dir)) continue;
      Findings findings = judge_device_code(build(), object);
      // FindCUDA keeps a list of the headers beside each object.
      if (findings.empty())
        findings = judge_headers(build(), split(read_file(object + ".depend"), "\""), {});
      if (!findings.empty()) return findings;
    }
    return {};
  }

  /// A linker script, or a link under another name, can bring a library that no word shows.
  Findings judge_unnamed(const Binary& made) {
    const int major = cuda_major_shown_by(made);
    if (major == 0 || linked_component(made.soname) != nullptr) return {};
    if (major == build().record.cuda.major_part()) return judge_rpath(build(), output());
    return {{"other-toolkit-linked", Severity::Error,
             fmt::format("{} needs a library of CUDA {}, but this build uses CUDA {} in {}.",
                         output(), major, build().record.cuda.text(), build().record.roots[0]),
             "link the toolkit's targets, and name no other toolkit's file in a linker script"}};
  }

  Findings judge_loading(const Binary& made) {
    Inventory& inventory = build().inventory();
    if (Findings findings = judge_rpath(build(), output()); !findings.empty()) return findings;
    Components loaded;
    for (const std::string& name : made.needed) {
      if (const Component* component = linked_component(name)) loaded.push_back(component);
    }
    // The rest only the running program decides.
    const bool warned =
        inventory.context().environment.get("LD_LIBRARY_PATH") == build().record.loader_path;
    Findings findings = warned ? Findings() : check_loader_path(inventory, loaded);
    for (const IndirectNeed& need : indirect_) {
      Binary named;
      named.soname = need.name;
      const int major = cuda_major_shown_by(named);
      if (major == 0 || major == inventory.cuda_major()) continue;
      findings.push_back(
          {"binary-mixes-toolkits", Severity::Warning,
           fmt::format("{} needs {} of CUDA {}, so {} would load that beside CUDA {}.",
                       need.library, need.name, major, output(), inventory.version().text()),
           fmt::format("use a {} that is built for CUDA {}, or build with CUDA {}",
                       file_name(need.library), inventory.cuda_major(), major)});
      break;
    }
    return findings;
  }

  const LinkCommand link_;
  std::vector<IndirectNeed> indirect_;
  bool names_cuda_ = false;
  bool traced_ = false;
  /// The CUDA libraries in the trace.
  Strings used_;
};

}  // namespace

std::unique_ptr<Step> link_step(Build& build, Strings words) {
  return std::make_unique<LinkStep>(build, std::move(words));
}

}  // namespace cudaredist
