// The readers of requests, dependency files and response files.

#include "catch.h"
#include "made_up/made_up.h"
#include "protocol/answer.h"
#include "protocol/module_request.h"
#include "verify/command_line.h"

namespace cudaredist {
namespace {

ModuleRequest request_with(const std::string& fields) {
  return parse_module_request(
      replace_all("module_version=" CUDAREDIST_VERSION "|" + fields, "|", "\x1e"));
}

}  // namespace

TEST_CASE("A request carries any text, and refuses what it does not know") {
  CHECK(request_with("CUDARedist_ROOT=a;[b\n\"c=\\|").inputs.root == "a;[b\n\"c=\\");
  CHECK(contains(error_of([] { request_with("hooked=ON|"); }), "hooked"));
  CHECK(error_of([] { request_with("action=guess|"); }) == "Its action is unknown.");
  CHECK(contains(error_of([] { parse_module_request("module_version=0.0.1\x1e"); }),
                 "version 0.0.1"));
}

TEST_CASE("An answer has one line for each key") {
  Answer answer;
  answer.set("failure", "50%\n[a]\\;b");
  CHECK(answer.text() == "failure=50%25%0A%5Ba%5D%5C;b\n");
}

TEST_CASE("A dependency file gives the prerequisites of its first rule") {
  const std::string rules = "a.o: a.c /x\\ y/b.h \\\r\n /p$$q/c\\#.h\n/x\\ y/b.h:\n";
  CHECK(parse_dependency_file(rules) == Strings{"a.c", "/x y/b.h", "/p$q/c#.h"});
  CHECK(has(parse_dependency_file(with_prerequisite(rules, "stamp")), "stamp"));
  CHECK(parse_dependency_file("a.o : a.cu \\\n    C:/b.h\n") == Strings{"a.cu", "C:/b.h"});
}

TEST_CASE("A response file is read as the compiler reads it") {
  CHECK(parse_response_file("-I'a b' \"c\\\"d\"\r\ne\\ f", false) ==
        Strings{"-Ia b", "c\"d", "e f"});
  CHECK(parse_response_file(R"(/I"C:\a b" d\e.obj)", true) == Strings{R"(/IC:\a b)", R"(d\e.obj)"});
}

TEST_CASE("The lines of /showIncludes are read in any language") {
  const Scratch scratch;
  const std::string first = scratch.path() + "/a b.h";
  write_file(first, "");
  for (const std::string note : {"Note: including file: ", "Remarque : inclusion du fichier : "}) {
    const ShownIncludes shown = parse_shown_includes(
        fmt::format("a.cpp\r\na.cpp(1): warning C4100: unused\r\n{0}{1}\r\n{0}  C:\\x\\cuda.h\r\n",
                    note, first));
    CHECK(shown.note == note);
    CHECK(shown.headers == Strings{first, "C:/x/cuda.h"});
  }
}

}  // namespace cudaredist
