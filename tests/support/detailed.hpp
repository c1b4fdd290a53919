#pragma once

#include "support/bodies.hpp"

namespace sinew::test {

/// For levels of detail: a tentacle with a morph that its clip plays, and a rigid copy that hangs
/// from its second joint.
inline Character detailed_tentacle() {
    Character character = tentacle(24, 12, 3, 2);
    Mesh prop = character.meshes[0];
    prop.name = "prop";
    prop.skin.reset();
    for (Vec3& point : prop.points) point = point * 0.5 + Vec3(0.5, 0, 0);
    character.instances.push_back({character.meshes[0].skin->joints[1].node, 1});
    character.meshes.push_back(prop);
    character.meshes[0].morphs = {{"thorn", 0, {{1, {100}, {{0, 0, 0.1}}}}}};
    Clip& clip = character.clips[0];
    clip.morph_tracks = {{0, 0, {Interpolation::linear, {0, clip.duration}, {0, 1}}}};
    return character;
}

}  // namespace sinew::test
