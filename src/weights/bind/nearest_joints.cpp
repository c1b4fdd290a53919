#include "weights/bind/nearest_joints.hpp"

#include "model/math.hpp"

namespace sinew {
namespace {

constexpr std::size_t candidates_in_a_voxel = 5;
/// A point is measured from this share of the way to the medial axis. The side of a chest is then
/// nearer to the spine than to the arm.
constexpr double inset_share = 0.7;
/// A path from voxel to voxel can be this much longer than a straight one.
constexpr double grid_stretch = 1.1;
/// A joint's weight falls with this power of its distance.
constexpr double falloff = 12;
/// Two joints share a point only if the way between them along the skeleton is at most this many
/// times the way through the point. That keeps one leg off the other where they touch.
constexpr double longest_detour = 1.5;

}  // namespace

JointFinder::JointFinder(const VoxelVolume& volume, const BodySkeleton& skeleton)
    : volume_(volume),
      skeleton_(skeleton),
      distances_(volume, skeleton.bones(), candidates_in_a_voxel) {}

JointFinder::Candidate JointFinder::measure(Index joint, double geodesic, const Vec3& place,
                                            const Vec3& normal, double inset) const {
    const auto own = std::ranges::equal_range(skeleton_.bones(), joint, {}, &BodyBone::joint);
    const BodyBone& bone = *std::ranges::min_element(
        own, {}, [&](const BodyBone& one) { return one.distance_to(place); });
    const Vec3 nearest = bone.nearest_to(place);
    const double cell = volume_.cell_size();
    // The straight line is exact, so the grid's path counts only where it is clearly longer.
    double distance = std::max(glm::distance(place, nearest), geodesic / grid_stretch - cell);
    // A bone in front of the surface is another limb's.
    distance *= 1 + 2 * std::max(0.0, glm::dot(normal, unit_or(nearest - place, Vec3(0))));
    distance += inset / 2 + cell / 10;
    // The bone of a thick part reaches further.
    return {&bone, nearest, distance, distance / std::sqrt(volume_.depth_at(nearest) + cell)};
}

NearestJoints JointFinder::at(const Vec3& point, const Vec3& normal) const {
    const double inset = inset_share * volume_.ascend(point, -normal).distance;
    const Vec3 place = point - normal * inset;
    const std::vector<BodyBone>& bones = skeleton_.bones();
    std::vector<Candidate> candidates;
    if (const Index voxel = volume_.voxel_at(place); voxel != no_index) {
        for (const auto& [bone, geodesic] : distances_.at(voxel))
            candidates.push_back(measure(bones[bone].joint, geodesic, place, normal, inset));
    }
    // No path leads to a piece that floats, so it goes by straight lines.
    const bool floats = candidates.empty();
    for (std::size_t at = 0; floats && at < bones.size(); ++at) {
        if (at == 0 || bones[at].joint != bones[at - 1].joint)
            candidates.push_back(measure(bones[at].joint, 0, place, normal, inset));
    }

    const Candidate first = std::ranges::min(candidates, {}, &Candidate::score);
    NearestJoints found{{}, glm::distance(first.nearest, point) + volume_.cell_size() / 10};
    for (const Candidate& other : candidates) {
        const double weight = std::pow(first.score / other.score, falloff);
        const double through = 2 * found.radius + other.distance - first.distance;
        if (other.bone == first.bone ||
            (weight > 1e-4 && skeleton_.between(*first.bone, first.nearest, *other.bone,
                                                other.nearest) <= longest_detour * through))
            found.row.push_back({other.bone->joint, weight});
    }
    found.row = unit_row(found.row);
    return found;
}

}  // namespace sinew
