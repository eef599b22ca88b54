#include "base/macros.h"
#include "base/variables.h"
#include "catch.h"
#include "made_up/made_up.h"

namespace cudaredist {

TEST_CASE("Ranges compare on major.minor") {
  const auto takes = [](const char* range, const char* version) {
    return VersionRange::parse(range).accepts(Version::parse(version));
  };
  CHECK(takes("12.4...12.9", "12.9.86"));
  CHECK_FALSE(takes("12.4...12.9", "13.0"));
  CHECK_FALSE(takes("12.4...12.9", "12.3.107"));
  CHECK(takes("12.4.131", "12.4.99"));
  CHECK(takes("12", "13.2"));
  CHECK(takes("12.9", "12.10"));
  CHECK_FALSE(takes("12...<13", "13.0.88"));
  CHECK(takes("=12", "12.9"));
  CHECK_FALSE(takes("=12.8", "12.9"));
  CHECK(takes(" '12 ... <14' ", "13.1"));
  CHECK(takes("", "11.0"));
}

TEST_CASE("A malformed range is named") {
  for (const char* typed : {"twelve", "12..13", "12...", ">=12", "99999999999"}) {
    CHECK(starts_with(error_of([&] { VersionRange::parse(typed); }),
                      fmt::format("'{}' is not a CUDA version or range.", typed)));
  }
  CHECK(error_of([] { VersionRange::parse("13...12"); }) ==
        "The range '13...12' holds no version.");
}

TEST_CASE("Paths as people type them") {
  for (const char* typed : {"/opt/cuda/", "\"/opt/cuda\"", " '/opt/cuda/' ", R"(\opt\cuda\)",
                            "/opt//cuda\r\n", "\xEF\xBB\xBF/opt/cuda"}) {
    CHECK(clean_path(typed) == "/opt/cuda");
  }
  CHECK(clean_path("/") == "/");
  CHECK(parent_path("/opt") == "/");
  CHECK_FALSE(is_inside("/opt/cuda-12", "/opt/cuda"));
}

TEST_CASE("A relative path may not leave its folder") {
  CHECK(stays_inside("a/b..c/d-1.0+cuda12.tar.xz"));
  for (const char* path : {"../a", "a/../../b", "/a", "a\\..\\b", "C:/a", "a/%2e%2e/b", "a?x", ""})
    CHECK_FALSE(stays_inside(path));
}

TEST_CASE("Macros are read past comments, look-alikes and one another") {
  const std::string header =
      "// A_MAJOR 1\n#define A_MAJOR_OLD 2\n#define B (A_MAJOR * 3)\n  #  define\tA_MAJOR  (4) // "
      "c\r\n#define C A_MAJOR\n#define D D\n";
  CHECK(macro_number(header, "A_MAJOR") == 4);
  CHECK(macro_number(header, "C") == 4);
  CHECK_FALSE(macro_number(header, "D").has_value());
  CHECK_FALSE(macro_number(header, "E").has_value());
  CHECK(macro_number("\xEF\xBB\xBF#define A 5", "A") == 5);
}

TEST_CASE("A version macro far down a header is found") {
  const Scratch scratch;
  write_file(scratch.path() + "/a.h",
             "#define A 12\n" + std::string(12260, '\n') + "#define B 3456\n");
  CHECK(header_version(scratch.path() + "/a.h", {"A", "B", "C"}).text() == "12.3456");
}

TEST_CASE("Search paths never include the current directory") {
  const Variables environment({fmt::format("PATH={0}.{0}bin{0}/usr/bin/{0}", path_list_separator)});
  CHECK(environment.folders("PATH") == Strings{"/usr/bin"});
}

TEST_CASE("Options are read however they are joined") {
  CHECK(option_values(split_words("-O2 -I/a -I '/b c' -I=/d -isystem /e"), "-I") ==
        Strings{"/a", "/b c", "/d"});
}

}  // namespace cudaredist
