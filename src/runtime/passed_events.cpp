#include "runtime/passed_events.hpp"

#include <algorithm>
#include <tuple>

#include "runtime/laps.hpp"

namespace sinew::runtime {
namespace {

template <class Item, class Place>
std::pair<std::int64_t, std::int64_t> occurrences_in(std::span<const Item> events, Place place_of,
                                                     const TimeStep& step) {
    if (events.empty() || step.from == step.to) return {};
    // Where two loops meet, the events at the end of one are followed by those at the start of the
    // next, so it matters which of the two a place is counted in.
    const auto count_before = [&](double place, bool is_inclusive, bool is_in_earlier_loop) {
        LapTime at = step.period > 0 ? lap_time(step.period, place) : LapTime{0, place};
        if (step.period > 0 && at.seconds == 0 && is_in_earlier_loop)
            at = {at.laps - 1, step.period};
        const auto next = std::ranges::partition_point(events, [&](const Item& event) {
            return is_inclusive ? event.*place_of <= at.seconds : event.*place_of < at.seconds;
        });
        const auto count = static_cast<double>(events.size());
        return static_cast<std::int64_t>(std::clamp(at.laps * count, -0x1p61, 0x1p61)) +
               (next - events.begin());
    };
    if (step.to > step.from)
        return {count_before(step.from, !step.is_first, false), count_before(step.to, true, false)};
    const bool starts_at_zero = step.is_first && step.from == 0;
    return {count_before(step.from, step.is_first, !starts_at_zero),
            count_before(step.to, false, true)};
}

}  // namespace

PassedEvents::PassedEvents(std::span<const Event> events, const TimeStep& step, float weight)
    : timed_(events), weight_(weight) {
    std::tie(next_, end_) = occurrences_in(events, &Event::time, step);
}

PassedEvents::PassedEvents(std::span<const PhasedEvent> events, BlendSpace owner,
                           const TimeStep& step, float weight)
    : phased_(events), owner_(std::move(owner)), weight_(weight) {
    std::tie(next_, end_) = occurrences_in(events, &PhasedEvent::phase, step);
}

const Event* PassedEvents::take() {
    if (next_ == end_) return nullptr;
    const std::int64_t number = next_ < end_ ? next_++ : --next_;
    const auto count = static_cast<std::int64_t>(timed_.size() + phased_.size());
    const auto index = static_cast<std::size_t>((number % count + count) % count);
    return phased_.empty() ? &timed_[index] : phased_[index].event;
}

}  // namespace sinew::runtime
