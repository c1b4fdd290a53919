#pragma once

#include "formats/gltf/compress.hpp"
#include "pack/shells.hpp"

/// The parts of `quantize_character`. Lengths are in metres.
namespace sinew::gltf {

/// How far a change to a mesh's numbers can move its surface, in the stored pose or any clip.
struct MeshSensitivity {
    /// A bound on how far apart two joints carry a point.
    struct Spread {
        Vec3 centre{0.0};  ///< Of the points that the two share.
        std::size_t points = 0;
        double at_centre = 0;
        double slope = 0;          ///< Its rise with the distance from the centre.
        std::vector<Vec3> pivots;  ///< Of the joints between the two, in the stored pose.
    };

    double stretch = 0;      ///< The most that a length in the mesh grows.
    double morph_total = 1;  ///< The most that its shapes' weights add up to.
    /// By a point's main joint, and another of its joints.
    std::map<std::pair<Index, Index>, Spread> spreads;
    std::vector<Mat4> stored_skinning;
};

struct Sensitivity {
    std::vector<MeshSensitivity> of_mesh;
    double reach = 0;  ///< The farthest that a point or a node comes from the origin.
};

/// `baked` are the source's meshes in the space in which they are written.
Sensitivity measure_sensitivity(const Character& source, std::span<const Mesh> baked,
                                const Arrangement& arrangement, const Report& report);

/// For each point of each mesh, how far it may move at rest and still be nearer to its own place
/// than to another point's. Close layers, such as lips or a decal, then stay apart and in order.
/// No point moves more than `most`. `exponents` are those of the meshes' grids.
std::vector<std::vector<double>> find_clearances(const Character& source,
                                                 const Arrangement& arrangement,
                                                 std::span<const int> exponents, double most);

/// Rounds the points, morphs and weights, and returns how far that can move the surface.
double quantize_meshes(const Character& source, std::span<Mesh> baked, Arrangement& arrangement,
                       const Sensitivity& sensitivity, double tolerance);

struct QuantizedClip {
    Clip clip;  ///< Its rotations are not yet rounded.
    std::map<Index, int> rotation_bits;
};

QuantizedClip quantize_clip(const Character& source, const pack::Shells& shells, const Clip& clip,
                            double tolerance, const Report& report);

}  // namespace sinew::gltf
