#include "runtime/phase_map.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/laps.hpp"

namespace sinew::runtime {
namespace {

/// Whole cycles, from the first event that starts one, round the loop and back to it.
std::vector<PhasedEvent> find_markers(std::span<const Event> events,
                                      std::span<const std::string_view> cycle) {
    const auto first = static_cast<std::size_t>(
        std::ranges::find(events, cycle[0], [](const Event& event) { return event.name.view(); }) -
        events.begin());
    std::vector<PhasedEvent> markers;
    for (std::size_t step = 0; step < events.size(); ++step) {
        const Event& event = events[(first + step) % events.size()];
        if (event.name.view() == cycle[markers.size() % cycle.size()])
            markers.push_back({static_cast<double>(markers.size()), &event});
    }
    markers.resize(markers.size() / cycle.size() * cycle.size());
    return markers;
}

}  // namespace

PhaseMap::PhaseMap(const BoundClip& clip, std::span<const std::string_view> cycle) {
    if (clip.duration() < shortest_loop) return;
    const std::span<const Event> events = clip.events();
    if (!cycle.empty()) markers = find_markers(events, cycle);
    if (!cycle.empty() && markers.empty()) return;

    const Event* first = markers.empty() ? events.data() : markers[0].event;
    const auto time_of = [&](const Event& event) {
        return event.time + (&event < first ? double{clip.duration()} : 0);
    };
    std::vector<bool> is_marker(events.size());
    for (const PhasedEvent& marker : markers) {
        times.push_back(time_of(*marker.event));
        is_marker[static_cast<std::size_t>(marker.event - events.data())] = true;
    }
    if (markers.empty()) times.push_back(0);
    times.push_back(times[0] + clip.duration());

    for (std::size_t index = 0; index < events.size(); ++index) {
        if (!is_marker[index])
            other_events.push_back({phase_in_loop(time_of(events[index])), &events[index]});
    }
    std::ranges::stable_sort(other_events, {}, &PhasedEvent::phase);
}

double PhaseMap::phase_in_loop(double time) const {
    const auto next = std::upper_bound(times.begin() + 1, times.end() - 1, time);
    const double span = *next - next[-1];
    return static_cast<double>(next - times.begin() - 1) +
           (span > 0 ? (time - next[-1]) / span : 0);
}

double PhaseMap::phase_at(double time) const {
    const auto [loops, within] = lap_time(times.back() - times[0], time - times[0]);
    return loops * period() + phase_in_loop(times[0] + within);
}

double PhaseMap::time_at(double phase) const {
    const double loops = std::floor(phase / period());
    const double within = std::clamp(phase - loops * period(), 0.0, period());
    const auto marker = std::min(static_cast<std::size_t>(within), times.size() - 2);
    return loops * (times.back() - times[0]) +
           std::lerp(times[marker], times[marker + 1], within - static_cast<double>(marker));
}

}  // namespace sinew::runtime
