#pragma once

#include "formats/fbx/takes.hpp"

namespace sinew::fbx {

/// A model's own transform, with its pivots and its pre- and post-rotation folded in.
Transform stored_transform(const Object& model);

/// The same over a take. A part that the take does not affect has no keys.
NodeTrack bake_transform(const Object& model, const Take& take, CurveReader& reader,
                         const Spend& spend);

/// Moves a model's mesh, but not its children.
Mat4 geometric_transform(const Object& model);

/// Whether `bake_transform` reads this property.
bool is_transform_property(std::string_view name);

}  // namespace sinew::fbx
