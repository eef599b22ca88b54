#pragma once

// The components that have a part of their own in the logic. No code outside the catalog spells a
// name.

#include "catalog/components.h"

namespace cudaredist {

struct KnownComponents {
  const Component* runtime_headers = &component_named("runtime_headers");
  const Component* crt = &component_named("crt");
  const Component* toolkit = &component_named("toolkit");
  const Component* cccl = &component_named("cccl");
  const Component* cudart = &component_named("cudart");
  const Component* cudart_static = &component_named("cudart_static");
  const Component* cudadevrt = &component_named("cudadevrt");
  const Component* cuda_driver = &component_named("cuda_driver");
  const Component* nvml = &component_named("nvml");
  const Component* nvvm = &component_named("nvvm");
  const Component* libdevice = &component_named("libdevice");
  const Component* cicc = &component_named("cicc");
  const Component* nvcc = &component_named("nvcc");
  const Component* msbuild_rules = &component_named("visual_studio_integration");
  const Component* bin2c = &component_named("bin2c");
  const Component* cuobjdump = &component_named("cuobjdump");
  const Component* cupti = &component_named("cupti");
  const Component* nvjitlink = &component_named("nvJitLink");
  const Component* nvrtc_builtins = &component_named("nvrtc_builtins");
  const Component* cudnn = &component_named("cudnn");
  const Component* nccl = &component_named("nccl");
};

inline const KnownComponents& known() {
  static const KnownComponents components;
  return components;
}

}  // namespace cudaredist
