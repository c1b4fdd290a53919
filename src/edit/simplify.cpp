#include "edit/simplify.hpp"

#include <algorithm>
#include <queue>

#include "base/progress.hpp"
#include "edit/edge_collapse.hpp"
#include "geometry/normals.hpp"
#include "model/weight_rows.hpp"

namespace sinew {
namespace {

constexpr int refit_passes = 3;

/// Collapses the edges of some meshes, the cheapest first.
class CollapseQueue {
public:
    explicit CollapseQueue(std::span<EdgeCollapser> meshes) : meshes_(meshes) {
        for (const EdgeCollapser& mesh : meshes) {
            face_count_ += mesh.face_count();
            changed_at_.emplace_back(mesh.mesh().sites.size(), 0);
        }
    }

    void run(std::size_t faces, const Report& report) {
        // A collapse that was refused may be allowed once its surroundings have changed.
        for (std::size_t before = 0; face_count_ > faces && face_count_ != before;) {
            before = face_count_;
            offer_all();
            while (face_count_ > faces && !queue_.empty()) take_next(report);
        }
    }

    std::vector<std::pair<Index, Index>> done;

private:
    struct Entry {
        double cost;
        Index mesh;
        Index from;
        Index to;
        Index time;

        auto operator<=>(const Entry&) const = default;
    };

    void offer(Index mesh, Index from, Index to) {
        if (const auto collapse = meshes_[mesh].plan(from, to))
            queue_.push({collapse->cost, mesh, from, to, time_});
    }

    void offer_all() {
        for (Index mesh = 0; mesh < meshes_.size(); ++mesh) {
            for (Index site = 0; site < changed_at_[mesh].size(); ++site) {
                for (const Index other : meshes_[mesh].neighbours(site)) offer(mesh, site, other);
            }
        }
    }

    /// The full cost is slow to find, so only the first in line has it found, and may then go back.
    void take_next(const Report& report) {
        const auto [estimate, mesh, from, to, time] = queue_.top();
        queue_.pop();
        std::vector<Index>& changed_at = changed_at_[mesh];
        if (std::max(changed_at[from], changed_at[to]) > time) return;
        EdgeCollapser& collapser = meshes_[mesh];
        const auto collapse = collapser.plan(from, to);
        const auto cost = collapse ? collapser.full_cost(*collapse) : std::nullopt;
        if (!collapse || !cost) return;
        if (!queue_.empty() && *cost > 1.1 * queue_.top().cost)
            return queue_.push({*cost, mesh, from, to, time});

        face_count_ -= collapser.face_count();
        collapser.apply(*collapse);
        face_count_ += collapser.face_count();
        done.emplace_back(from, to);
        changed_at[from] = changed_at[to] = ++time_;
        for (const Index other : collapser.neighbours(to)) {
            offer(mesh, to, other);
            offer(mesh, other, to);
        }
        if (time_ % 256 == 0) throw_if_cancelled(report);
    }

    std::span<EdgeCollapser> meshes_;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;
    std::vector<std::vector<Index>> changed_at_;  ///< For each site of each mesh.
    Index time_ = 0;                              ///< How many collapses there have been.
    std::size_t face_count_ = 0;
};

Skin skin_of_points(const Skin& whole, std::span<const Index> points) {
    std::vector<Index> new_joints(whole.joints.size(), no_index);
    std::vector<PointWeight> weights;
    Skin skin{whole.name, whole.method};
    for (Index point = 0; point < points.size(); ++point) {
        for (const Influence& influence : whole.weights[points[point]]) {
            if (influence.weight != 0) new_joints[influence.joint] = 0;
            weights.push_back({point, influence});
        }
        if (whole.method == SkinningMethod::blended)
            skin.dual_quaternion_share.push_back(whole.dual_quaternion_share[points[point]]);
    }
    for (std::size_t joint = 0; joint < new_joints.size(); ++joint) {
        if (new_joints[joint] == no_index) continue;
        new_joints[joint] = static_cast<Index>(skin.joints.size());
        skin.joints.push_back(whole.joints[joint]);
    }
    skin.weights = gather_weights(weights, points.size());
    for (Influence& influence : skin.weights.items()) influence.joint = new_joints[influence.joint];
    return skin;
}

/// `new_points` has each point's new number, or `no_index`, and keeps their order.
Morph morph_of_points(const Morph& whole, std::span<const Index> new_points) {
    Morph morph{whole.name, whole.weight};
    for (const MorphShape& from : whole.shapes) {
        MorphShape& shape = morph.shapes.emplace_back(MorphShape{from.full_weight});
        for (std::size_t at = 0; at < from.points.size(); ++at) {
            if (new_points[from.points[at]] == no_index) continue;
            shape.points.push_back(new_points[from.points[at]]);
            shape.offsets.push_back(from.offsets[at]);
            if (!from.normal_offsets.empty())
                shape.normal_offsets.push_back(from.normal_offsets[at]);
        }
    }
    return morph;
}

/// `faces` are those of `moving` that `mesh` has.
void copy_attributes(const MovingMesh& moving, std::span<const Index> faces, Mesh& mesh) {
    const Mesh& source = *moving.source;
    auto attribute = moving.attributes.begin();
    const auto take = [&]<class Value>(std::vector<Value>& values) {
        for (const Index face : faces) {
            for (Index at = 0; at < 3; ++at) values.emplace_back((*attribute)[3 * face + at]);
        }
        ++attribute;
    };
    for (const UvSet& set : source.uv_sets) take(mesh.uv_sets.emplace_back(UvSet{set.name}).uvs);
    for (const ColorSet& set : source.color_sets)
        take(mesh.color_sets.emplace_back(ColorSet{set.name, {}, set.is_data}).colors);
    if (!source.normals.empty()) take(mesh.normals);
    if (!source.tangents.empty()) take(mesh.tangents);

    const std::vector<Vec3f> flat = flat_normals(mesh);
    for (std::size_t corner = 0; corner < mesh.normals.size(); ++corner) {
        const std::span own = std::span(mesh.normals).subspan(corner / 3 * 3, 3);
        // A level patch of a smooth mesh has since reached to where the surface curves.
        if (corner % 3 == 0 && moving.faces[faces[corner / 3]].is_flat &&
            glm::distance(own[0], own[1]) + glm::distance(own[0], own[2]) < 0.01F)
            std::ranges::fill(own, flat[corner]);
    }
    for (Vec4f& tangent : mesh.tangents) tangent.w = tangent.w < 0 ? -1.0F : 1.0F;
    repair_directions(mesh);
}

SimplifiedMesh what_is_left(const MovingMesh& moving) {
    const Mesh& source = *moving.source;
    std::vector<Index> faces;
    std::vector<Index> new_points(source.points.size(), no_index);
    for (Index face = 0; face < moving.faces.size(); ++face) {
        if (moving.faces[face].sites[0] == no_index) continue;
        faces.push_back(face);
        for (const Index site : moving.faces[face].sites) new_points[moving.sites[site].point] = 0;
    }
    SimplifiedMesh left{{source.name}};
    Mesh& mesh = left.mesh;
    for (Index point = 0; point < new_points.size(); ++point) {
        if (new_points[point] == no_index && !faces.empty()) continue;
        new_points[point] = static_cast<Index>(mesh.points.size());
        mesh.points.push_back(moving.sites[moving.site_of[point]].rest);
        left.source_points.push_back(point);
    }
    // Its faces have no area, and it still needs some.
    if (faces.empty()) return {source, left.source_points};
    for (const Index face : faces) {
        std::array<Index, 3> points = moving.faces[face].sites;
        for (Index& point : points) point = new_points[moving.sites[point].point];
        mesh.faces.push_back(points);
        if (!source.face_materials.empty())
            mesh.face_materials.push_back(moving.faces[face].material);
    }
    copy_attributes(moving, faces, mesh);
    if (source.skin) mesh.skin = skin_of_points(*source.skin, left.source_points);
    for (const Morph& morph : source.morphs)
        mesh.morphs.push_back(morph_of_points(morph, new_points));
    return left;
}

}  // namespace

std::vector<SimplifiedMesh> simplify_to_count(std::span<const MovingMesh> meshes,
                                              std::size_t triangles, const Report& report) {
    std::vector<EdgeCollapser> collapsers;
    collapsers.reserve(meshes.size());
    for (const MovingMesh& mesh : meshes) collapsers.emplace_back(mesh, std::span<const double>());
    CollapseQueue(collapsers).run(triangles, report);
    std::vector<SimplifiedMesh> simplified;
    simplified.reserve(meshes.size());
    for (EdgeCollapser& collapser : collapsers) {
        for (int pass = 0; pass < refit_passes; ++pass) {
            throw_if_cancelled(report);
            for (Index site = 0; site < collapser.mesh().sites.size(); ++site)
                collapser.refit(site);
        }
        simplified.push_back(what_is_left(collapser.mesh()));
    }
    return simplified;
}

SimplifiedMesh simplify_within(const MovingMesh& mesh, std::span<const double> limits,
                               std::span<const std::pair<Index, Index>> earlier,
                               const Report& report) {
    EdgeCollapser collapser(mesh, limits);
    std::vector<std::pair<Index, Index>> repeated;
    for (const auto& [from, to] : earlier) {
        const auto collapse = collapser.plan(from, to);
        if (!collapse || !collapser.full_cost(*collapse)) continue;
        collapser.apply(*collapse);
        repeated.emplace_back(from, to);
    }
    CollapseQueue queue({&collapser, 1});
    queue.run(0, report);
    SimplifiedMesh left = what_is_left(collapser.mesh());
    left.collapses = std::move(repeated);
    left.collapses.insert(left.collapses.end(), queue.done.begin(), queue.done.end());
    return left;
}

}  // namespace sinew
