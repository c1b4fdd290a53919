#pragma once

#include <array>
#include <span>
#include <vector>

#include "model/math.hpp"
#include "sinew/model/character.hpp"

namespace sinew {

using TriangleCorners = std::array<Vec3, 3>;

inline Vec3 doubled_area(const TriangleCorners& corners) {
    return glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
}

/// A mesh in the form in which it is simplified: triangles over *sites*, in a few poses. A site
/// stands for the points that coincide in all of those, so a seam does not part the surface.
struct MovingMesh {
    struct Site {
        Index point = 0;  ///< It has this point's weights and morphs.
        Vec3 rest{0.0};   ///< In the mesh's space.
        bool is_on_seam = false;
        bool is_on_border = false;
        bool is_locked = false;  ///< Another mesh's border meets it.
    };
    /// A site in one pose.
    struct Motion {
        Vec3f position{0.0F};    ///< In the world, from the mesh's first point.
        glm::mat3 linear{0.0F};  ///< What a change of `rest` does to that.
    };
    struct Face {
        std::array<Index, 3> sites{};
        Index material = no_index;
        bool is_flat = false;  ///< Its normals are its own plane's.
    };
    /// The side of a face from one corner to the next, at which the surface or its look ends.
    struct Outline {
        Index corner = 0;
        bool is_border = false;  ///< Or else a seam of UVs, colours or materials.
    };
    /// Three values for each face.
    using Attribute = std::vector<Vec4f>;

    const Mesh* source = nullptr;
    Index index = no_index;  ///< Of `source` in its character.
    std::size_t pose_count = 0;
    std::vector<Site> sites;
    std::vector<Index> site_of;   ///< For each point.
    std::vector<Motion> motions;  ///< For each site, for each pose.
    std::vector<Face> faces;
    std::vector<Outline> outlines;
    /// The UV sets and the colour sets, and then the normals and tangents if there are any.
    std::vector<Attribute> attributes;

    [[nodiscard]] const Motion& motion(Index site, std::size_t pose) const {
        return motions[site * pose_count + pose];
    }
    [[nodiscard]] TriangleCorners rest_corners(const std::array<Index, 3>& at) const {
        return {sites[at[0]].rest, sites[at[1]].rest, sites[at[2]].rest};
    }
    [[nodiscard]] TriangleCorners posed_corners(const std::array<Index, 3>& at,
                                                std::size_t pose) const {
        return {Vec3(motion(at[0], pose).position), Vec3(motion(at[1], pose).position),
                Vec3(motion(at[2], pose).position)};
    }
};

/// Whether two values of an attribute are one, but for rounding.
bool is_same_attribute(const Vec4f& a, const Vec4f& b);

/// One for each mesh that has faces and an instance. The poses are the stored one, frames of the
/// clips and test bends, and each morph shows in some. The character must outlive the result.
std::vector<MovingMesh> moving_meshes(const Character& character);

}  // namespace sinew
