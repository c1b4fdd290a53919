#pragma once

#include "check/diff_clips.hpp"
#include "check/diff_match.hpp"

namespace sinew {

/// One pose in which two characters are compared.
struct Trial {
    ClipPair clips;  ///< A side with no clip is in its stored pose.
    double seconds = 0;
    Index bent = no_index;  ///< A node of the first that is then bent, with its counterpart.
};

/// The frames of each pair of clips, at both its rates, and at most about `most` in all. With no
/// pair, the stored pose.
std::vector<Trial> list_frames(const Character& first, const Character& second,
                               std::span<const ClipPair> pairs, std::size_t most);

/// Puts both characters into a trial's pose.
class Stager {
public:
    /// `counterparts` is from `match_nodes`, and is needed only for bends.
    Stager(const Character& first, const Character& second, std::vector<Index> counterparts = {})
        : first_(first), second_(second), counterparts_(std::move(counterparts)) {}

    [[nodiscard]] std::pair<Stance, Stance> stage(const Trial& trial) const;
    [[nodiscard]] const std::vector<Index>& counterparts() const { return counterparts_; }

private:
    const Character& first_;
    const Character& second_;
    std::vector<Index> counterparts_;
};

}  // namespace sinew
