#pragma once

#include "weights/bind/bones.hpp"

namespace sinew {

/// For each voxel, the joints whose bones are nearest to it by paths that stay inside the volume
/// (Dionne and de Lasa, "Geodesic Voxel Binding for Production Character Meshes", 2013).
class BoneDistances {
public:
    struct Entry {
        Index bone = no_index;
        float distance = 0;
    };

    /// It keeps the nearest bone of each of `most` joints. A bone that is outside the volume is
    /// joined to the nearest voxel, unless all are, as they are under a hat.
    BoneDistances(const VoxelVolume& volume, std::span<const BodyBone> bones, std::size_t most);

    /// The nearest first. There are none in a piece of the volume that no bone reaches.
    [[nodiscard]] std::span<const Entry> at(Index voxel) const {
        return std::span(entries_).subspan(voxel * most_, counts_[voxel]);
    }

private:
    std::size_t most_;
    std::vector<Entry> entries_;
    std::vector<std::uint8_t> counts_;
};

}  // namespace sinew
