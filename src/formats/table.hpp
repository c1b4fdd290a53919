#pragma once

#include <filesystem>
#include <string_view>

#include "formats/input.hpp"
#include "formats/output.hpp"

namespace sinew {

/// What a format's files can say of the space that they are in.
enum class SpaceRule {
    fixed,        ///< There is one, and its writer converts to it.
    states_axes,  ///< Axes and unit, but not the origin of UVs.
    states_all,
    states_nothing,  ///< Sinew's own is assumed on reading.
};

/// Where a format's writer puts the images of textures.
enum class ImagePlace { none, inside, beside, either };

/// What a format can hold, and how its files behave. The defaults are those of a whole character
/// in one file.
struct Capabilities {
    SpaceRule space = SpaceRule::fixed;
    double metres_per_unit = 1;  ///< Unless another is asked for.
    FormatTraits traits;
    bool has_metadata = true;  ///< A copyright and custom properties.
    bool has_visibility_keys = has_metadata;
    bool has_dual_quaternions = true;
    bool names_clips = true;  ///< Otherwise its first clip takes the file's name.
    bool has_whole_percent_weights = false;
    bool is_packed = false;          ///< For the runtime, with keys reduced to the tolerance.
    bool is_weights_only = false;    ///< It holds no mesh, skeleton or clip.
    bool takes_weight_sets = false;  ///< Its writer needs no mesh.
    /// Further inputs of the same format are parts of one character, and an output has such parts.
    bool has_companions = false;
    bool is_companion = false;  ///< It goes with a file of another extension.
    /// Its writer puts changes back among the source's own bytes, which are not to be decoded.
    bool keeps_source_bytes = false;
    bool has_events = false;  ///< And loop flags.
    bool compresses = false;  ///< It heeds `WriteOptions::compress`.
    ImagePlace images = ImagePlace::none;
    bool has_webp = false;          ///< The programs that open it can decode that.
    bool has_levels = false;        ///< Of detail.
    bool needs_t_pose = false;      ///< Its writer calls `avatar::stand_in_t_pose`.
    bool has_one_clip = false;      ///< At most, though it names it.
    bool has_vrm_settings = false;  ///< They stay true in it, if only as a property.
};

/// One row for each file extension. What a format does not do is null.
struct Format {
    std::string_view name;
    std::string_view extension;
    bool (*recognises)(ByteView bytes);
    Character (*read)(Input& input);
    void (*write)(const Character& character, Output& output);
    Capabilities holds;
    /// Reads onto a known character: weights for its points, or a motion for its rig.
    Character (*read_onto)(Input& input, const Character& subject) = nullptr;
    /// Reports what its reader kept for its own writer, when a format with another such function
    /// is written.
    void (*report_record)(const Character& character, Report& report) = nullptr;
    /// Whether an output has any point or joint position to measure. Null means that it always has.
    bool (*has_positions)(const WriteOptions& options) = nullptr;
    /// Combines the maps that its writer would, so that the results can be encoded as asked.
    void (*pack_maps)(Character& character, Report& report) = nullptr;
};

std::span<const Format> all_formats();

/// The first row of the format that the character was read from, or null.
const Format* format_of(const Character& character);

/// Throws `Error` with `ErrorCode::usage` if the format cannot have external textures, as asked.
void require_place_for_images(const Format& format, const WriteOptions& options);

/// By content. Throws `Error`, saying what the content is if that can be told.
const Format& format_to_read(ByteView bytes);

/// By extension. Throws `Error` with `ErrorCode::usage`, listing the choices.
const Format& format_to_write(const std::filesystem::path& path);

/// The space to write in. Throws `Error` with `ErrorCode::usage` if the format cannot be in it.
EngineSpace space_for(const Format& format, const SpaceRequest& request);

/// Throws `Error` with `ErrorCode::usage` if the format ignores `WriteOptions::compress`.
void require_compression(const Format& format);

/// Whether files with this extension, in lower case, hold characters that can be read.
bool is_character_extension(std::string_view extension);

}  // namespace sinew
