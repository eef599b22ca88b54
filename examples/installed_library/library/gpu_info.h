#pragma once

/// 0 if the runtime cannot tell.
int runtime_version();
int gpu_count();
