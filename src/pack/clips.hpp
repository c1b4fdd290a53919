#pragma once

#include "base/budget.hpp"
#include "pack/builder.hpp"
#include "sinew/model/character.hpp"
#include "sinew/model/report.hpp"

namespace sinew::pack {

/// 0.1 mm, or less for a small model. In metres.
double default_tolerance(const Character& character, double metres_per_unit = 1);

/// Stores the character's clips in the builder's asset, so that no point of the surface is further
/// than `tolerance` metres from its source. Each clip records how near it came, which is past the
/// tolerance only where single precision cannot reach it. A tolerance that `is_given`, and not
/// the default, holds for sockets as verification measures them.
void pack_clips(Builder& builder, const Character& character, double tolerance, bool is_given,
                double metres_per_unit, const Report& report);

/// Linear keys that play as the runtime plays `clip`.
Clip unpack_clip(const runtime::Asset& asset, const runtime::Clip& clip, Budget& budget);

}  // namespace sinew::pack
