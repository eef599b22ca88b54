// Takes the words of lay_out(), or "library PATH FUNCTION NUMBER SONAME".

#include "made_up/made_up.h"

int main(int argc, char** argv) {
  using namespace cudaredist;
  try {
    const Strings words = process_arguments(argc, argv);
    if (words.at(0) != "library") return lay_out(words) ? 0 : 2;
    write_file(words.at(1), compiled_library(words.at(2), std::stoi(words.at(3)), words.at(4)));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
