// cudaredist-probe-full: the probe, with downloads and the full report.

#include "command/report.h"
#include "fetch/fetch.h"
#include "protocol/call.h"

int main(int argc, char** argv) {
  using namespace cudaredist;
  const auto report = [](Context& context, const Request& request, const Resolution& resolution) {
    return report_text(resolution, diagnose(context, request, resolution), false);
  };
  return run_probe(process_arguments(argc, argv), {fetch_toolkit, report});
}
