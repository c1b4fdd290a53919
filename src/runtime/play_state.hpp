#pragma once

#include "runtime/passed_events.hpp"
#include "sinew/runtime/animator.hpp"
#include "sinew/runtime/pose_buffer.hpp"

namespace sinew::runtime {

/// The longest step of time. The clock would otherwise lose its precision for good.
inline constexpr double longest_step = 1e6;

/// `seconds` within that, or 0 if it is not a number.
double bounded_step(double seconds);

/// One clip or one blend space, and how far it has played. With neither, it is empty.
class PlayState {
public:
    /// These count on through every loop, so that each step starts exactly where the last ended.
    struct Clock {
        double seconds = 0;
        double phase = 0;  ///< For the clips of a blend space that are kept in phase.
    };

    /// The most that `add_events` adds: those of three clips, and their common markers.
    static constexpr std::size_t most_event_ranges = 4;

    PlayState() = default;
    /// One of `clip` and `space` is empty.
    PlayState(BoundClip clip, BlendSpace space, const PlayOptions& options, Float2 parameter);

    [[nodiscard]] bool empty() const { return !clip_ && !space_; }
    void set_parameter(Float2 parameter);
    void set_speed(float speed) { speed_ = speed; }

    [[nodiscard]] double time() const;
    [[nodiscard]] bool finished() const;

    /// Where the clock will stand after that much time.
    [[nodiscard]] Clock after(double seconds) const;
    // These are for the step from where it stands now.
    [[nodiscard]] Motion motion_until(const Clock& end, const Root& root) const;
    void add_events(const Clock& end, float weight, std::vector<PassedEvents>& events) const;
    void move_to(const Clock& end);

    /// The pose after that much time, with no root motion. With `from_first_frames` it is the
    /// pose of each clip's first frame. It is left in `scratch[0]`.
    void sample(double seconds, const Root& root, bool from_first_frames,
                std::span<PoseBuffer, 3> scratch) const;

private:
    /// A clip that has weight.
    struct Part {
        const BoundClip* clip = nullptr;
        const PhaseMap* phases = nullptr;  ///< Null if it goes by the seconds.
        float weight = 0;
    };

    template <class Action>
    void for_each_part(const Action& action) const;
    [[nodiscard]] bool loops(const BoundClip& clip) const;
    [[nodiscard]] double time_of(const Part& part, const Clock& clock) const;
    [[nodiscard]] double phase_after(double seconds) const;

    BoundClip clip_;
    BlendSpace space_;
    std::array<BlendSpace::Weight, 3> weights_{};
    bool loop_ = true;
    float speed_ = 1;
    Clock clock_;
    bool has_seconds_moved_ = false;
    bool has_phase_moved_ = false;
};

}  // namespace sinew::runtime
