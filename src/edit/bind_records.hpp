#pragma once

#include "sinew/model/character.hpp"
#include "sinew/model/report.hpp"

namespace sinew {

/// Only an inverse bind says where a joint stood in the bind pose. One with no weight is therefore
/// worth a spare place in a palette, if it is above a weighted one and is stored in another pose.
class BindRecords {
public:
    /// For the skins whose palettes have more than `most_joints`.
    BindRecords(const Character& character, std::size_t most_joints);

    /// Adds such joints of `whole` to one of its pieces, as far as there is room.
    void fill(const Skin& whole, Mesh& piece);

    /// Warns of those that found no room.
    void report_lost(const Character& character, Report& report) const;

private:
    std::size_t most_joints_;
    std::vector<bool> is_wanted_;  ///< For each node.
};

}  // namespace sinew
