#include "sinew/runtime/animator.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/animator_layer.hpp"
#include "runtime/blend_space.hpp"
#include "runtime/layers.hpp"

namespace sinew::runtime {

struct Animator::State {
    State(const Asset& character, const Root& root)
        : context(character, root),
          stored(character),
          pose(character),
          model(character.parents.size()) {}

    void reserve_events() {
        events.reserve(layers.size() * FadeStack::capacity * PlayState::most_event_ranges);
        event_ends.resize(layers.size(), events.size());
    }

    [[nodiscard]] const PoseHistory& below(std::size_t layer) const {
        return layer == 0 ? stored : layers[layer - 1].result();
    }

    bool play(std::uint32_t layer, const BoundClip& clip, const BlendSpace& space,
              const PlayOptions& options) {
        if (layer >= layers.size()) return false;
        layers[layer].play(clip, space, options, context);
        has_cut |= !(options.fade_seconds > 0);
        return true;
    }

    AnimatorContext context;
    PoseHistory stored;
    std::vector<AnimatorLayer> layers;
    float last_step = 0;   ///< Between the poses of each history, or 0 if they give no velocity.
    bool has_cut = false;  ///< Since the last step.

    std::vector<PassedEvents> events;
    std::vector<std::size_t> event_ends;  ///< For each layer.
    std::size_t next_events = 0;
    Motion motion;
    PoseBuffer pose;
    std::vector<Matrix> model;
};

Animator::Animator(const Asset& character, const Root& root)
    : state_(std::make_unique<State>(character, root)) {
    add_layer();
    update_model();
}

Animator::Animator(const Animator& other) : state_(std::make_unique<State>(*other.state_)) {
    state_->reserve_events();
}

Animator::Animator(Animator&& other) noexcept = default;
Animator::~Animator() = default;

Animator& Animator::operator=(Animator other) noexcept {
    std::swap(state_, other.state_);
    return *this;
}

std::uint32_t Animator::add_layer(const LayerOptions& options) {
    State& state = *state_;
    const Asset& character = *state.context.character;
    const ConstPose reference =
        options.reference.locals.empty() ? ConstPose(state.pose) : options.reference;
    if (!covers(character, Layer{reference, 1, options.node_mask, options.morph_mask}))
        return no_index;
    state.layers.emplace_back(character, options, PoseHistory(state.below(state.layers.size())));
    state.reserve_events();
    return static_cast<std::uint32_t>(state.layers.size() - 1);
}

bool Animator::play(std::uint32_t layer, const BoundClip& clip, const PlayOptions& options) {
    return clip.character() == state_->context.character && state_->play(layer, clip, {}, options);
}

bool Animator::play(std::uint32_t layer, const BlendSpace& space, const PlayOptions& options) {
    return space &&
           BlendSpace::Data::of(space)->clips[0].character() == state_->context.character &&
           state_->play(layer, {}, space, options);
}

bool Animator::stop(std::uint32_t layer, float fade_seconds, Transition transition) {
    return state_->play(layer, {}, {}, {fade_seconds, transition});
}

bool Animator::set_weight(std::uint32_t layer, float weight) {
    if (layer >= state_->layers.size()) return false;
    state_->layers[layer].set_weight(weight);
    return true;
}

bool Animator::set_parameter(std::uint32_t layer, Float2 parameter) {
    if (layer >= state_->layers.size()) return false;
    state_->layers[layer].set_parameter(parameter);
    return true;
}

bool Animator::set_speed(std::uint32_t layer, float speed) {
    if (layer >= state_->layers.size()) return false;
    state_->layers[layer].newest().set_speed(speed);
    return true;
}

void Animator::advance(float seconds) {
    State& state = *state_;
    seconds = std::isfinite(seconds) ? static_cast<float>(bounded_step(seconds)) : 0;
    for (std::size_t layer = 0; layer < state.layers.size(); ++layer)
        state.layers[layer].start_transition(state.below(layer), state.last_step, state.context);

    state.motion = {};
    state.events.clear();
    state.next_events = 0;
    for (std::size_t layer = 0; layer < state.layers.size(); ++layer) {
        state.layers[layer].advance(seconds, state.below(layer).latest, state.motion, state.context,
                                    state.events);
        state.event_ends[layer] = state.events.size();
    }
    if (std::abs(seconds) >= shortest_velocity_step) state.last_step = seconds;
    if (std::exchange(state.has_cut, false)) state.last_step = 0;
    state.pose = state.layers.back().result().latest;
    update_model();
}

double Animator::time(std::uint32_t layer) const {
    return layer < state_->layers.size() ? state_->layers[layer].newest().time() : 0;
}

bool Animator::finished(std::uint32_t layer) const {
    return layer < state_->layers.size() && state_->layers[layer].newest().finished();
}

std::optional<PlayedEvent> Animator::next_event() {
    State& state = *state_;
    for (; state.next_events < state.events.size(); ++state.next_events) {
        PassedEvents& passed = state.events[state.next_events];
        if (const Event* event = passed.take()) {
            const auto layer = std::ranges::upper_bound(state.event_ends, state.next_events) -
                               state.event_ends.begin();
            return PlayedEvent{event, static_cast<std::uint32_t>(layer), passed.weight()};
        }
    }
    return {};
}

const Motion& Animator::motion() const {
    return state_->motion;
}

Pose Animator::pose() {
    return state_->pose;
}

ConstPose Animator::pose() const {
    return state_->pose;
}

std::span<Matrix> Animator::model() {
    return state_->model;
}

std::span<const Matrix> Animator::model() const {
    return state_->model;
}

void Animator::update_model() {
    local_to_model(*state_->context.character, state_->pose.locals, state_->model);
}

}  // namespace sinew::runtime
