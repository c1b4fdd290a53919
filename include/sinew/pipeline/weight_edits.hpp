#pragma once

#include <functional>
#include <variant>

#include "sinew/pipeline/jobs.hpp"
#include "sinew/weights/tools.hpp"

/// A weight tool as a whole job: from files to a file, with a measure of what it did.
namespace sinew {

using WeightToolResult = std::variant<std::monostate, FitResult, TransferResult, MirrorResult>;
/// Calls one of `sinew/weights/tools.hpp`, and returns its result if it has one.
using WeightTool = std::function<WeightToolResult(Character& character, Report& report)>;

/// What `edit_weights` did.
struct WeightEdit {
    WeightToolResult result;
    std::size_t points = 0;  ///< Of all skins.
    std::size_t points_changed = 0;
    /// How far the surface moved, as `diff` measures it. None if there was no skinned surface.
    std::optional<Diff> movement;
    std::vector<std::filesystem::path> files_written;
};

/// Loads `inputs`, runs `tool` and writes the result. Files of weights alone will do for a tool
/// that needs no surface. Throws `Error`, and then has written nothing.
WeightEdit edit_weights(std::span<const std::filesystem::path> inputs,
                        const std::filesystem::path& output, const WeightTool& tool, Report& report,
                        const ReadOptions& read = {}, const WriteOptions& write = {});

/// Writes the weights of the meshes named, as in `WeightScope`, in a format for weights alone.
/// Throws `Error`, and then has written nothing.
std::vector<std::filesystem::path> export_weights(Character character,
                                                  std::span<const std::string> meshes,
                                                  const std::filesystem::path& output,
                                                  Report& report, const WriteOptions& options = {});

/// Reads lines of `old = new`, two columns of CSV, or a JSON object. Throws `Error`.
[[nodiscard]] std::vector<JointMapping> read_joint_mappings(const std::filesystem::path& path,
                                                            const Limits& limits = {});

/// For a person to read, and as JSON with the entries of `report`.
[[nodiscard]] std::string describe(const WeightEdit& edit);
[[nodiscard]] std::string describe_json(const WeightEdit& edit, const Report& report);

}  // namespace sinew
