// Judges a compile by the headers that the compiler says it has read.

#include "base/files.h"
#include "catalog/headers.h"
#include "check/architectures.h"
#include "select/advice.h"
#include "verify/command_line.h"
#include "verify/foreign.h"
#include "verify/step.h"

namespace cudaredist {
namespace {

class CompileStep : public Step {
 public:
  using Step::Step;

  bool prepare(Strings& command) override {
    // -MMD beats CMake's -MD, and would keep every -isystem header off the list.
    if (has(words(), "-MMD")) {
      if (!has(command, "-MMD") && !host_is_windows) command = words();
      std::replace(command.begin(), command.end(), std::string("-MMD"), std::string("-MD"));
    }
    return has(words(), "/showIncludes");
  }

  void review(RelayResult& result) override {
    Strings rules = option_values(words(), "-MF");
    append(rules, option_values(words(), "-clang:-MF"));
    const Strings lists = option_values(words(), "--dep-file=");
    const std::string stamp = join_path(build().folder, toolkit_stamp_name);
    // Each way of listing the headers also gets the stamp, which the build tool then watches.
    if (!rules.empty()) {
      const std::string text = read_file(rules.back(), longest_list);
      // A relative path has none of the characters that a build tool could misread.
      const std::string path = host_is_windows ? stamp : relative_path(current_folder(), stamp);
      if (note_headers(parse_dependency_file(text)) && result.status == 0)
        write_file(rules.back(), with_prerequisite(text, path));
    } else if (!lists.empty()) {
      // For Makefiles, CMake moves the lines of /showIncludes into this file.
      const std::string text = read_file(lists.back(), longest_list);
      if (note_headers(split(text, "\n")) && result.status == 0)
        write_file(lists.back(), text + stamp + "\n");
    } else if (const ShownIncludes shown = parse_shown_includes(result.output);
               note_headers(shown.headers)) {
      result.output += shown.note + stamp + (host_is_windows ? "\r\n" : "\n");
    }
  }

  Findings judge() override {
    if (!uses_toolkit_) return {};
    const BuildRecord& record = build().record;
    if (const Version now = runtime_version_in(record.runtime_dir);
        now.known() && now != record.cuda) {
      return {{"toolkit-changed", Severity::Error,
               fmt::format(
                   "The toolkit in {} is now CUDA {}, but this build was configured with CUDA {}.",
                   record.roots[0], now.text(), record.cuda.text()),
               Fix::command({"cmake", record.binary_dir})}};
    }
    const Findings findings = judge_headers(build(), strangers_, words());
    // nvcc takes ptxas from the toolkit, but Clang takes it from wherever it has found one.
    return findings.empty() && by_clang_ ? judge_device_code(build(), output()) : findings;
  }

  Findings explain(const std::string& messages) override {
    Findings causes = judge_headers(build(), strangers_, words());
    const std::vector<Architecture> architectures = architectures_in_flags(words());
    if (!architectures.empty())
      append(causes, check_architectures(build().inventory(), architectures));
    // In any language, a header that was found has its path in a message, and one that was not has
    // only the name that the #include gives.
    for (const std::string& word : causes.empty() ? split(messages, " \r\n:'\"") : Strings()) {
      const CudaHeader header = cuda_header(word);
      if (header.component != nullptr && causes.empty())
        causes = header.folder.empty() ? explain_header(word, *header.component)
                                       : judge_header(build(), word, words());
    }
    return causes;
  }

 private:
  static constexpr size_t longest_list = size_t{64} << 20;

  /// Returns whether any of the files is named like one of CUDA's headers.
  bool note_headers(const Strings& paths) {
    for (const std::string& path : paths) note_header(host_is_windows ? clean_path(path) : path);
    return uses_toolkit_;
  }

  void note_header(const std::string& path) {
    by_clang_ = by_clang_ || ends_with(path, "/__clang_cuda_runtime_wrapper.h");
    const CudaHeader header = cuda_header(path);
    if (header.component == nullptr) return;
    uses_toolkit_ = true;
    const BuildRecord& record = build().record;
    const auto is_own = [&](const std::string& own) {
      return header.folder == own || starts_with(header.folder, own + "/");
    };
    const bool own = any(record.own_includes, is_own);
    // nvcc spells its folders as "bin/../include".
    if (!own && !has(record.own_includes, real_path(header.folder))) strangers_.push_back(path);
  }

  /// Whether this compile would find the header, so that a message names it for another reason.
  bool searches(const std::string& header, const Component& component) {
    Strings folders = option_values(words(), "-I");
    append(folders, option_values(words(), "-isystem"));
    const Item& item = *build().inventory().find(component);
    const bool by_nvcc =
        any(words(), [](const std::string& word) { return ends_with(word, "/nvcc"); });
    return (by_nvcc && !component.package().is_product()) ||
           build().inventory().context().system.holds(item.include_dir) ||
           any(folders,
               [&](const std::string& folder) { return is_file(join_path(folder, header)); });
  }

  Findings explain_header(const std::string& name, const Component& component) {
    Inventory& inventory = build().inventory();
    const std::string toolkit =
        fmt::format("CUDA {} in {}", inventory.version().text(), inventory.toolkit().main->root);
    if (const Components missing = inventory.missing({&component}); !missing.empty())
      return {{"component-missing", Severity::Error, fmt::format("{} has no {}.", toolkit, name),
               install_advice(inventory, missing)}};
    if (!is_file(join_path(inventory.find(component)->include_dir, name)) ||
        searches(name, component))
      return {};
    return {{"component-missing", Severity::Error,
             fmt::format("{} has {}, but this target does not look there.", toolkit, name),
             fmt::format("link the target to CUDARedist::{}", component.package().is_product()
                                                                  ? component.name
                                                                  : "toolkit or CUDA::toolkit")}};
  }

  bool uses_toolkit_ = false;
  bool by_clang_ = false;
  /// Headers with CUDA's names from outside the toolkit.
  Strings strangers_;
};

}  // namespace

std::unique_ptr<Step> compile_step(Build& build, Strings words) {
  return std::make_unique<CompileStep>(build, std::move(words));
}

}  // namespace cudaredist
