#pragma once

#include "runtime/phase_map.hpp"
#include "sinew/runtime/blend_space.hpp"

namespace sinew::runtime {

/// A move along a clip's time or phase, which goes on through any number of loops.
struct TimeStep {
    double from = 0;
    double to = 0;
    double period = 0;      ///< Or 0, if it does not loop.
    bool is_first = false;  ///< Then an event at `from` counts, as one at `to` always does.
};

/// The events that one clip passed in one step. Every occurrence of an event, in any loop, has a
/// number, so a step of any length is only a range of those, and the next starts where it ended.
class PassedEvents {
public:
    PassedEvents(std::span<const Event> events, const TimeStep& step, float weight);
    /// The events are those of `owner`, which is kept.
    PassedEvents(std::span<const PhasedEvent> events, BlendSpace owner, const TimeStep& step,
                 float weight);

    [[nodiscard]] float weight() const { return weight_; }
    /// Null once there are no more.
    const Event* take();

private:
    std::span<const Event> timed_;
    std::span<const PhasedEvent> phased_;
    BlendSpace owner_;
    float weight_;
    /// Going backwards, `next_` is the larger, and one past the event.
    std::int64_t next_ = 0;
    std::int64_t end_ = 0;
};

}  // namespace sinew::runtime
