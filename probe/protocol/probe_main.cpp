// cudaredist-probe: private to the CMake module.

#include "protocol/call.h"

int main(int argc, char** argv) {
  return cudaredist::run_probe(cudaredist::process_arguments(argc, argv), {});
}
