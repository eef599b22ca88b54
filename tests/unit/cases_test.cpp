// Runs tests/cases/*.cases. tests/cases/README.md has the format.

#include "catch.h"
#include "command/diagnosis.h"
#include "command/gpus.h"
#include "command/link_line.h"
#include "command/report.h"
#include "made_up/made_up.h"
#include "protocol/call.h"

namespace cudaredist {
namespace {

class Case {
 public:
  Case() {
    fields_["CMAKE_SOURCE_DIR"] = scratch_.path() + "/source";
    fields_["CMAKE_BINARY_DIR"] = scratch_.path() + "/binary";
  }

  void run(std::string line) {
    if (call_ && call_->view) line = replace_all(line, "@/view", call_->view->folder);
    Strings words = split_words(replace_all(line, "@", scratch_.path()));
    for (std::string& word : words) word = replace_all(word, "\\n", "\n");
    if (words[0] == "ask") return ask(words);
    if (!lay_out(words) && !arrange(words)) expect(words);
  }

  bool asserted = false;

 private:
  bool arrange(const Strings& words) {
    const std::string& verb = words[0];
    if (verb == "file") {
      write_file(words[1], words.size() > 2 ? words[2] : "");
    } else if (verb == "script") {
      write_program(words[1], "#!/bin/sh\n" + words[2] + "\n");
    } else if (verb == "elf") {
      const std::string runpath =
          starts_with(words.back(), "runpath=") ? words.back().substr(8) : "";
      write_file(words[1],
                 made_up_elf(platform_named(words[2]).machine, file_name(words[1]),
                             Strings(words.begin() + 3, words.end() - (runpath.empty() ? 0 : 1)),
                             runpath));
    } else if (verb == "folder") {
      make_folders(words[1]);
    } else if (verb == "link") {
      make_link(words[2], words[1]);
    } else if (verb == "move") {
      make_folders(parent_path(words[2]));
      REQUIRE(rename_path(words[1], words[2]));
    } else if (verb == "remove") {
      remove_tree(words[1]);
    } else if (verb == "env" || verb == "set") {
      for (size_t index = 1; index < words.size(); ++index) {
        const std::string name = words[index].substr(0, words[index].find('='));
        const std::string value(text_after(words[index], "="));
        if (verb == "env") environment_.set(name, value);
        if (verb == "set") fields_[name] = value;
      }
    } else if (verb == "reconfigure") {
      fields_["has_cache"] = "TRUE";
      fields_["continues"] = "";
    } else if (verb == "again") {
      fields_["continues"] = "TRUE";
    } else {
      return false;
    }
    return true;
  }

  /// The text that cmake/private/ask.cmake would write.
  std::string request_for(const Strings& words) const {
    auto fields = fields_;
    fields.emplace("action", "find");
    for (const std::string& word : Strings(words.begin() + 1, words.end())) {
      const std::string name = is_digit(word[0]) || word[0] == '=' ? "version"
                               : word[0] == '?'                    ? "optional"
                                                                   : "required";
      fields[name] = join(split(fields[name] + ";" + replace_all(word, "?", ""), ";"), ";");
    }
    std::string text = fmt::format(
        "module_version={}\x1e"
        "in_script=TRUE\x1estate_dir={}/binary\x1e",
        CUDAREDIST_VERSION, scratch_.path());
    for (const auto& [name, value] : fields) {
      const char* group = contains(name, "_FLAGS")                   ? "flags="
                          : component_in_root_variable(name).empty() ? ""
                                                                     : "root_variable=";
      text += fmt::format("{}{}={}\x1e", group, name, value);
    }
    return text;
  }

  void ask(const Strings& words) {
    resolution_ = {};
    try {
      call_ = std::make_unique<Call>(parse_module_request(request_for(words)), environment_,
                                     Extensions(), scratch_.path());
      perform(*call_);
      resolution_ = call_->resolution;
      said_ = resolution_.chosen ? join(resolution_.notes, "\n") : call_->answer.values["failure"];
    } catch (const Error& error) {
      said_ = error.what();
    }
  }

  Findings findings(const Strings& words) {
    if (words[0] != "binary") return diagnose(call_->context, call_->request, resolution_).findings;
    Findings found;
    inspect_binaries(call_->context, words[1], nullptr, found);
    return found;
  }

  void expect_findings(const Strings& words) {
    std::string listed;
    for (const Finding& finding : findings(words)) {
      if (finding.severity != Severity::Note || words.size() > 1) {
        listed += fmt::format("{} {}: {} Fix: {}\n", severity_name(finding.severity), finding.id,
                              finding.message, finding.fix.text());
      }
    }
    INFO(listed);
    if (words.back() == "healthy") {
      CHECK(listed.empty());
    } else {
      CHECK(contains(listed, words.back()));
    }
  }

  std::string fact(const Strings& words) {
    Inventory& inventory = *resolution_.chosen;
    const std::string& verb = words[0];
    if (verb == "chosen") return inventory.toolkit().main->root;
    if (verb == "roots") return join(inventory.toolkit().roots(), " ");
    if (verb == "version") return inventory.version().text();
    if (verb == "layout") return facts_of(inventory.toolkit().layout()).name;
    if (verb == "platform") return inventory.toolkit().main->platform->name;
    if (verb == "host") return host_compiler_for(inventory).path;
    if (verb == "driver") {
      Driver driver = find_driver(call_->context);
      ask_nvidia_smi(call_->context, driver);
      return driver.library + " " + driver.version;
    }
    const View& view = *call_->view;
    if (verb == "view") return view.folder;
    if (verb == "viewed") return real_path(join_path(view.folder, words[1]));
    const LinkLine line = link_line(view, call_->request.required);
    if (verb == "includes") return join(line.include_dirs, " ");

    if (verb == "links") return join(line.libraries, " ");
    if (verb == "forces") return join(line.forced, " ");
    if (verb == "rpath") return join(line.runtime_library_dirs, " ");

    const Item* item = inventory.find(component_named(words[1]));
    if (item == nullptr) return "nothing";
    if (verb == "dll") return item->dll;
    if (verb == "header") return item->include_dir;
    if (verb == "versioned") return inventory.version_of(*item).text();
    REQUIRE(verb == "has");
    return item->file;
  }

  void expect(const Strings& words) {
    asserted = true;
    INFO("It said: " << said_);
    if (words[0] == "fails" || words[0] == "says") {
      CHECK((resolution_.chosen != nullptr) == (words[0] == "says"));
      for (size_t index = 1; index < words.size(); ++index) CHECK(contains(said_, words[index]));
    } else if (words[0] == "stops") {
      CHECK(contains(replace_all(call_->answer.values["failure"], "'", ""), words[1]));
    } else if (words[0] == "passes") {
      CHECK(call_->answer.values["failure"].empty());
    } else if (words[0] == "silent") {
      CHECK(said_.empty());
    } else if (words[0] == "finds" || words[0] == "healthy" || words[0] == "binary") {
      expect_findings(words);
    } else {
      REQUIRE(resolution_.chosen != nullptr);
      const bool of_component =
          has(Strings{"has", "dll", "header", "versioned", "viewed"}, words[0]);
      CHECK(fact(words) == join(Strings(words.begin() + (of_component ? 2 : 1), words.end()), " "));
    }
  }

  Scratch scratch_;
  Variables environment_;
  std::map<std::string, std::string> fields_;
  std::unique_ptr<Call> call_;
  Resolution resolution_;
  std::string said_;
};

void run_cases(const std::string& file) {
  const std::string text = read_file(SOURCE_DIR "/tests/cases/" + file);
  const Strings blocks = split(replace_all(text, "\ncase ", "\x1e"), "\x1e");
  REQUIRE(blocks.size() > 1);
  for (size_t block = 1; block < blocks.size(); ++block) {
    const Strings lines = split(blocks[block], "\n");
    DYNAMIC_SECTION(lines[0]) {
      Case current;
      for (size_t index = 1; index < lines.size(); ++index) {
        INFO(lines[index]);
        if (lines[index][0] != '#') current.run(lines[index]);
      }
      CHECK(current.asserted);
    }
  }
}

}  // namespace

TEST_CASE("Windows cases") { run_cases("windows.cases"); }

// The others have shell scripts and links in their trees, and take x86_64 for the host.
#if defined(__linux__) && defined(__x86_64__)
TEST_CASE("Choosing cases") { run_cases("choosing.cases"); }
TEST_CASE("Finding cases") { run_cases("finding.cases"); }
TEST_CASE("Layout cases") { run_cases("layouts.cases"); }
TEST_CASE("Product cases") { run_cases("products.cases"); }
TEST_CASE("Diagnosing cases") { run_cases("diagnosing.cases"); }
TEST_CASE("Bad input cases") { run_cases("bad_input.cases"); }
#endif

}  // namespace cudaredist
