#pragma once

#include <filesystem>

#include "sinew/check/check.hpp"
#include "sinew/pipeline/jobs.hpp"

/// Pictures and pages, drawn with no display or GPU, of valid characters. What cannot be shown goes
/// into `report`. Each throws `Error` and then writes nothing, and none replaces a file that a
/// character was read from.
namespace sinew {

enum class Show {
    shaded,
    skeleton,    ///< Bones over a faded mesh.
    weights,     ///< A colour for each joint, or a heat map of one.
    influences,  ///< How many joints move each point.
    checker,     ///< The first UV set, and its seams.
    normals,     ///< World-space normals as colours.
    wire,
};

/// Where a camera stands, in degrees: round from +Z towards +X, and up from the horizon.
struct ViewAngles {
    double yaw = 30;
    double pitch = 14;
};

struct PictureOptions {
    /// In pixels: from 1 to 4096 for a PNG, and to 2048 for a GIF.
    int width = 512;
    int height = 512;
    /// What a PNG shows. A GIF takes only the clip; with none, it shows the first clip that moves,
    /// or else a turntable.
    Moment moment;
    Show show = Show::shaded;
    std::string joint;  ///< If not empty, `Show::weights` is a heat map of this one.
    ViewAngles camera;
    bool bind_pose = false;    ///< In place of a moment.
    bool grid = false;         ///< A ground grid, its scale, and the axes.
    bool transparent = false;  ///< For a PNG.
    /// If above 0, a PNG shows this many moments of the clip, in rows, each of the size above.
    unsigned sheet = 0;
};

/// As the `.png` or `.gif` that `path` names.
void write_picture(const Character& character, const std::filesystem::path& path, Report& report,
                   const PictureOptions& options = {});

/// The same in memory. Only the extension of `name` matters.
[[nodiscard]] Bytes picture_bytes(const Character& character, const std::string& name,
                                  Report& report, const PictureOptions& options = {});

/// As `write_picture` for two characters, each in a picture of the size that `options` give, from
/// left to right. Both play the clip of that name or number, for as long as the right one's lasts.
void write_side_by_side(const Character& left, const Character& right,
                        const std::filesystem::path& path, Report& report,
                        const PictureOptions& options = {});

/// Does what `diff` does, and shows both characters where they are farthest apart, with the error
/// as a heat map: as a `.png`, or as an `.html` page that needs no other file.
Diff write_diff(const Character& first, const Character& second, const std::filesystem::path& path,
                Report& report, const DiffOptions& options = {});

/// An `.html` page that needs no other file, with a picture and a remedy for each finding.
void write_findings(const Character& character, std::span<const Finding> findings,
                    const std::filesystem::path& path, Report& report);

}  // namespace sinew
