#pragma once

#include "base/budget.hpp"
#include "edit/engine_space.hpp"
#include "pack/builder.hpp"
#include "pack/compress.hpp"

/// What follows the header from version 2: events, the humanoid table, springs and metadata.
namespace sinew::pack {

/// Comes before all else that is laid out. A character that needs no section stays at version 1,
/// which earlier runtimes open too. If `has_levels`, it returns their section, still empty.
runtime::Array<runtime::MeshLevels>* pack_sections(Builder& builder, const Character& character,
                                                   const EngineSpace& space, bool has_levels);

/// The one section of a compressed file, which holds nothing else.
void pack_compressed(Builder& builder, std::size_t plain_size, const CompressedStreams& streams);

/// For a character that has the asset's nodes, meshes, materials and clips.
void unpack_sections(const runtime::Asset& asset, Character& character, Budget& budget);

}  // namespace sinew::pack
