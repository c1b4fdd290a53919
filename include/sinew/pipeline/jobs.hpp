#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sinew/check/diff.hpp"
#include "sinew/formats/files.hpp"
#include "sinew/pipeline/edits.hpp"
#include "sinew/pipeline/retargeting.hpp"
#include "sinew/pipeline/textures.hpp"
#include "sinew/pose/pose.hpp"
#include "sinew/weights/tools.hpp"

/// Whole jobs, as the commands run them. Each throws `Error`, and then has written nothing.
namespace sinew {

/// Reads the first input as the character, or builds it if that is a recipe, `*.sinew.json`. Each
/// later one adds its clips; or, with no new clip, its meshes; or, if it is a file of weights,
/// replaces those of the meshes that it is for. Joints are matched by name, and clips for another
/// humanoid are retargeted.
/// If some inputs state no space, as OBJ and BVH do, `input_up` and `input_scale` are for those
/// alone.
[[nodiscard]] Character load(std::span<const std::filesystem::path> inputs, Report& report,
                             const ReadOptions& options = {});

/// A prop, and the name or the humanoid role of the joint that it is to hang from.
struct Attachment {
    std::filesystem::path file;
    std::string joint;
};

/// What one level of detail is to come to.
struct LodTarget {
    double share = 1;  ///< Of the triangles: above 0, and at most 1.
    /// In place of `share`: how far, in metres, it may be from the full mesh in any pose.
    std::optional<double> tolerance;
    std::optional<unsigned> max_influences;  ///< At least 1.
};

struct ConvertOptions {
    ReadOptions read;
    WriteOptions write;
    std::vector<std::string>
        clips;  ///< To keep: names, numbers, or patterns with `*`. None keeps all.
    /// Cuts each point to this many influences, which must be at least 1.
    std::optional<unsigned> max_influences;

    /// Whether to read the output back and measure how far it is from the inputs.
    bool verify = true;
    double tolerance = 0.001;  ///< In metres.
    /// Writes nothing unless the conversion is verified. It needs `verify`.
    bool strict = false;
    LimitMethod limit_method = LimitMethod::fit;  ///< For `max_influences`.

    Edits edits;  ///< Made after `clips` are chosen.
    /// If not empty, a Makefile rule that lists every file read is written here with the output.
    std::filesystem::path depfile;
    RetargetOptions retarget;  ///< For the clips of the later inputs.
    /// Files whose meshes are added, whatever clips they have. For `convert_bytes`, these, the
    /// props and the map are among the inputs.
    std::vector<std::filesystem::path> parts;
    std::vector<Attachment> attachments;
    TextureOptions textures;
    /// Joins the meshes that share a material. A rigid one gets full weight on its node.
    bool join_meshes = false;
    /// After that, splits each mesh whose palette has more joints than this, which is at least 1.
    std::optional<unsigned> max_joints;
    std::vector<LodTarget> lod;  ///< From level 1. They replace any levels that the input has.
    /// Writes each lower level as a whole character beside the output, as `hero_LOD1.glb`.
    bool lod_files = false;
};

struct Verification {
    Diff diff;           ///< A quick one, from the inputs to the output.
    bool passed = true;  ///< As `Conversion::verified`.
    std::string cause;   ///< Of an error past the tolerance, or else the first reason.
};

/// What a `.sinew` came to.
struct Packing {
    std::size_t file_bytes = 0;
    std::size_t clip_bytes = 0;  ///< The part that its clips take.
    double error = 0;            ///< The largest of its clips' errors, in metres.
};

/// What a level of detail came to. Each mesh is measured against its own full mesh, as by
/// `DiffOptions::surface`.
struct LodResult {
    unsigned level = 0;
    std::size_t triangles = 0;
    std::size_t full_triangles = 0;
    double max_mm = 0;
    double rms_mm = 0;
    bool met = false;         ///< Whether it meets its target. If not, nothing is verified.
    bool is_sampled = false;  ///< The clips were too long to take every frame.
};

struct Conversion {
    std::vector<std::filesystem::path> files_read;
    std::vector<std::filesystem::path> files_written;
    std::optional<Verification> verification;  ///< None if there is nothing to measure.
    std::optional<Packing> packing;            ///< None for another format.
    /// Every point of the output is within the tolerance at all times, and nothing that shapes or
    /// moves the character was lost on the way.
    bool verified = false;
    std::vector<std::string> reasons;  ///< Why it is not.
    std::vector<MemoryFile> outputs;   ///< From `convert_bytes`, in place of `files_written`.
    std::vector<RetargetedClip> retargeted;
    std::vector<LodResult> levels;
};

/// Loads `inputs` and writes them in the format that the extension of `output` names. If that is
/// empty, it writes all the outputs of a recipe, and the result is the worst of theirs.
Conversion convert(std::span<const std::filesystem::path> inputs,
                   const std::filesystem::path& output, Report& report,
                   const ConvertOptions& options = {});

/// The same from memory to memory, as `read_bytes` and `write_bytes` work. `depfile` is ignored.
[[nodiscard]] Conversion convert_bytes(std::span<const MemoryFile> inputs,
                                       const std::string& output, Report& report,
                                       const ConvertOptions& options = {});

/// A moment as a person names it. With nothing set, it is the stored pose. A clip alone is its
/// start, and a time alone is in the first clip.
struct Moment {
    std::optional<std::string> clip;  ///< A name, or else a number from 0.
    std::optional<double> seconds;    ///< From the clip's start.
    std::optional<double> frame;      ///< In place of `seconds`: divided by the clip's rate.
    /// In place of all those, the pose in which the skins were bound. Only for `pose_at` and
    /// `write_pose`.
    bool bind_pose = false;
    /// In place of `seconds`: a frame of the source's own timeline. See `Clip::source_start`.
    std::optional<double> source_frame;

    [[nodiscard]] bool has_time() const { return seconds || frame || source_frame; }
};

/// A time outside the clip takes its nearer end, with a warning.
[[nodiscard]] Pose pose_at(const Character& character, const Moment& moment, Report& report);

/// To `.obj`, writes every mesh instance in world space. To `.json`, writes the local and world
/// matrix of each node and the skinning matrix of each joint.
void write_pose(const Character& character, const Pose& pose, const std::filesystem::path& output,
                Report& report);

/// The same, from files. A `.sinew` alone is sampled and skinned by the runtime, as in a game.
void write_pose(std::span<const std::filesystem::path> inputs, const Moment& moment,
                const std::filesystem::path& output, Report& report,
                const ReadOptions& options = {}, const SpaceRequest& space = {});

/// The node tree, meshes, skins, materials and clips, for a person to read.
[[nodiscard]] std::string describe(const Character& character);

/// The same as JSON, with the entries of `report`.
[[nodiscard]] std::string describe_json(const Character& character, const Report& report);

/// The outcome of `diff`, as text and as JSON.
[[nodiscard]] std::string describe(const Diff& found);
[[nodiscard]] std::string describe_json(const Diff& found);

/// A conversion's check and its size as one line each, and all of it as JSON.
[[nodiscard]] std::string describe(const Verification& verification);
[[nodiscard]] std::string describe(const Packing& packing);
[[nodiscard]] std::string describe(const RetargetedClip& clip);
[[nodiscard]] std::string describe(const LodResult& level);
[[nodiscard]] std::string describe_json(const Conversion& conversion);

/// `verified` with the worst error, or a line of `not verified` for each reason.
[[nodiscard]] std::string describe_verdict(const Conversion& conversion);

/// The parts of an error, under the key `error`.
[[nodiscard]] std::string describe_json(const Error& error);

/// `text` with control characters, bidirectional controls and non-characters spelled out, so that a
/// name cannot command a terminal or reorder a line.
[[nodiscard]] std::string printable(std::string_view text);

}  // namespace sinew
