#include "runtime/play_state.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/blend_space.hpp"
#include "runtime/laps.hpp"
#include "sinew/runtime/math.hpp"

namespace sinew::runtime {
namespace {

/// Even a single pose lasts a moment, so that its events are passed.
double end_of(const BoundClip& clip) {
    return std::max(double{clip.duration()}, 1e-9);
}

}  // namespace

double bounded_step(double seconds) {
    return std::isnan(seconds) ? 0 : std::clamp(seconds, -longest_step, longest_step);
}

PlayState::PlayState(BoundClip clip, BlendSpace space, const PlayOptions& options, Float2 parameter)
    : clip_(std::move(clip)), space_(std::move(space)), loop_(options.loop), speed_(options.speed) {
    set_parameter(parameter);
    const BlendSpace::Data* data = BlendSpace::Data::of(space_);
    if (data != nullptr && data->cycle_length > 0) loop_ = true;
    const double end = data == nullptr ? end_of(clip_) : data->cycle_length > 0 ? 0 : 1;
    const double start = bounded_step(options.start.value_or(speed_ < 0 ? end : 0));
    (data != nullptr ? clock_.phase : clock_.seconds) = loop_ ? start : std::clamp(start, 0.0, end);
}

void PlayState::set_parameter(Float2 parameter) {
    weights_ = space_.weights(parameter);
}

template <class Action>
void PlayState::for_each_part(const Action& action) const {
    if (clip_) action(Part{&clip_, nullptr, 1});
    const BlendSpace::Data* data = BlendSpace::Data::of(space_);
    for (const auto& [point, weight] : weights_) {
        if (!(weight > 0)) continue;
        const PhaseMap& phases = data->phases[point];
        action(Part{&data->clips[point], phases.period() > 0 ? &phases : nullptr, weight});
    }
}

bool PlayState::loops(const BoundClip& clip) const {
    return loop_ && clip.duration() >= shortest_loop;
}

double PlayState::time_of(const Part& part, const Clock& clock) const {
    const double time = part.phases != nullptr ? part.phases->time_at(clock.phase) : clock.seconds;
    return loops(*part.clip) ? time : std::clamp<double>(time, 0, part.clip->duration());
}

double PlayState::time() const {
    if (const BlendSpace::Data* data = BlendSpace::Data::of(space_)) {
        const auto cycle = static_cast<double>(std::max<std::size_t>(data->cycle_length, 1));
        return loop_ ? lap_time(cycle, clock_.phase).seconds : clock_.phase;
    }
    return loop_ ? lap_time(clip_.duration(), clock_.seconds).seconds : clock_.seconds;
}

bool PlayState::finished() const {
    if (empty() || loop_) return false;
    return speed_ < 0 ? time() <= 0 : time() >= (space_ ? 1 : clip_.duration());
}

/// The blend's own time is the weighted mean of its clips' times, which is linear in the phase from
/// one marker to the next. This inverts it, so that the result does not depend on the steps taken.
double PlayState::phase_after(double seconds) const {
    double total = 0;
    for_each_part([&](const Part& part) { total += part.phases != nullptr ? part.weight : 0; });
    if (total == 0 || seconds == 0) return clock_.phase;
    const auto time_at = [&](double phase) {
        double sum = 0;
        for_each_part([&](const Part& part) {
            if (part.phases != nullptr) sum += part.weight * part.phases->time_at(phase);
        });
        return sum / total;
    };
    const double goal = time_at(clock_.phase) + seconds;
    double low = std::floor(clock_.phase);
    double high = low + 1;
    for (int power = 0; power < 50 && time_at(low) > goal; ++power) low -= std::ldexp(1, power);
    for (int power = 0; power < 50 && time_at(high) <= goal; ++power) high += std::ldexp(1, power);
    for (int halvings = 0; halvings < 64 && high - low > 1; ++halvings) {
        const double middle = std::floor((low + high) / 2);
        (time_at(middle) <= goal ? low : high) = middle;
    }
    const double span = time_at(high) - time_at(low);
    const double phase = span > 0 ? low + (goal - time_at(low)) / span : low;
    // Rounding must not take a short step the wrong way.
    return seconds > 0 ? std::max(phase, clock_.phase) : std::min(phase, clock_.phase);
}

PlayState::Clock PlayState::after(double seconds) const {
    const double step = bounded_step(seconds * speed_);
    Clock clock{clock_.seconds + step, phase_after(step)};
    if (loop_) return clock;
    if (clip_) clock.seconds = std::clamp<double>(clock.seconds, 0, end_of(clip_));
    clock.phase = std::clamp(clock.phase, 0.0, 1.0);
    return clock;
}

Motion PlayState::motion_until(const Clock& end, const Root& root) const {
    Motion sum;
    for_each_part([&](const Part& part) {
        const Motion own = part.clip->root_motion(root, time_of(part, clock_), time_of(part, end));
        sum = {sum.travel + own.travel * part.weight, sum.turn + own.turn * part.weight};
    });
    return sum;
}

void PlayState::add_events(const Clock& end, float weight,
                           std::vector<PassedEvents>& events) const {
    const auto phase_step = [&](const PhaseMap& phases) {
        return TimeStep{clock_.phase, end.phase, loop_ ? phases.period() : 0, !has_phase_moved_};
    };
    Part heaviest;
    float in_phase = 0;
    for_each_part([&](const Part& part) {
        if (part.phases == nullptr) {
            const double period = loops(*part.clip) ? part.clip->duration() : 0;
            events.emplace_back(part.clip->events(),
                                TimeStep{clock_.seconds, end.seconds, period, !has_seconds_moved_},
                                weight * part.weight);
            return;
        }
        events.emplace_back(part.phases->other_events, space_, phase_step(*part.phases),
                            weight * part.weight);
        in_phase += part.weight;
        if (part.weight > heaviest.weight) heaviest = part;
    });
    // All the clips pass a marker together, so one reports it for all.
    if (heaviest.phases != nullptr) {
        events.emplace_back(heaviest.phases->markers, space_, phase_step(*heaviest.phases),
                            weight * in_phase);
    }
}

void PlayState::move_to(const Clock& end) {
    has_seconds_moved_ |= end.seconds != clock_.seconds;
    has_phase_moved_ |= end.phase != clock_.phase;
    clock_ = end;
}

void PlayState::sample(double seconds, const Root& root, bool from_first_frames,
                       std::span<PoseBuffer, 3> scratch) const {
    const Clock clock = after(seconds);
    std::array<Layer, 3> layers;
    std::size_t count = 0;
    const Asset* character = nullptr;
    for_each_part([&](const Part& part) {
        double time = from_first_frames ? 0 : time_of(part, clock);
        // The end of the first loop is where a clip that plays backwards starts.
        if (time != part.clip->duration()) time = lap_time(part.clip->duration(), time).seconds;
        part.clip->sample(static_cast<float>(time), scratch[count]);
        part.clip->remove_root_motion(root, static_cast<float>(time), scratch[count]);
        layers[count] = {scratch[count], part.weight};
        ++count;
        character = part.clip->character();
    });
    if (count > 1) blend(*character, std::span(layers).first(count), scratch[0]);
}

}  // namespace sinew::runtime
