#pragma once

#include "sinew/pose/pose.hpp"
#include "support/mmd_files.hpp"
#include "support/support.hpp"

namespace sinew::test {

class Mmd : public FileTest {
protected:
    Character play(const std::string& model, const MmdMotion& motion,
                   const ReadOptions& options = {}) {
        return load(std::array{put("model", model), put("dance.vmd", motion.vmd())}, report,
                    options);
    }

    /// A point of Sinew's space, in MMD's.
    static Vec3 in_mmd(const Vec3& point) { return Vec3(point.x, point.y, -point.z) / 0.08; }

    static Vec3 point_on(const Character& character, double frame, std::size_t point) {
        return in_mmd(posed_points(character, 0, frame / 30)[point]);
    }

    /// Where a point that is `offset` from a bone at rest goes.
    static Vec3 bone_on(const Character& character, double frame, std::string_view name,
                        const Vec3& offset = Vec3(0)) {
        const Pose pose = sample_pose(character, character.clips.back(), frame / 30);
        return in_mmd(transform_point(world_matrices(character, pose)[node_named(character, name)],
                                      offset * Vec3(0.08, 0.08, -0.08)));
    }

    /// The message of the loss with this id, or none.
    [[nodiscard]] std::string loss(std::string_view id) const {
        for (const Report::Entry& entry : report.entries()) {
            if (entry.id == id && entry.is_loss) return entry.message;
        }
        return {};
    }
};

}  // namespace sinew::test
