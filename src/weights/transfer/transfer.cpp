#include <algorithm>

#include <fmt/format.h>

#include "model/bounding_box.hpp"
#include "model/math.hpp"
#include "sinew/model/error.hpp"
#include "sinew/pose/pose.hpp"
#include "skeleton/bind_pose.hpp"
#include "skeleton/hierarchy.hpp"
#include "skeleton/test_poses.hpp"
#include "skeleton/unique_names.hpp"
#include "weights/transfer/adopt_skeleton.hpp"
#include "weights/transfer/drift.hpp"

namespace sinew {
namespace {

/// The two surfaces, each in the pose in which they lie closest.
struct AlignedSurfaces {
    JoinedMesh target;
    JoinedMesh source;
    PoseKind source_pose_kind = PoseKind::bound;
    double gap = std::numeric_limits<double>::infinity();
};

void check_options(const TransferOptions& options) {
    if (options.max_influences == 0U)
        throw Error(ErrorCode::usage, "a point cannot have no influences", "Allow 1 or more.");
    if (!(options.max_angle >= 0 && options.max_angle <= 180 &&
          options.max_distance.value_or(0) >= 0)) {
        throw Error(ErrorCode::usage, "the distance or the angle is out of range",
                    "Give a distance that is not negative, and from 0 to 180 degrees.");
    }
}

/// Its skinned meshes come first. Those that ride on a joint have all their weight on it.
JoinedMesh source_joined(const Character& source, const TransferOptions& options,
                         PoseKind pose_kind) {
    const Scope scope(source, {options.source_meshes});
    const std::vector<Index> carriers = carrying_joints(source);
    std::vector<Index> meshes;
    for (Index mesh = 0; mesh < source.meshes.size(); ++mesh) {
        if (scope.has_mesh(mesh) && (source.meshes[mesh].skin || carriers[mesh] != no_index))
            meshes.push_back(mesh);
    }
    std::ranges::stable_partition(meshes, [&](Index mesh) { return carriers[mesh] == no_index; });
    JoinedMesh joined = join_meshes(source, std::move(meshes), pose_kind);
    for (Index point = 0; point < joined.rows.size(); ++point) {
        const Index carrier = carriers[joined.mesh_of(point)];
        if (carrier != no_index) joined.rows[point] = {{carrier, 1}};
    }
    return joined;
}

AlignedSurfaces arrange(const Character& target, const Character& source, const WeightScope& scope,
                        const TransferOptions& options) {
    const std::vector<Index> meshes = target_meshes(target, scope);
    std::vector<JoinedMesh> targets{join_meshes(target, meshes, PoseKind::stored)};
    if (std::ranges::all_of(meshes,
                            [&](Index mesh) { return target.meshes[mesh].skin.has_value(); }))
        targets.insert(targets.begin(), join_meshes(target, meshes, PoseKind::bound));

    AlignedSurfaces best;
    double size = 0;
    for (const PoseKind pose_kind : {PoseKind::bound, PoseKind::stored}) {
        const JoinedMesh joined = source_joined(source, options, pose_kind);
        const NearestSurface surface(joined.surface.points, weighted_triangles(joined));
        size = box_around(joined.surface.points).diagonal();
        for (const JoinedMesh& candidate : targets) {
            const double gap = mean_gap(candidate, surface);
            if (gap < 0.95 * best.gap - 1e-6 * size) best = {candidate, joined, pose_kind, gap};
        }
    }
    if (best.gap < size / 2) return best;
    throw Error(
        ErrorCode::mismatch,
        fmt::format("it lies {:.3g} m from the source, which is {:.3g} m across", best.gap, size),
        "Put both in one place, and correct a file's units with --input-scale.");
}

std::vector<bool> used_nodes(std::span<const Row> rows, std::size_t count) {
    std::vector<bool> is_used(count);
    for (const Row& row : rows) {
        for (const Influence& influence : row) is_used[influence.joint] = true;
    }
    return is_used;
}

/// Gives each mesh of a target that has just gained its skeleton an empty skin like the source's,
/// bound in the pose in which the two met.
void bind_bare_meshes(Character& target, const Character& source, const AlignedSurfaces& aligned,
                      std::span<const Row> rows, std::span<const Index> counterparts) {
    const WorldPose world = world_matrices(target, stored_pose(target));
    const std::vector<Index> nodes = mesh_nodes(target);
    const std::optional<Skin>& model = source.meshes[aligned.source.meshes[0]].skin;
    const SkinningMethod method = model ? model->method : SkinningMethod::linear;
    for (std::size_t at = 0; at < aligned.target.meshes.size(); ++at) {
        const Index index = aligned.target.meshes[at];
        const std::size_t count = target.meshes[index].points.size();
        const Mat4 placement = nodes[index] == no_index ? Mat4(1.0) : world[nodes[index]];
        const std::vector<bool> is_used =
            used_nodes(rows.subspan(aligned.target.first_points[at], count), source.nodes.size());
        Skin skin{.method = method == SkinningMethod::blended ? SkinningMethod::linear : method,
                  .weights = Rows<Influence>::adopt(std::vector<Index>(count), {})};
        for (Index node = 0; node < is_used.size(); ++node) {
            if (!is_used[node] || is_singular(aligned.source.world[node])) continue;
            skin.joints.push_back({counterparts[node],
                                   glm::inverse(aligned.source.world[node]) * placement,
                                   static_cast<Index>(skin.joints.size())});
        }
        target.meshes[index].skin = std::move(skin);
    }
}

/// A mesh that met a posed source would bend otherwise than it, were it bound in that pose.
void move_to_bind_pose(Character& target, const Character& source, const AlignedSurfaces& aligned,
                       std::span<const Index> counterparts, Report& report) {
    const WorldPose stored = world_matrices(target, stored_pose(target));
    const BindPose of_source = find_bind_pose(source);
    WorldPose bound = stored;
    for (std::size_t node = 0; node < counterparts.size(); ++node) {
        if (counterparts[node] != no_index) bound[counterparts[node]] = of_source.world[node];
    }
    for (const Index mesh : aligned.target.meshes) {
        report.note("moved-to-bind-pose",
                    "the mesh fits the source's stored pose, so its points were taken back to the "
                    "bind pose",
                    rebind(target.meshes[mesh], stored, bound) ? 1 : 0);
    }
}

void cut_to_limit(Character& target, const AlignedSurfaces& aligned, const TransferOptions& options,
                  WeightScope scope, Report& report) {
    std::size_t most = 4;
    for (const Row& row : aligned.source.rows) most = std::max(most, row.size());
    scope.joints.clear();
    limit_weights(target, {options.max_influences.value_or(static_cast<unsigned>(most))}, scope,
                  report);
}

}  // namespace

TransferResult transfer_weights(Character& target, const Character& source,
                                const TransferOptions& options, const WeightScope& scope,
                                Report& report) {
    check_options(options);
    const AlignedSurfaces aligned = arrange(target, source, scope, options);
    const NearestSurface surface(aligned.source.surface.points, weighted_triangles(aligned.source));
    SurfaceMatch match = match_surfaces(aligned.target, aligned.source, surface, options, report);

    Character result = target;
    std::vector<Index> counterparts =
        find_counterparts(target, source, used_nodes(match.rows, source.nodes.size()), report);
    const bool is_bare = counterparts.empty();
    if (is_bare) {
        counterparts = adopt_skeleton(result, source);
        bind_bare_meshes(result, source, aligned, match.rows, counterparts);
    }
    for (Row& row : match.rows) {
        for (Influence& influence : row) influence.joint = counterparts[influence.joint];
        row = unit_row(row);
    }
    assign_rows(result, aligned.target, match.rows, Scope(result, scope), report);
    if (is_bare && aligned.source_pose_kind == PoseKind::stored)
        move_to_bind_pose(result, source, aligned, counterparts, report);
    cut_to_limit(result, aligned, options, scope, report);

    const auto matched = std::count(match.is_matched.begin(), match.is_matched.end(), true);
    const TransferResult outcome{
        match.rows.size(), static_cast<std::size_t>(matched),
        measure_drift({result, aligned.target}, {source, aligned.source}, match, counterparts)};
    report.warn("little-matched",
                "under a tenth of the points lie near the source and face as it does; see "
                "--max-distance and --max-angle",
                outcome.matched < outcome.points / 10 ? 1 : 0);
    std::vector<std::filesystem::path>& files = result.origin.files;
    files.insert(files.end(), source.origin.files.begin(), source.origin.files.end());
    target = std::move(result);
    return outcome;
}

}  // namespace sinew
