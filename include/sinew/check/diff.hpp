#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sinew/model/character.hpp"
#include "sinew/model/report.hpp"

namespace sinew {

struct DiffOptions {
    double tolerance = 0.001;  ///< In metres.
    /// Compares only what shapes or moves the character, and skips the points that a bound shows
    /// cannot be the worst. `rms_mm` then comes from a few poses.
    bool quick = false;
    /// If not empty, only these are compared. `*` stands for any letters. A mesh goes by its own
    /// name or its node's, and a clip by its name or its number from 0.
    std::vector<std::string> meshes;
    std::vector<std::string> clips;
    const Report* report = nullptr;  ///< If given, it is told the progress, and can cancel.
    /// Measures from the points of each to the faces of the other, so that points need not
    /// correspond: on the clips' frames, in test bends and with each morph. `rms_mm` is by area,
    /// over a few of the frames. Nothing else is compared but the lists of clips.
    bool surface = false;
};

/// One way in which two characters differ.
struct Difference {
    /// `scale`, `axes`, `handedness`, `points`, `weights`, `bind`, `motion`, `joints`, `faces`,
    /// `morphs`, `visibility`, `uvs`, `colors`, `materials`, `normals` or `clips`.
    std::string kind;
    std::string message;
};

struct Diff {
    /// Where the two are farthest apart, in the first character's terms.
    struct Worst {
        std::string mesh;
        Index point = 0;
        std::string joint;                ///< The one with most weight there, or the mesh's node.
        std::optional<std::string> clip;  ///< None in the stored pose, or in a test bend of it.
        double seconds = 0;
        std::optional<std::string> bent_joint;
        std::optional<std::string> morph;  ///< One that `DiffOptions::surface` tried by itself.
    };

    double max_mm = 0;
    double rms_mm = 0;
    Worst worst;
    std::size_t points = 0;  ///< How many of the first character's were compared.
    std::size_t poses = 0;
    std::vector<Difference> differences;
    std::vector<std::string> not_compared;  ///< Each thing passed over, and why.
    bool is_sampled = false;                ///< The clips were too long to take every pose.

    /// A distance past the tolerance always brings a difference with it.
    [[nodiscard]] bool is_same() const { return differences.empty(); }
};

/// Poses two valid characters on every frame and key of the clips that they share, and between
/// those, and compares their surfaces in world space. Points may be split, welded or reordered,
/// joints renamed, and frame rates different. If no shared clip moves, each joint is bent in turn.
/// If either has no mesh, joints are compared by name. Throws `Error` with `ErrorCode::mismatch` if
/// there is nothing to compare.
[[nodiscard]] Diff diff(const Character& first, const Character& second,
                        const DiffOptions& options = {});

}  // namespace sinew
