// Stands in for nvcc.exe: prints the version sentence that was appended to its own file.

#include "base/files.h"

int main() {
  const std::string self = cudaredist::read_file(cudaredist::own_executable(), size_t{1} << 30);
  std::puts(self.substr(self.rfind('\n') + 1).c_str());
}
