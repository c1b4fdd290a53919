#pragma once

#include <vector>

#include "render/scene.hpp"
#include "sinew/model/report.hpp"
#include "sinew/pose/pose.hpp"

namespace sinew {

/// Turns poses of one character into scenes. It holds all that the poses share: triangles, paints
/// and decoded textures. The character must outlive it, and it must outlive its scenes.
class Stage {
public:
    /// Throws `Error` if there are too many triangles to draw.
    Stage(const Character& character, Report& report);

    /// The visible meshes or, if there are none, the bones.
    [[nodiscard]] render::Scene scene(const Pose& pose, Normals normals) const;

    /// The triangles and points in each scene, as a measure of the work of drawing one.
    [[nodiscard]] std::size_t element_count() const { return element_count_; }

private:
    struct Shape {
        std::vector<render::Facet> facets;
        std::span<const Vec4f> colors;
    };

    void prepare_meshes(Report& report);
    void prepare_bones(Report& report);

    const Character& character_;
    std::vector<Instance> shown_;
    std::vector<Shape> shapes_;  ///< For each mesh.
    Mesh bones_;
    std::vector<render::Facet> bone_facets_;
    std::vector<render::Paint> paints_;
    std::size_t element_count_ = 0;
};

}  // namespace sinew
