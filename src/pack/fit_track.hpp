#pragma once

#include "pack/allowance.hpp"
#include "pack/grid.hpp"

namespace sinew::pack {

/// One channel, as the file will hold it.
struct FittedTrack {
    const Channel* channel = nullptr;
    Value constant{0.0};  ///< If there are no keys.
    runtime::Track record{};
    std::vector<Key> keys;     ///< Among them is one at each end of each segment.
    std::vector<Index> spans;  ///< For each moment, the key that starts the span that it is in.

    /// As the runtime does.
    [[nodiscard]] Value play(const Timeline& timeline, const Check& check) const;
};

/// The widths and keys that stay within `allowance` in about the fewest bits. `hidden_error` is the
/// most metres that the runtime's interpolation may add between two checks.
FittedTrack fit_track(const Allowance& allowance, const Timeline& timeline, double hidden_error);

}  // namespace sinew::pack
