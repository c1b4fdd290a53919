#pragma once

#include <optional>

#include "pipeline/stage.hpp"

namespace sinew {

/// One clip of a character, or its stored pose, packed in memory and played by the runtime. A scene
/// that single precision cannot hold is played by the exact evaluator, with a note.
class Performance {
public:
    /// `clip` may be `no_index`. The character must outlive this, and this its scenes.
    /// Throws `Error` if there are too many triangles to draw.
    Performance(const Character& character, Index clip, Report& report);
    Performance(const Performance&) = delete;
    Performance& operator=(const Performance&) = delete;

    [[nodiscard]] Shot shot(double seconds, Normals normals) const;
    /// In a pose of one's own. `method` replaces that of every skin, if the runtime plays.
    [[nodiscard]] Shot shot(const Pose& pose, Normals normals,
                            std::optional<SkinningMethod> method = {}) const;
    [[nodiscard]] std::size_t element_count() const { return stage_->element_count(); }

private:
    /// Whether the runtime can play it.
    bool pack();
    [[nodiscard]] RuntimePose played_pose(double seconds) const;
    [[nodiscard]] Pose exact_pose(double seconds) const;
    [[nodiscard]] bool keeps_its_shape() const;

    const Character& source_;
    Index clip_;
    Bytes file_;
    const runtime::Asset* asset_ = nullptr;  ///< In `file_`. Null if the exact evaluator plays.
    Character unpacked_;
    std::optional<Stage> stage_;
};

}  // namespace sinew
