#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sinew/model/character.hpp"
#include "sinew/model/report.hpp"

/// Tools that change the weights of a valid character. Each leaves the weights of every point in
/// its scope finite, above zero and totalling one; a point that has none, and gains none, is
/// reported. Each throws `Error` with `ErrorCode::usage` at an unknown name or a setting out of
/// range, and then has changed nothing.
namespace sinew {

/// Which weights a tool may change. A name may be a path such as `root|hips`, may leave out its
/// namespace, and may have `*` for any letters.
struct WeightScope {
    std::vector<std::string> meshes;  ///< Names of meshes or of their nodes. None means all.
    /// The joints to work on. Others change only as they must to keep the total, and points
    /// beyond their reach stay as they are. None means all.
    std::vector<std::string> joints;
    /// Joints that keep their weights. Where no other joint can make up the total of one, they are
    /// scaled after all, with a warning.
    std::vector<std::string> locked;
};

/// Drops negative weights, and scales the rest to total one.
void normalize_weights(Character& character, const WeightScope& scope, Report& report);

/// Drops weights below `threshold`, a share from 0 to 1 of their point's total. A point keeps its
/// largest.
void prune_weights(Character& character, double threshold, const WeightScope& scope,
                   Report& report);

struct SmoothOptions {
    unsigned iterations = 3;
    double strength = 0.5;  ///< How far each iteration goes to the neighbours' mean, from 0 to 1.
};

/// Evens weights out along the surface: across seams, but never across a gap.
void smooth_weights(Character& character, const SmoothOptions& options, const WeightScope& scope,
                    Report& report);

/// If a node is called `to`, it takes over the weights of `from`. Otherwise `from` is renamed.
struct JointMapping {
    std::string from;
    std::string to;
};

void remap_joints(Character& character, std::span<const JointMapping> mappings,
                  const WeightScope& scope, Report& report);

/// How far the points in a tool's scope are from where they should be, over many poses.
struct SurfaceError {
    double max_mm = 0;
    double rms_mm = 0;
};

enum class LimitMethod {
    fit,      ///< Chooses joints and weights that land each point nearest to where it was.
    largest,  ///< Keeps the largest weights, scaled up.
};

struct LimitOptions {
    unsigned max_influences = 4;  ///< At least 1.
    LimitMethod method = LimitMethod::fit;
};

/// Both errors are over the character's clips or, if they move no joint, over bends of each joint.
struct FitResult {
    std::size_t points = 0;  ///< How many needed new weights.
    SurfaceError error;
    /// What the plain way gives: the largest weights, or the same weights skinned linearly.
    SurfaceError plain_error;
};

/// Cuts each point to a number of joints.
FitResult limit_weights(Character& character, const LimitOptions& options, const WeightScope& scope,
                        Report& report);

/// Turns dual-quaternion and blended skins into the linear ones that move most like them, with at
/// most `max_influences` joints on a point.
FitResult linearize_weights(Character& character, unsigned max_influences, const WeightScope& scope,
                            Report& report);

enum class TransferMethod {
    inpaint,  ///< Copies where the surfaces agree, and fills in the rest smoothly.
    nearest,  ///< Copies from the nearest point of the surface, however far.
};

struct TransferOptions {
    TransferMethod method = TransferMethod::inpaint;
    /// Surfaces agree within this many metres. The default follows the size of the target.
    std::optional<double> max_distance;
    double max_angle = 30;  ///< And within this many degrees between their normals.
    std::vector<std::string> source_meshes;  ///< As in `WeightScope`. None means all.
    /// The most joints on a point. The default is the source's most, and at least 4.
    std::optional<unsigned> max_influences;
};

struct TransferResult {
    std::size_t points = 0;
    std::size_t matched = 0;  ///< Those whose weights were copied; the others were filled in.
    /// How far the matched points drift, in motion, from their places over the source's surface.
    SurfaceError drift;
};

/// Gives `target` the weights of `source`, whose surface must lie in about the same place.
/// A target with no skeleton gains the source's, and its clips. Throws `Error` with
/// `ErrorCode::mismatch` if the source has no skin, or if nothing matches.
TransferResult transfer_weights(Character& target, const Character& source,
                                const TransferOptions& options, const WeightScope& scope,
                                Report& report);

/// The character's own left and right.
enum class MirrorSide { left, right };

struct MirrorOptions {
    /// The side to copy from. The default is the one with fewer unweighted points, or else the
    /// left.
    std::optional<MirrorSide> from;
    /// The axis across the plane of symmetry: 0 to 2 for X to Z. The default is to find it.
    std::optional<unsigned> axis;
};

struct MirrorResult {
    Vec3 normal{1, 0, 0};  ///< Of the plane, in world space, towards the character's left.
    double offset = 0;     ///< Its points have `dot(normal, point) == offset`, in metres.
    MirrorSide from = MirrorSide::left;
    std::size_t joint_pairs = 0;
    std::vector<std::string> unpaired_joints;  ///< Off the plane, and with no counterpart.
    std::size_t points = 0;                    ///< How many took weights from the other side.
    std::size_t unpaired_points = 0;  ///< With no surface opposite. They stay as they were.
};

/// Copies one side's weights to the other. Throws `Error` with `ErrorCode::mismatch` if the
/// character has no plane of symmetry.
MirrorResult mirror_weights(Character& character, const MirrorOptions& options,
                            const WeightScope& scope, Report& report);

}  // namespace sinew
