#pragma once

#include <vector>

#include "sinew/runtime/binding.hpp"

namespace sinew::runtime {

/// A shorter clip is a single pose, and does not loop.
inline constexpr float shortest_loop = 1e-3F;

/// An event, and where it is in a loop.
struct PhasedEvent {
    double phase = 0;
    const Event* event = nullptr;
};

/// Between a looping clip's time and a *phase* that it shares with other clips. The phase counts
/// the clip's *markers*, such as its footsteps, and runs evenly from each to the next.
class PhaseMap {
public:
    PhaseMap() = default;
    /// The markers are the events that `cycle` names, while they come in that order. With no
    /// names, the one marker is the clip's start.
    PhaseMap(const BoundClip& clip, std::span<const std::string_view> cycle);

    /// The phase of one loop. It is 0 if the clip has no markers.
    [[nodiscard]] double period() const {
        return times.empty() ? 0 : static_cast<double>(times.size() - 1);
    }

    /// Both go on through further loops. The period must not be 0.
    [[nodiscard]] double time_at(double phase) const;
    [[nodiscard]] double phase_at(double time) const;

    std::vector<double> times;  ///< Of each marker, and of the first again in the next loop.
    std::vector<PhasedEvent> markers;
    std::vector<PhasedEvent> other_events;

private:
    /// For a time from the first of `times` to the last.
    [[nodiscard]] double phase_in_loop(double time) const;
};

}  // namespace sinew::runtime
