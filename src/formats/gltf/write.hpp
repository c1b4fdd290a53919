#pragma once

#include <functional>

#include "formats/gltf/arrangement.hpp"
#include "formats/gltf/asset.hpp"
#include "formats/gltf/record.hpp"
#include "formats/output.hpp"

/// The writer's steps, in the order in which they run.
namespace sinew::gltf {

/// Stores an image in the buffer or beside the file, and returns the JSON that points at it.
using ImageStore = std::function<nlohmann::json(const Image&)>;

/// Materials keep their indices. Returns for each how many UV sets its textures need.
std::vector<std::size_t> write_materials(const Character& character, const Record& record,
                                         const ImageStore& store, Asset& asset, Report& report);

/// `mesh` has faces. `uv_sets_needed` is what `write_materials` returned.
Index write_mesh(const Mesh& mesh, const MeshRecord& record, const std::optional<Binding>& binding,
                 std::span<const std::size_t> uv_sets_needed, Asset& asset, Report& report);

/// A clip needs a channel, so an empty one holds a node still, and adds one if there is none.
void write_clips(const Character& character, Arrangement& arrangement, Asset& asset,
                 Report& report);

/// Adds to a finished asset, for a format that is built on glTF.
using Extender = std::function<void(Asset&, const Arrangement&, const ImageStore&)>;

/// All of the steps, for one binary file.
void write_extended(const Character& character, Output& output, const Extender& extend);

}  // namespace sinew::gltf
