#pragma once

#include "weights/bind/bone_distances.hpp"
#include "weights/tools/rows.hpp"

namespace sinew {

/// The weights of a place on the surface, before they are smoothed.
struct NearestJoints {
    Row row;            ///< By node. It is never empty.
    double radius = 0;  ///< The distance to the nearest bone, which is above zero.
};

/// Finds them. Any number of threads may ask at once.
class JointFinder {
public:
    /// Both must outlive it.
    JointFinder(const VoxelVolume& volume, const BodySkeleton& skeleton);

    [[nodiscard]] NearestJoints at(const Vec3& point, const Vec3& normal) const;

private:
    struct Candidate {
        const BodyBone* bone = nullptr;
        Vec3 nearest{0.0};  ///< On the bone.
        double distance = 0;
        double score = 0;  ///< The lowest wins.
    };

    [[nodiscard]] Candidate measure(Index joint, double geodesic, const Vec3& place,
                                    const Vec3& normal, double inset) const;

    const VoxelVolume& volume_;
    const BodySkeleton& skeleton_;
    BoneDistances distances_;
};

}  // namespace sinew
