#pragma once

#include "formats/mmd/fields.hpp"
#include "model/weight_rows.hpp"

/// A model as PMX and PMD both give it.
namespace sinew::mmd {

struct Vertex {
    Vec3 position{0.0};
    Vec3 normal{0.0};
    Vec2f uv{0.0F};  ///< From the top left.
    bool has_dual_quaternions = false;

    static Vertex read(Fields& fields) {
        return {fields.vector(), fields.vector_or_zero(),
                Vec2f{fields.real_or_zero(), fields.real_or_zero()}};
    }
};

/// Spherical deformation: a vertex rotates about a centre, by a blend of two bones' rotations.
struct SdefVertex {
    Index vertex = 0;
    std::array<Index, 2> bones{};
    double weight = 0;  ///< Of the first.
    Vec3 centre{0.0};
    std::array<Vec3, 2> anchors{};  ///< R0 and R1, by which each bone carries the centre.
};

struct ModelMaterial {
    std::string name;
    Vec3 diffuse{1.0};
    double alpha = 1;
    Vec3 ambient{0.0};
    bool is_two_sided = false;
    bool has_sphere_map = false;
    std::string texture;
    std::size_t corners = 0;  ///< It takes so many, after those of the last material.
};

struct VertexOffset {
    Index vertex = 0;
    Vec3 offset{0.0};
};

/// Its indices are as the file has them, and are not yet checked.
struct Model {
    Rig rig;
    std::string comment;
    std::vector<Vertex> vertices;
    std::vector<PointWeight> weights;  ///< But for those of `sdef`.
    std::vector<SdefVertex> sdef;
    std::vector<Index> corners;  ///< Three for each triangle, clockwise.
    std::vector<ModelMaterial> materials;
    std::vector<std::vector<VertexOffset>> shapes;  ///< One for each vertex morph of the rig.
};

Character build_character(Model model, Input& input);

/// Gives each SDEF vertex the linear weights that follow it best, and reports how far they miss.
void fit_sdef(Model& model, Report& report);

}  // namespace sinew::mmd
