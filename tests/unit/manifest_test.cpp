#include "catch.h"
#include "fetch/lock_file.h"
#include "fetch/mirror.h"
#include "fetch/plan.h"

namespace cudaredist {
namespace {

std::string record(const std::string& path, const std::string& size = "\"5\"") {
  return fmt::format(R"({{"relative_path": "{}", "sha256": "{}", "size": {}}})", path,
                     std::string(64, 'A'), size);
}

Archives with_platform(const std::string& package, const std::string& platform,
                       const char* file = "/m/redistrib_1.0.json") {
  return parse_manifest(
      fmt::format(
          R"({{"news": [1], "{}": {{"version": "1.2.3.4.5", "tags": {{"a": "b"}}, "linux-x86_64": {}}}}})",
          package, platform),
      file);
}

const Archive* pick(const Archives& listed, const char* package, const char* cuda) {
  return find_archive(listed, {&package_named(package), &platform_named("x86_64"), false},
                      Version::parse(cuda));
}

Strings planned(const char* cuda, const char* components, const char* target = "x86_64") {
  Strings names;
  const FetchOrder order = FetchOrder::parse(fmt::format("{};{}", cuda, components));
  for (const PackageRequest& wanted : packages_for(
           order.components, {}, order.cuda, platform_named("x86_64"), platform_named(target))) {
    names.push_back(fmt::format("{}{}", wanted.package->name,
                                wanted.platform->machine == Machine::X86_64 ? "" : "@target"));
  }
  std::sort(names.begin(), names.end());
  return names;
}

}  // namespace

TEST_CASE("Flat and nested manifests both read, and the variant follows the toolkit") {
  const Archives flat = with_platform("libcutensor", record("a.tar.xz", "\"7900000000\""));
  CHECK(flat.at(0).size == 7900000000U);
  CHECK(flat[0].sha256 == std::string(64, 'a'));
  CHECK(pick(flat, "cutensor", "12.9") == flat.data());

  const Archives nested = with_platform(
      "libcutensor",
      fmt::format(R"({{"cuda12": {}, "cuda13.1": {}}})", record("12", "5"), record("13")));
  CHECK(pick(nested, "cutensor", "12.9")->relative_path == "12");
  CHECK(pick(nested, "cutensor", "13.2")->cuda.text() == "13.1");
  CHECK(pick(nested, "cutensor", "11.8") == nullptr);
}

TEST_CASE("A flat entry can name its CUDA major in its file name or its label") {
  const Archives cudnn = with_platform("cudnn", record("cudnn-8.8.0_cuda12-archive.tar.xz"));
  CHECK(pick(cudnn, "cudnn", "11.8") == nullptr);
  CHECK(why_not_listed(cudnn, {&package_named("cudnn"), &platform_named("x86_64"), false},
                       {{11, 8}}) ==
        "no CUDA 11 build of cudnn for linux-x86_64, only for CUDA 12");
  CHECK(with_platform("nccl", record("n.txz"), "/nccl/redist/redistrib_2.32.3-cuda12.9.json")
            .at(0)
            .cuda.text() == "12.9");
}

TEST_CASE("CCCL is found under both of its names") {
  for (const char* name : {"cuda_cccl", "cccl"})
    CHECK(pick(with_platform(name, record("c")), "cccl", "13.3") != nullptr);
}

TEST_CASE("A broken manifest's error names the file and the key") {
  const auto refusal = [](const std::string& platform) {
    return error_of([&] { with_platform("p", platform, "m.json"); });
  };
  CHECK(refusal(R"({"relative_path": "a"})") == "m.json: 'p.linux-x86_64.sha256' is missing.");
  CHECK(refusal(R"({"cuda12": {"size": "1"}})") ==
        "m.json: 'p.linux-x86_64.cuda12.relative_path' is missing.");
  CHECK(refusal(R"({"relative_path": 1})") ==
        "m.json: 'p.linux-x86_64.relative_path' must be a string.");
  CHECK(refusal(record("a", "\"5 MB\"")) ==
        "m.json: 'p.linux-x86_64.size' must be a number of bytes.");
  CHECK(refusal(record("../a")) ==
        "m.json: 'p.linux-x86_64.relative_path' must stay inside its folder, but is '../a'.");
  CHECK(refusal(std::string(31, '[') + std::string(31, ']')) ==
        "m.json is nested deeper than the limit of 32.");
  CHECK(refusal(std::string(size_t{16} << 20, ' ')) == "m.json is over the limit of 16 MB.");
  CHECK(starts_with(refusal("{"), "m.json is not JSON in UTF-8: parse error at line 1"));
  CHECK(
      error_of([] { parse_manifest(R"({"p": {"0.1.0.2": {"linux": "a.tar.gz"}}})", "m.json"); }) ==
      "m.json: 'p.0.1.0.2' is in the format from before CUDA 11.4.2, which has no hashes to "
      "verify.");
}

TEST_CASE("Lock files survive the trip, also through a Windows editor") {
  const std::string text =
      lock_file_text({with_platform("cudnn", record("c_cuda12.tar.xz")), {"a b"}});
  CHECK(lock_file_text(parse_lock_file("\xEF\xBB\xBF" + replace_all(text, "\n", "\r\n"), "l")) ==
        text);
  CHECK(error_of([&] {
          parse_lock_file(replace_all(text, "\"format_version\": 1", "\"format_version\": 2"), "l");
        }) == "l: 'format_version' is 2, but this CUDARedist reads only 1. Upgrade CUDARedist.");
}

TEST_CASE("A plan has only the packages that are needed") {
  CHECK(planned("12.9.1", "") == Strings{"cccl", "cudart", "nvcc"});
  CHECK(planned("13.0.2", "nvcc") == Strings{"cccl", "crt", "cudart", "nvcc", "nvvm"});
  CHECK(planned("13.0.2", "curand_static") ==
        Strings{"cccl", "crt", "cudart", "culibos", "curand"});
  CHECK(planned("11.8.0", "cusolver") ==
        Strings{"cccl", "cublas", "cudart", "cusolver", "cusparse", "nvcc"});
  CHECK(planned("12.9.1", "nvcc;cusparse", "sbsa") ==
        Strings{"cccl@target", "cudart@target", "cusparse@target", "nvcc", "nvjitlink@target"});
  CHECK(error_of([] { planned("12.9.1", "nvToolsExt"); }) ==
        "nvToolsExt was removed in CUDA 12.9.");
}

TEST_CASE("A short release can be any patch, the newest first") {
  CHECK(FetchOrder::parse("12.9").cuda_labels() ==
        Strings{"12.9.4", "12.9.3", "12.9.2", "12.9.1", "12.9.0"});
  CHECK(FetchOrder::parse("19.9").cuda_labels() == Strings{"19.9.2", "19.9.1", "19.9.0"});
  CHECK(FetchOrder::parse("12.9.1").cuda_labels() == Strings{"12.9.1"});
  CHECK(product_labels("nccl", "2.32.6", {{12, 9}})[0] == "2.32.6-cuda12.9");
  CHECK(product_labels("cudnn", "9.14.0", {{12, 9}}) == Strings{"9.14.0"});
  CHECK(error_of([] { FetchOrder::parse("12.9;cudnn=../x"); }) ==
        "'../x' is not a release of cudnn. Write it like cudnn=9.14.0.");
}

TEST_CASE("A mirror's secrets are kept apart from its address") {
  const auto parts = [](const char* url) {
    const Mirror mirror =
        mirror_of(Context({}, Variables({std::string("CUDARedist_MIRROR=") + url})));
    return join({mirror.base, mirror.credentials, mirror.query}, " ");
  };
  CHECK(parts("https://me:p%40ss@localhost/m/?token=t") == "https://localhost/m me:p@ss ?token=t");
  CHECK(parts("HTTP://me:a/b?c@localhost:8/m") == "http://localhost:8/m me:a/b?c ");
  CHECK(parts("http://me@corp:p@ss@localhost") == "http://localhost me@corp:p@ss ");
  CHECK(parts("'http://localhost:8/a%40b'") == "http://localhost:8/a%40b  ");
  for (const char* url :
       {"http://me:2024/SECRET@localhost", "http://me@corp:a/SECRET@localhost",
        "http://me:p@ss/SECRET@localhost", "http://to/SECRET@localhost", "localhost/?t=SECRET"}) {
    const std::string error = error_of([&] { parts(url); });
    CHECK(starts_with(error, "The mirror"));
    CHECK(!contains(error, "SECRET"));
  }
}

}  // namespace cudaredist
