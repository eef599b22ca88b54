#pragma once

// Each command returns its exit status.

#include "command/options.h"
#include "discover/context.h"

namespace cudaredist {

int find_command(Context& context, const Options& options);
int list_command(Context& context, const Options& options);
int doctor_command(Context& context, const Options& options);
int flags_command(Context& context, const Options& options);
int env_command(Context& context, const Options& options);
int run_command(Context& context, const Options& options);

int manifest_command(Context& context, const Options& options);
int cache_command(Context& context, const Options& options);
int matrix_command(Context& context, const Options& options);

}  // namespace cudaredist
