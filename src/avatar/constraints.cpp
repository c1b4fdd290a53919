#include "avatar/constraints.hpp"

#include <utility>

#include "animation/bake.hpp"
#include "animation/tracks.hpp"
#include "model/math.hpp"
#include "sinew/pose/pose.hpp"

namespace sinew::avatar {
namespace {

Vec3 read_axis(const Json& word) {
    const std::string_view text = word.text();
    if (text.empty() || text.back() < 'X' || text.back() > 'Z') word.fail_unknown();
    Vec3 axis(0);
    axis[text.back() - 'X'] = text.starts_with("Negative") ? -1 : 1;
    return axis;
}

/// Finds a node's local rotation or, after that, its world matrix.
struct Step {
    Index node = no_index;
    bool is_world = false;
};

/// Each step after those that it needs. A circle is reported, and broken where it is met.
std::vector<Step> order_steps(const std::vector<Node>& nodes,
                              const std::map<Index, Constraint>& constraints, Report& report) {
    const auto needs_of = [&](const Step& step) -> std::array<Step, 2> {
        const Step above{nodes[step.node].parent, true};
        if (step.is_world) return {above, Step{step.node}};
        const auto found = constraints.find(step.node);
        if (found == constraints.end()) return {};
        const bool aims = found->second.kind == Constraint::Kind::aim;
        return {aims ? above : Step(), Step{found->second.source, aims}};
    };
    enum class State : std::uint8_t { unmet, open, done };
    std::vector<std::array<State, 2>> states(nodes.size());
    const auto state_of = [&](const Step& step) -> State& {
        return states[step.node][step.is_world ? 1 : 0];
    };
    std::vector<Step> order;
    std::vector<Step> stack;
    for (const auto& entry : constraints) stack.push_back({entry.first});
    while (!stack.empty()) {
        const Step step = stack.back();
        if (state_of(step) != State::unmet) {
            if (std::exchange(state_of(step), State::done) == State::open) order.push_back(step);
            stack.pop_back();
            continue;
        }
        state_of(step) = State::open;
        for (const Step& need : needs_of(step)) {
            if (need.node == no_index) continue;
            if (state_of(need) == State::unmet) stack.push_back(need);
            if (state_of(need) == State::open)
                report.lose("constraint-cycle", "VRM constraints depend on each other in a circle");
        }
    }
    return order;
}

/// At full weight. `above` is the world matrix of the node's parent.
Quat constrained_rotation(const std::vector<Node>& nodes, Index node, const Constraint& constraint,
                          const Pose& pose, const Mat4& above, std::span<const Mat4> world) {
    const Quat& rest = nodes[node].local.rotation;
    const Quat& source = pose.locals[constraint.source].rotation;
    const Quat undo_source_rest = glm::conjugate(nodes[constraint.source].local.rotation);
    if (constraint.kind == Constraint::Kind::rotation) return rest * undo_source_rest * source;
    if (constraint.kind == Constraint::Kind::roll) {
        const Quat change = glm::conjugate(rest) * source * undo_source_rest * rest;
        return rest * glm::angleAxis(twist_angle(change, constraint.axis), constraint.axis);
    }
    const Vec3 to_source =
        Vec3(world[constraint.source][3]) - transform_point(above, pose.locals[node].translation);
    return rotation_between(rest * constraint.axis,
                            glm::conjugate(nearest_rotation(Mat3(above))) * to_source) *
           rest;
}

void bake_clip(const Character& character, const std::map<Index, Constraint>& constraints,
               std::span<const Step> steps, Clip& clip, Budget& budget) {
    const std::vector<Node>& nodes = character.nodes;
    const std::vector<double> times = posing_times(clip);
    budget.spend(times.size(), nodes.size() + 40 * constraints.size(), "baked constraints");
    std::map<Index, Keys<Quat>> baked;
    std::vector<Mat4> world(nodes.size(), Mat4(1.0));
    for (const double seconds : times) {
        Pose pose = sample_pose(character, clip, seconds);
        for (const auto& [node, is_world] : steps) {
            const Mat4 above =
                nodes[node].parent == no_index ? Mat4(1.0) : world[nodes[node].parent];
            Transform& local = pose.locals[node];
            if (is_world) {
                world[node] = above * local.matrix();
            } else if (const auto found = constraints.find(node); found != constraints.end()) {
                const Quat full =
                    constrained_rotation(nodes, node, found->second, pose, above, world);
                local.rotation = glm::normalize(
                    glm::slerp(nodes[node].local.rotation, full, found->second.weight));
                append_key(baked[node], seconds, local.rotation);
            }
        }
    }
    for (auto& [node, keys] : baked) {
        finish_keys(keys);
        track_for(clip, node).rotation = std::move(keys);
    }
}

}  // namespace

std::map<Index, Constraint> find_constraints(const Settings& settings) {
    std::map<Index, Constraint> constraints;
    for (const Json& entry : settings.root()["nodes"].items()) {
        const Json kinds = entry.extension(constraint_extension)["constraint"];
        Constraint constraint;
        Json source = kinds["rotation"];
        if (kinds["roll"]) {
            source = kinds["roll"];
            constraint = {.kind = Constraint::Kind::roll, .axis = read_axis(source["rollAxis"])};
        } else if (kinds["aim"]) {
            source = kinds["aim"];
            constraint = {.kind = Constraint::Kind::aim, .axis = read_axis(source["aimAxis"])};
        }
        constraint.axis = nearest_axis(settings.space() * constraint.axis);
        constraint.source = settings.node(source["source"]);
        constraint.weight = std::clamp(source["weight"].number(1), 0.0, 1.0);
        const Index node = settings.node(entry["node"]);
        if (node != no_index && constraint.source != no_index) constraints[node] = constraint;
    }
    return constraints;
}

std::string axis_word(const Constraint& constraint) {
    const int axis = main_axis(constraint.axis);
    const char* sign = constraint.axis[axis] < 0 ? "Negative" : "Positive";
    return std::string(constraint.kind == Constraint::Kind::aim ? sign : "") + "XYZ"[axis];
}

void bake_constraints(Character& character, std::size_t first, Budget& budget, Report& report) {
    if (!has_settings(character) || first >= character.clips.size()) return;
    const std::map<Index, Constraint> constraints = find_constraints(Settings(character));
    if (constraints.empty()) return;
    const std::vector<Step> steps = order_steps(character.nodes, constraints, report);
    for (Clip& clip : std::span(character.clips).subspan(first))
        bake_clip(character, constraints, steps, clip, budget);
    report.note("constraints-baked", "baked VRM constraints into the clips", constraints.size());
}

}  // namespace sinew::avatar
