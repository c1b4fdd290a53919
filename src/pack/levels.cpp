#include "pack/levels.hpp"

#include "edit/levels.hpp"
#include "pack/meshes.hpp"

namespace sinew::pack {

void pack_levels(Builder& builder, const Character& character, VertexOrder order,
                 runtime::Array<runtime::MeshLevels>& items) {
    const std::vector<std::vector<LevelOfDetail>> levels = levels_by_mesh(character);
    const std::vector<bool> is_lower = lower_meshes(character);
    auto own = builder.allocate(items, levels.size() - character.levels.size()).begin();
    std::uint32_t first_morph = 0;
    for (std::size_t full = 0; full < levels.size(); ++full) {
        if (is_lower[full]) continue;
        auto packed = builder.allocate(own++->levels, levels[full].size()).begin();
        for (const LevelOfDetail& level : levels[full]) {
            packed->error = static_cast<float>(level.error);
            packed->mesh.first_morph = first_morph;
            pack_mesh(builder, character.meshes[level.mesh], order, packed++->mesh);
        }
        first_morph += static_cast<std::uint32_t>(character.meshes[full].morphs.size());
    }
}

void unpack_levels(const runtime::Asset& asset, Character& character, Budget& budget) {
    const std::span all = runtime::find_section<runtime::MeshLevels>(asset);
    for (Index full = 0; full < all.size(); ++full) {
        for (const runtime::LevelOfDetail& level : all[full].levels) {
            character.levels.push_back(
                {full, static_cast<Index>(character.meshes.size()), level.error});
            character.meshes.push_back(unpack_stored_mesh(asset, level.mesh, budget));
        }
    }
}

}  // namespace sinew::pack
