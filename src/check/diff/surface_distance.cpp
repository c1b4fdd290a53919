#include "check/diff/surface_distance.hpp"

#include <numeric>
#include <set>

#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "check/diff/control.hpp"
#include "check/diff/joints.hpp"
#include "check/diff/sampled_surface.hpp"
#include "skeleton/test_poses.hpp"

namespace sinew {
namespace {

constexpr std::size_t rms_pose_count = 24;
/// The poses are split in this many runs whatever the count of threads, so that the result is too.
constexpr std::size_t surface_runs = 8;

using SkeletonsPosed = std::pair<PosedSkeleton, PosedSkeleton>;

/// Morphs with no name go by their number.
void show_morph(const Character& character, const Character& first, const SurfacePose& wanted,
                Pose& pose) {
    std::size_t number = 0;
    for (const Mesh& mesh : first.meshes) {
        for (std::size_t at = 0; wanted.morph->name.empty() && at < mesh.morphs.size(); ++at)
            number = &mesh.morphs[at] == wanted.morph ? at : number;
    }
    for (std::size_t mesh = 0; mesh < character.meshes.size(); ++mesh) {
        const std::vector<Morph>& morphs = character.meshes[mesh].morphs;
        for (std::size_t at = 0; at < morphs.size(); ++at) {
            if (wanted.morph->name.empty() ? at == number : morphs[at].name == wanted.morph->name)
                pose.morph_weights[mesh][at] = wanted.weight;
        }
    }
}

class SurfacePoser {
public:
    SurfacePoser(const Character& first, const Character& second)
        : first_(first), second_(second), poser_(first, second, counterparts(first, second)) {}

    [[nodiscard]] SkeletonsPosed pose(const SurfacePose& wanted) const {
        SkeletonsPosed both = poser_.pose(wanted.sample);
        if (wanted.morph == nullptr) return both;
        show_morph(first_, first_, wanted, both.first.pose);
        show_morph(second_, first_, wanted, both.second.pose);
        return both;
    }

private:
    /// Names may repeat, so two equal lists of nodes go by number.
    static std::vector<Index> counterparts(const Character& ours, const Character& theirs) {
        if (!std::ranges::equal(ours.nodes, theirs.nodes, {}, &Node::name, &Node::name))
            return pair_nodes_by_name(theirs, ours);
        std::vector<Index> same(ours.nodes.size());
        std::iota(same.begin(), same.end(), 0);
        return same;
    }

    const Character& first_;
    const Character& second_;
    PairPoser poser_;
};

std::vector<SurfacePose> poses_of_frames(std::span<const ClipPair> clips, std::size_t most,
                                         bool& is_sampled) {
    const auto longer = [](const ClipPair& pair) -> const Clip& {
        return pair.first->duration < pair.second->duration ? *pair.second : *pair.first;
    };
    double frames = 1;
    for (const ClipPair& pair : clips) frames += longer(pair).duration * longer(pair).rate;
    const double share = static_cast<double>(most) / frames;
    is_sampled = share < 1;
    std::vector<SurfacePose> poses;
    for (const ClipPair& pair : clips) {
        const Clip& clip = longer(pair);
        const auto count =
            is_sampled ? static_cast<std::size_t>(clip.duration * clip.rate * share) : most;
        const bool is_still = !moves(*pair.first) && !moves(*pair.second);
        for (const double seconds : is_still ? std::vector{0.0} : frame_times(clip, count + 2))
            poses.push_back({{pair, seconds}});
    }
    return poses;
}

void add_test_poses(const Character& first, const Character& second, const PoseSample& start,
                    std::vector<SurfacePose>& poses) {
    poses.push_back({start});
    if (!weighted_nodes(second).empty()) {
        for (const Index node : weighted_nodes(first)) poses.push_back({{start.clips, 0, node}});
    }
    std::set<std::tuple<std::string, std::size_t, double>> tried;
    for (const Instance& instance : first.instances) {
        const std::vector<Morph>& morphs = first.meshes[instance.mesh].morphs;
        for (std::size_t at = 0; at < morphs.size(); ++at) {
            const Morph& morph = morphs[at];
            for (const MorphShape& shape : morph.shapes) {
                if (tried.emplace(morph.name, morph.name.empty() ? at : 0, shape.full_weight)
                        .second)
                    poses.push_back({start, &morph, shape.full_weight});
            }
        }
    }
}

/// Follows one pair of surfaces through poses. The triangle that was nearest to a probe before
/// bounds its distance now, so only the few that might be the worst need a search.
class GapFinder {
public:
    GapFinder(const std::array<SampledSurface, 2>& sides, double tolerance, const Report& report)
        : sides_(&sides), tolerance_(tolerance), report_(&report) {
        for (std::size_t side = 0; side < 2; ++side) {
            nearest_[side].resize(sides[side].probes.size(), sides[1 - side].triangles[0]);
            if (tolerance > 0) gap.excesses[side].resize(sides[side].point_count);
        }
    }

    /// `is_exact` searches from every probe, and adds to the sums.
    void measure(const SurfacePose& pose, const SkeletonsPosed& skeletons, bool is_exact) {
        const std::array points{(*sides_)[0].positions(skeletons.first),
                                (*sides_)[1].positions(skeletons.second)};
        for (std::size_t side = 0; side < 2; ++side) measure_from(side, points, pose, is_exact);
    }

    void join(const GapFinder& other) {
        auto excesses = std::move(gap.excesses);
        if (other.gap.worst > gap.worst) gap = other.gap;
        for (std::size_t side = 0; side < 2; ++side) {
            std::ranges::transform(excesses[side], other.gap.excesses[side], excesses[side].begin(),
                                   [](float a, float b) { return std::max(a, b); });
        }
        gap.excesses = std::move(excesses);
        squares += other.squares;
        area += other.area;
    }

    SurfaceGap gap;
    double squares = 0;
    double area = 0;

private:
    void measure_from(std::size_t side, const std::array<std::vector<Vec3>, 2>& points,
                      const SurfacePose& pose, bool is_exact) {
        const SampledSurface& from = (*sides_)[side];
        const std::vector<Vec3>& others = points[1 - side];
        const std::vector<double> areas =
            is_exact ? from.probe_areas(points[side]) : std::vector<double>();
        std::optional<NearestSurface> search;
        for (std::size_t at = 0; at < from.probes.size(); ++at) {
            if (at % 4096 == 0) throw_if_cancelled(*report_);
            const SampledSurface::Probe& probe = from.probes[at];
            const Vec3 position = probe.position(points[side]);
            if (!is_exact && is_near(position, nearest_[side][at], others)) continue;
            if (!search) search.emplace(others, (*sides_)[1 - side].triangles);
            const NearestSurface::Place place = search->nearest(position, Vec3(0));
            nearest_[side][at] = place.points;
            if (is_exact) {
                squares += areas[at] * place.distance * place.distance;
                area += areas[at];
            }
            note(side, probe, place, pose);
        }
    }

    [[nodiscard]] bool is_near(const Vec3& position, const SampledSurface::Corners& triangle,
                               std::span<const Vec3> points) const {
        // The margin is for a rigid part, whose worst comes again in every pose.
        const double worst = gap.worst * (1 + 1e-6) + 1e-7;
        const double enough = tolerance_ > 0 ? std::min(worst, tolerance_) : worst;
        const std::array corners{points[triangle[0]], points[triangle[1]], points[triangle[2]]};
        const Vec3 offset =
            Mat3(corners[0], corners[1], corners[2]) * nearest_shares(corners, position) - position;
        return glm::dot(offset, offset) <= enough * enough;
    }

    void note(std::size_t side, const SampledSurface::Probe& probe,
              const NearestSurface::Place& place, const SurfacePose& pose) {
        if (tolerance_ > 0 && place.distance > tolerance_) {
            for (const Index point : std::span(probe.points).first(probe.count)) {
                float& excess = gap.excesses[side][point];
                excess = std::max(excess, static_cast<float>(place.distance));
            }
        }
        if (place.distance <= gap.worst) return;
        const auto [instance, point] = (*sides_)[0].source_of(
            side == 0 ? probe.points[0] : place.points[main_axis(place.shares)]);
        gap.worst = place.distance;
        gap.pose = pose;
        gap.instance = instance;
        gap.point = point;
    }

    const std::array<SampledSurface, 2>* sides_;
    double tolerance_;
    const Report* report_;
    std::array<std::vector<SampledSurface::Corners>, 2> nearest_;  ///< For each probe.
};

}  // namespace

SurfaceDistance measure_surfaces(const Character& first, const Character& second,
                                 const SurfacePlan& plan) {
    SurfaceDistance found;
    std::vector<std::array<SampledSurface, 2>> surfaces;
    std::size_t probes = 1;
    for (const SurfacePair& pair : plan.pairs) {
        surfaces.push_back({{{first, pair.first}, {second, pair.second}}});
        probes += surfaces.back()[0].probes.size();
    }
    const std::size_t affordable = std::clamp<std::size_t>(1'000'000'000 / probes, 500, 50'000);
    std::vector<SurfacePose> poses =
        poses_of_frames(plan.clips, plan.most_frames.value_or(affordable), found.is_sampled);
    const std::size_t frames = poses.size();
    const PoseSample start = first_sample(first, second, plan.clips);
    add_test_poses(first, second, start, poses);
    if (plan.has_stored_pose && !plan.clips.empty()) add_test_poses(first, second, {}, poses);
    found.poses = poses.size();
    const std::size_t typical = frames > plan.clips.size() ? frames : poses.size();
    const std::size_t stride = stride_for(typical, rms_pose_count);

    const SurfacePoser poser(first, second);
    const Report silent;
    const Report& report = plan.report != nullptr ? *plan.report : silent;
    std::vector<GapFinder> all;
    const SkeletonsPosed at_start = poser.pose({start});
    for (const auto& sides : surfaces) {
        GapFinder& finder = all.emplace_back(sides, plan.tolerance, report);
        finder.measure({start}, at_start, true);
        finder.squares = finder.area = 0;
    }
    Progress progress(report, "comparing", poses.size());
    std::vector runs(surface_runs, all);
    parallel_for(surface_runs, [&](std::size_t run) {
        for (std::size_t at = poses.size() * run / surface_runs;
             at < poses.size() * (run + 1) / surface_runs; ++at) {
            const bool is_exact = plan.wants_rms && at < typical && at % stride == stride / 2;
            const SkeletonsPosed skeletons = poser.pose(poses[at]);
            for (GapFinder& finder : runs[run]) finder.measure(poses[at], skeletons, is_exact);
            progress.step();
        }
    });
    double squares = 0;
    double area = 0;
    for (std::size_t pair = 0; pair < all.size(); ++pair) {
        for (const std::vector<GapFinder>& run : runs) all[pair].join(run[pair]);
        found.gaps.push_back(std::move(all[pair].gap));
        squares += all[pair].squares;
        area += all[pair].area;
    }
    found.rms = area > 0 ? std::sqrt(squares / area) : 0;
    return found;
}

WorstMoment moment_of_gap(const Character& first, const Character& second, const SurfacePair& pair,
                          const SurfaceGap& gap) {
    const auto [ours, theirs] = SurfacePoser(first, second).pose(gap.pose);
    WorstMoment moment{{ours.pose, theirs.pose}, {ours.world, theirs.world}};
    const ClipPair& clips = gap.pose.sample.clips;
    if (clips.first != nullptr) moment.clips[0] = clips.first->name;
    if (clips.second != nullptr) moment.clips[1] = clips.second->name;
    const SampledSurface other(second, pair.second);
    const std::vector<Vec3> others = other.positions(theirs);
    const NearestSurface search(others, other.triangles);
    for (Index instance = 0; instance < first.instances.size(); ++instance) {
        const Surface surface =
            pose_surface(first, first.instances[instance], ours.pose, ours.world, Normals::skip);
        std::vector<double>& errors = moment.errors_mm.emplace_back(surface.points.size());
        if (!std::ranges::binary_search(pair.first, instance)) continue;
        for (std::size_t point = 0; point < errors.size(); ++point)
            errors[point] = search.nearest(surface.points[point], Vec3(0)).distance * 1000;
        if (instance == gap.instance && !errors.empty()) moment.place = surface.points[gap.point];
    }
    return moment;
}

}  // namespace sinew
