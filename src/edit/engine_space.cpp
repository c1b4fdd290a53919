#include "edit/engine_space.hpp"

#include "model/math.hpp"
#include "sinew/model/error.hpp"

namespace sinew {
namespace {

Vec3 direction_of(Axis axis) {
    const auto number = static_cast<int>(axis);
    Vec3 direction(0);
    direction[number / 2] = number % 2 == 0 ? 1 : -1;
    return direction;
}

/// It undoes itself. A tangent keeps its sign, as in glTF, so that normal maps still work.
void flip_v(Character& character) {
    for (Mesh& mesh : character.meshes) {
        for (UvSet& set : mesh.uv_sets) {
            for (Vec2f& uv : set.uvs) uv.y = 1 - uv.y;
        }
    }
    for (Material& material : character.materials) {
        for (Texture& texture : material.textures) {
            const Vec2 up(-std::sin(texture.uv_rotation), std::cos(texture.uv_rotation));
            const Vec2 top_left = texture.uv_offset + up * texture.uv_scale.y;
            texture.uv_offset = {top_left.x, 1 - top_left.y};
            texture.uv_rotation = 0 - texture.uv_rotation;
        }
    }
}

void change_all(Character& character, const SpaceChange& change, bool flips_v) {
    if (change.axes != Mat3(1.0) || change.scale != 1) change_space(character, change, change);
    if (flips_v) flip_v(character);
}

}  // namespace

Mat3 EngineSpace::axes() const {
    const Vec3 left = glm::cross(direction_of(up), direction_of(forward));
    // Adding zero takes the sign off a negative one.
    return {(handedness == Handedness::right ? left : -left) + 0.0, direction_of(up),
            direction_of(forward)};
}

EngineSpace complete(const SpaceRequest& request, double usual_metres_per_unit) {
    EngineSpace space{.handedness = request.handedness.value_or(Handedness::right),
                      .metres_per_unit = request.metres_per_unit.value_or(usual_metres_per_unit),
                      .flip_v = request.flip_v};
    space.up = request.up.value_or(Axis::plus_y);
    if (space.up == Axis::plus_z) space.forward = Axis::minus_y;
    if (space.up == Axis::minus_z) space.forward = Axis::plus_y;
    space.forward = request.forward.value_or(space.forward);
    if (glm::dot(direction_of(space.up), direction_of(space.forward)) != 0) {
        throw Error(ErrorCode::usage, "up and forward are along one axis",
                    "Give --up and --forward different axes.");
    }
    if (!(space.metres_per_unit >= 1e-9 && space.metres_per_unit <= 1e9)) {
        throw Error(ErrorCode::usage, "the unit is out of range",
                    "Give from a nanometre to a million kilometres.");
    }
    return space;
}

void enter_space(Character& character, const EngineSpace& space) {
    change_all(character, {space.axes(), 1 / space.metres_per_unit}, space.flip_v);
}

void leave_space(Character& character, const EngineSpace& space) {
    change_all(character, {glm::transpose(space.axes()), space.metres_per_unit}, space.flip_v);
}

}  // namespace sinew
