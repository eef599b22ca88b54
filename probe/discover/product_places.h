#pragma once

// The prefixes in which a product, such as cuDNN, can lie.

#include "discover/prefix.h"

namespace cudaredist {

/// The folders that a product's wheels unpack into.
void add_wheel_prefixes(const Context& context, const std::string& site, const Package& package,
                        int cuda_major, Prefixes& prefixes);

/// What a user can mean by a product's root: its prefix, its lib or include, or an environment.
Prefixes prefixes_at(const Context& context, const std::string& path, const Package& package,
                     int cuda_major);

}  // namespace cudaredist
