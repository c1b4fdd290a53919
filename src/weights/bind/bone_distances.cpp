#include "weights/bind/bone_distances.hpp"

#include <algorithm>
#include <queue>
#include <tuple>

namespace sinew {
namespace {

struct Arrival {
    float distance = 0;
    Index voxel = 0;
    Index bone = 0;

    auto operator<=>(const Arrival&) const = default;
};

/// The voxels that a bone passes through.
std::vector<Index> voxels_along(const BodyBone& bone, const VoxelVolume& volume) {
    const double cells = glm::distance(bone.head, bone.tail) / volume.cell_size();
    const int steps = 1 + static_cast<int>(std::min(1e3, 2 * cells));
    std::vector<Index> voxels;
    for (int step = 0; step <= steps; ++step)
        voxels.push_back(volume.voxel_at(glm::mix(bone.head, bone.tail, double(step) / steps)));
    std::erase(voxels, no_index);
    return voxels;
}

Index voxel_nearest_to(const BodyBone& bone, const VoxelVolume& volume) {
    Index nearest = 0;
    double least = std::numeric_limits<double>::infinity();
    for (Index voxel = 0; voxel < volume.size(); ++voxel) {
        const double distance = bone.distance_to(volume.centre(voxel));
        if (distance < least) std::tie(nearest, least) = std::pair(voxel, distance);
    }
    return nearest;
}

}  // namespace

BoneDistances::BoneDistances(const VoxelVolume& volume, std::span<const BodyBone> bones,
                             std::size_t most)
    : most_(most), entries_(volume.size() * most), counts_(volume.size()) {
    // Dijkstra's search from all bones at once. Each voxel keeps its best offers, in order, and an
    // arrival that is no longer among them is stale.
    std::priority_queue<Arrival, std::vector<Arrival>, std::greater<>> queue;
    const auto offer = [&](Index voxel, Index bone, double exact) {
        const auto distance = static_cast<float>(exact);
        const std::span<Entry> own = std::span(entries_).subspan(voxel * most, most);
        std::size_t count = counts_[voxel];
        if (count == most && own.back().distance <= distance) return;
        std::size_t place = 0;
        while (place < count && bones[own[place].bone].joint != bones[bone].joint) ++place;
        if (place < count && own[place].distance <= distance) return;
        if (place == count && count < most) ++counts_[voxel];
        for (place = std::min(place, most - 1); place > 0 && own[place - 1].distance > distance;
             --place)
            own[place] = own[place - 1];
        own[place] = {bone, distance};
        queue.push({distance, voxel, bone});
    };
    const auto start = [&](Index voxel, Index bone) {
        offer(voxel, bone, bones[bone].distance_to(volume.centre(voxel)));
    };
    std::vector<Index> outside;
    for (Index bone = 0; bone < bones.size(); ++bone) {
        const std::vector<Index> voxels = voxels_along(bones[bone], volume);
        for (const Index voxel : voxels) start(voxel, bone);
        if (voxels.empty()) outside.push_back(bone);
    }
    if (outside.size() == bones.size()) return;
    for (const Index bone : outside) start(voxel_nearest_to(bones[bone], volume), bone);
    while (!queue.empty()) {
        const Arrival arrival = queue.top();
        queue.pop();
        if (std::ranges::none_of(at(arrival.voxel), [&](const Entry& entry) {
                return entry.bone == arrival.bone && entry.distance == arrival.distance;
            }))
            continue;
        volume.for_each_neighbour(arrival.voxel, [&](Index voxel, double step) {
            offer(voxel, arrival.bone, arrival.distance + step);
        });
    }
}

}  // namespace sinew
