#pragma once

#include <optional>

#include "edit/moving_mesh.hpp"
#include "edit/quadric.hpp"

namespace sinew {

/// A mesh while its edges are collapsed, and what each collapse would cost. A cost is an area
/// times a squared distance, in the world and as a mean over the poses, so that those of different
/// meshes compare. Each site has a quadric for each pose, after Mohr and Gleicher,
/// "Deformation Sensitive Decimation", 2003.
class EdgeCollapser {
public:
    /// Joins one site to another, which keeps its weights and morphs but may move. A site that is
    /// joined to itself only moves.
    struct Collapse {
        Index from = 0;
        Index to = 0;
        Vec3 shift{0.0};  ///< Of `to`, in the mesh's space.
        double cost = 0;  ///< By the quadrics alone, so no more than `full_cost`.
    };

    /// `limits` is empty, or has for each point the farthest that the surface near it may move.
    EdgeCollapser(const MovingMesh& original, std::span<const double> limits);

    /// The sites across an edge from this one, ascending.
    [[nodiscard]] std::vector<Index> neighbours(Index site) const;
    /// Nothing if a border forbids it.
    [[nodiscard]] std::optional<Collapse> plan(Index from, Index to) const;
    /// With what it does to textures and to the true distance. Nothing if it would fold or pinch
    /// the surface, remove the last of a piece, or pass a limit.
    [[nodiscard]] std::optional<double> full_cost(const Collapse& collapse) const;
    void apply(const Collapse& collapse);
    /// Moves a site to where its faces are nearer to the original, if there is such a place.
    void refit(Index site);

    [[nodiscard]] std::size_t face_count() const { return face_count_; }
    /// A face that has gone has `no_index` for its first site.
    [[nodiscard]] const MovingMesh& mesh() const { return mesh_; }

private:
    /// A place on the original surface: the mean of three sites, which may be one.
    struct Sample {
        std::array<Index, 3> sites{};
        float area = 0;
    };
    /// The faces round an edge.
    struct Fan {
        std::vector<Index> removed;
        std::vector<Index> kept;
        std::vector<TriangleCorners> corners;  ///< Of `kept`, after the collapse and at rest.
    };

    void add_face(Index face);
    void add_outline(const MovingMesh::Outline& outline);
    [[nodiscard]] Fan fan_of(const Collapse& collapse) const;
    [[nodiscard]] Index corner_at(Index face, Index site) const;
    [[nodiscard]] Index corner_on(Index face, const Collapse& collapse) const;
    [[nodiscard]] bool keeps_topology(const Collapse& collapse, const Fan& fan) const;
    [[nodiscard]] bool folds(const Fan& fan) const;
    [[nodiscard]] std::optional<Vec4f> value_after(const MovingMesh::Attribute& values, Index face,
                                                   const Collapse& collapse, const Fan& fan) const;
    [[nodiscard]] double texture_cost(const Collapse& collapse, const Fan& fan) const;
    [[nodiscard]] std::vector<std::pair<Index, Index>> place_samples(const Fan& fan) const;
    [[nodiscard]] std::optional<double> distance_cost(const Collapse& collapse,
                                                      const Fan& fan) const;

    const MovingMesh& original_;
    MovingMesh mesh_;
    std::size_t face_count_;
    std::vector<Quadric> quadrics_;  ///< As `MovingMesh::motions`, and about those positions.
    std::vector<double> limits_;     ///< For each site.
    std::vector<std::vector<Index>> faces_at_;
    std::vector<Sample> samples_;
    std::vector<std::vector<Index>> samples_on_;  ///< For each face, those that it stands for.
};

}  // namespace sinew
