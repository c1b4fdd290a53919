#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sinew/model/character.hpp"
#include "sinew/model/error.hpp"
#include "sinew/model/limits.hpp"
#include "sinew/model/report.hpp"
#include "sinew/model/space.hpp"

namespace sinew {

/// What the position channels of a BVH's root mean, where it also has an OFFSET.
enum class BvhRoot {
    automatic,  ///< Told from the data.
    absolute,   ///< They replace the offset.
    relative,   ///< They are added to it.
};

struct ReadOptions {
    /// Files that an input names, such as textures, are read only from the input's own folder
    /// tree and from these.
    std::vector<std::filesystem::path> search_paths;
    Limits limits;
    /// The Blender that opens a .blend. If empty, it is the one that `SINEW_BLENDER` names, or
    /// else the newest on the path or in the usual install folders.
    std::filesystem::path blender;
    double blender_seconds = 600;  ///< After this long, Blender is stopped.
    /// For a file that is wrong or silent about its own space: which of its axes is up, and how
    /// many metres one of its units is.
    std::optional<Axis> input_up;
    std::optional<double> input_scale;
    /// The Windows code page, such as 932, of names that are not UTF-8. The default is the one that
    /// a Maya scene states, or else 1252 with a warning.
    std::optional<unsigned> code_page;
    BvhRoot bvh_root = BvhRoot::automatic;
    /// Extends each clip over the keys that lie outside the range that its file states for it.
    bool whole_take = false;
    /// For `read_bytes` and `convert_bytes`: the file that an input links to, by the name that the
    /// input has for it, or nothing. That name is untrusted, and several may be tried for one file.
    std::function<std::optional<Bytes>(const std::string& name)> resolver;
};

enum class MapFormat { png, tiff, jpeg };
enum class MapChannel { luminance, alpha };

/// The images of a `.weightMap`.
struct MapOptions {
    unsigned width = 1024;  ///< From 1 to 8192, as is the height.
    unsigned height = 1024;
    MapFormat format = MapFormat::png;
    MapChannel channel = MapChannel::luminance;  ///< JPEG has no alpha.
};

struct WriteOptions {
    /// Whose layouts a `.mesh` and its files take: 18 or 19, which are the same, or 20.
    unsigned book_chapter = 18;
    MapOptions maps;
    /// How far, in metres, compression may move the surface in a `.sinew`. The default is 0.1 mm,
    /// or less for a small model.
    std::optional<double> tolerance;
    /// A format that fixes its space throws `Error` at a contradiction.
    SpaceRequest space;
    /// Allows the output to be the file that the character was read from.
    bool in_place = false;
    /// Makes a glTF or a `.sinew` as small as `tolerance` allows, which then defaults to 1 mm, or
    /// less for a small model. Other formats ignore it.
    bool compress = false;
    /// Puts the images of a `.sinew` in files beside it, as `.gltf`, `.obj` and `.ma` always do.
    /// A format that always embeds them throws `Error`.
    bool external_textures = false;
};

/// Throws `Error` with `ErrorCode::too_large` if a valid character is past one of the limits on
/// counts and lengths. Readers call it.
void validate_limits(const Character& character, const Limits& limits);

/// Reads a file, whose format comes from its content, into Sinew's space. What is skipped goes
/// into `report`. Throws `Error`, naming the file and the place.
[[nodiscard]] Character read_character(const std::filesystem::path& path, Report& report,
                                       const ReadOptions& options = {});

/// Writes `character` in the format that the extension names, and returns the files written.
/// What the format cannot hold goes into `report`. The files appear all together or, when it
/// throws `Error`, not at all. None of `character.origin.files` is replaced, but `in_place`.
std::vector<std::filesystem::path> write_character(const Character& character,
                                                   const std::filesystem::path& path,
                                                   Report& report,
                                                   const WriteOptions& options = {});

/// A file in memory. Its name is in UTF-8.
struct MemoryFile {
    std::string name;
    Bytes bytes;
};

/// As `read_character`, with no use of the disk but for `search_paths`. Linked files come from
/// `options.resolver`. A `.blend` cannot be read so, since Blender needs a path.
[[nodiscard]] Character read_bytes(const MemoryFile& file, Report& report,
                                   const ReadOptions& options = {});

/// As `write_character`, but returns the files. The first is `name`, and any others go beside it.
[[nodiscard]] std::vector<MemoryFile> write_bytes(const Character& character,
                                                  const std::string& name, Report& report,
                                                  const WriteOptions& options = {});

/// For a program to call once, at its start. An interrupt or a request to terminate then waits
/// until files that are being written have been finished or cleared away.
void guard_files_against_interrupts();

/// Likewise. On Windows, the console then shows UTF-8, line ends are printed as they are, and
/// standard error waits to be flushed.
void use_utf8_console();

/// Replaces this process with the program of that name in its own folder. `arguments` are those of
/// `main`. Throws `Error` if it cannot, as on Windows.
[[noreturn]] void switch_to_program(const std::string& name, char** arguments);

}  // namespace sinew
