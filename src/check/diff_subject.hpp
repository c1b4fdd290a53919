#pragma once

#include <span>
#include <vector>

#include "sinew/pose/pose.hpp"

namespace sinew {

/// A pose with its world matrices.
struct Stance {
    Pose pose;
    std::vector<Mat4> world;

    Stance(const Character& character, Pose from)
        : pose(std::move(from)), world(world_matrices(character, pose)) {}
};

/// One of two characters that are compared, as a list of *spots*: each point that a face uses, on
/// each instance.
class Subject {
public:
    struct Spot {
        Index instance = 0;
        Index point = 0;
    };
    /// A node, and its part of a spot's weight.
    using Share = std::pair<Index, double>;

    explicit Subject(const Character& character);

    [[nodiscard]] const Character& character() const { return character_; }
    [[nodiscard]] const std::vector<Spot>& spots() const { return spots_; }
    [[nodiscard]] const Mesh& mesh_of(Index spot) const;

    /// Where `chosen`, which ascend, are in the world.
    [[nodiscard]] std::vector<Vec3> positions(const Stance& stance,
                                              std::span<const Index> chosen) const;
    [[nodiscard]] std::vector<Vec3> positions(const Stance& stance) const {
        return positions(stance, all_);
    }

    /// With each skin as it was bound, and no morph.
    [[nodiscard]] std::vector<Vec3> bind_positions() const;

    /// Totalling one. A spot with no weight belongs to its instance's node.
    void shares(Index spot, std::vector<Share>& out) const;
    [[nodiscard]] Index main_node(Index spot) const;

    /// The spot's point in the space of one of the nodes that move it.
    [[nodiscard]] Vec3 in_node_space(Index spot, Index node) const;

private:
    const Character& character_;
    std::vector<Spot> spots_;
    std::vector<Index> all_;
    std::vector<Mat4> bind_spaces_;  ///< For each instance.
};

}  // namespace sinew
