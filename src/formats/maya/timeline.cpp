#include "formats/maya/timeline.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "formats/maya/anim_curve.hpp"

namespace sinew::maya {
namespace {

struct Range {
    double start = std::numeric_limits<double>::max();
    double stop = std::numeric_limits<double>::lowest();

    [[nodiscard]] bool exists() const { return start <= stop; }
};

/// In seconds.
Range key_range(const Graph& graph) {
    Range range;
    for (const SceneNode& node : graph.nodes()) {
        if (!is_time_curve(node) || node.outputs.empty()) continue;
        graph.for_settings(node, {"ktv", "keyTimeValue"}, [&](Setting& setting) {
            for (; !setting.values.empty(); setting.values.word()) {
                const double seconds = setting.values.number() / graph.units(node).frames_a_second;
                range = {std::min(range.start, seconds), std::max(range.stop, seconds)};
            }
        });
    }
    return range;
}

const SceneNode* main_node(const Graph& graph, std::string_view name) {
    const auto found = std::ranges::find(graph.nodes(), name, &SceneNode::name);
    return found == graph.nodes().end() ? nullptr : &*found;
}

/// The number after a flag in the script that restores the time slider, which is not run.
std::optional<double> playback_option(const std::string& script, std::string_view flag) {
    const Source source({}, script);
    for (Words words(source, script); !words.empty() && !words.string_follows();) {
        if (words.word() == flag) return words.maybe_number();
    }
    return std::nullopt;
}

}  // namespace

Timeline read_timeline(const Graph& graph) {
    const double rate = graph.units().frames_a_second;
    const SceneNode* node = main_node(graph, "sceneConfigurationScriptNode");
    std::optional<Words> text =
        node == nullptr ? std::nullopt : graph.values(*node, {"b", "before"});
    const std::string script = text ? text->string() : "";
    const auto range_of = [&](std::string_view from, std::string_view to) {
        const std::optional<double> start = playback_option(script, from);
        const std::optional<double> stop = playback_option(script, to);
        return start && stop ? Range{*start / rate, *stop / rate} : Range{};
    };

    const Range keys = key_range(graph);
    const Range animation = range_of("-ast", "-aet");
    Range range = range_of("-min", "-max");
    if (!range.exists()) range = animation.exists() ? animation : keys;
    if (!range.exists()) return {0, 0, rate};
    if (keys.exists() && animation.exists()) {
        range = {std::min(range.start, std::max(keys.start, animation.start)),
                 std::max(range.stop, std::min(keys.stop, animation.stop))};
    }
    if (keys.start < range.start - 1 / rate || keys.stop > range.stop + 1 / rate) {
        graph.input().report().note(
            "keys-outside-take",
            "cut the clip to the scene's animation range, which the keys outlast");
    }
    return {range.start, range.stop, rate};
}

double read_current_time(const Graph& graph) {
    const SceneNode* time = main_node(graph, "time1");
    return (time == nullptr ? 0 : graph.number(*time, {"o", "outTime"}, 0)) /
           graph.units().frames_a_second;
}

bool is_z_up(const Graph& graph) {
    const SceneNode* top = main_node(graph, "top");
    if (top == nullptr || !top->is_shared) return false;
    const Vec3 angles = graph.vector(*top, {"r", "rotate"}, Vec3(0)) * graph.units().radians;
    const double height = graph.vector(*top, {"t", "translate"}, Vec3(0)).z;
    return height > 0 && std::abs(std::cos(angles.x) * std::cos(angles.y)) > 0.99;
}

}  // namespace sinew::maya
