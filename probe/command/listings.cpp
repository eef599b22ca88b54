#include "command/listings.h"

#include "base/table.h"
#include "fetch/progress.h"

namespace cudaredist {
namespace {

std::string features_text(const Features& features) {
  std::string text;
  for (const auto& [name, values] : features.named()) {
    if (values->empty()) continue;
    const bool many = values == &features.headers || values == &features.python_modules;
    text += folded(fmt::format("    {:<19}", replace_all(name, "_", " ")),
                   many ? fmt::format("{} files", values->size()) : join(*values, " "));
  }
  return text;
}

}  // namespace

std::string archives_text(const Archives& archives, const std::vector<Features>& features) {
  std::vector<Strings> rows{{"Package", "Version", "Platform", "CUDA", "Size"}};
  for (const Archive& archive : archives) {
    rows.push_back({archive.package, archive.version, archive.platform,
                    archive.cuda.known() ? archive.cuda.text() : "-",
                    archive.size ? size_text(*archive.size) : "-"});
  }
  std::string text;
  size_t row = 0;
  for (const std::string& line : split(aligned(rows, ""), "\n")) {
    text += line + '\n';
    if (row > 0 && row <= features.size()) text += features_text(features[row - 1]);
    ++row;
  }
  return text;
}

std::string cache_text(const std::vector<CacheEntry>& entries, std::int64_t now) {
  constexpr std::int64_t day = 86400;
  std::vector<Strings> rows{{"Kind", "Size", "Days unused", "Name"}};
  std::uint64_t total = 0;
  for (const CacheEntry& entry : entries) {
    rows.push_back({entry.kind, size_text(entry.size),
                    std::to_string((now - entry.last_used) / day), entry.name});
    total += entry.size;
  }
  rows.push_back({"total", size_text(total)});
  return aligned(rows, "");
}

std::string matrix_text(const Matrix& matrix) {
  std::vector<Strings> rows{{"CUDA", "Platform", "gcc", "GPUs", "Download", "CMake arguments"}};
  for (const MatrixRow& row : matrix.rows) {
    const Strings architectures = row.architectures.value_or(Strings());
    rows.push_back(
        {row.cuda, row.platform, row.highest_gcc ? std::to_string(*row.highest_gcc) : "-",
         architectures.empty() ? "-"
                               : fmt::format("{}-{}", architectures[0],
                                             Version::leading(architectures.back()).text()),
         size_text(row.download_size), row.cmake_arguments()});
  }
  return aligned(rows, "");
}

std::string left_out_text(const Matrix& matrix) {
  std::string text;
  for (const LeftOut& entry : matrix.left_out)
    text += fmt::format("Left out {} on {}: {}\n", entry.cuda, entry.platform, entry.reason);
  return text;
}

}  // namespace cudaredist
