#include "animator.hpp"

#include "handles.hpp"
#include "sinew/runtime/ik.hpp"

namespace sinew::c {

/// A clip or a blend space, with the assets that it reads.
template <class Source>
struct Playable {
    std::vector<std::shared_ptr<const sinew_asset>> assets;
    Source source;
};

}  // namespace sinew::c

struct sinew_bound_clip : sinew::c::Playable<sinew::runtime::BoundClip> {};
struct sinew_blend_space : sinew::c::Playable<sinew::runtime::BlendSpace> {};

namespace sinew::c {
namespace {

/// The runtime's animator, which the result keeps alive.
std::shared_ptr<runtime::Animator> animator_with(const sinew_animator* handle,
                                                 std::uint32_t layer) {
    const std::shared_ptr owner = object_of(handle);
    require(layer < owner->layer_count, "the animator has no such layer",
            "Use layer 0, or one from `sinew_animator_add_layer`.");
    return {owner, &owner->animator};
}

runtime::Transition transition_of(std::uint32_t value) {
    return enum_of(value, runtime::Transition::inertialized);
}

template <class Source>
void play_on(const sinew_animator* handle, std::uint32_t layer, const Playable<Source>& playable,
             const sinew_play_options* stated) {
    const sinew_play_options given = options_of(stated);
    runtime::PlayOptions options{given.fade_seconds, transition_of(given.transition),
                                 given.no_loop == 0};
    if (given.speed != 0) options.speed = given.speed;
    if (given.start != 0) options.start = given.start;
    const std::shared_ptr owner = object_of(handle);
    require(playable.assets[0] == owner->assets[0], "the clip is bound to another character",
            "Bind it to the animator's.");
    for (const auto& asset : playable.assets) {
        if (std::ranges::count(owner->assets, asset) == 0) owner->assets.push_back(asset);
    }
    animator_with(handle, layer)->play(layer, playable.source, options);
}

runtime::Float3 point_of(const float* point) {
    require(point != nullptr, "the target is null");
    return {point[0], point[1], point[2]};
}

constexpr const char* unsolved = "a node is not there or out of order, or a point is not finite";

}  // namespace
}  // namespace sinew::c

using namespace sinew;
using namespace sinew::c;

sinew_status sinew_bind(const sinew_asset* character, const sinew_asset* library, uint32_t clip,
                        sinew_bound_clip** bound) {
    return returning(bound, [&] {
        const auto kept = std::make_shared<sinew_bound_clip>();
        kept->assets = {object_of(character), object_of(library)};
        const runtime::Asset& source = *kept->assets[1]->packed;
        require(clip < source.clips.size(), "the library has no such clip",
                "Its info lists its clips.");
        const runtime::Binding binding(*kept->assets[0]->packed, source);
        if (binding.status() != runtime::BindStatus::ok) {
            const std::uint32_t node = binding.differing_node();
            throw Error(
                ErrorCode::mismatch, describe(binding.status()),
                "`sinew_options` has these settings too.",
                node == runtime::no_index
                    ? Place()
                    : Place::at_item("node " + std::string(source.node_names[node].view())));
        }
        kept->source = binding.bind(source.clips[clip]);
        return make_handle(kept);
    });
}

void sinew_bound_clip_destroy(sinew_bound_clip* clip) {
    destroy_handle(clip);
}

sinew_status sinew_blend_space_create(const sinew_blend_point* points, size_t count,
                                      sinew_blend_space** space) {
    return returning(space, [&] {
        const auto kept = std::make_shared<sinew_blend_space>();
        std::vector<runtime::BlendSpace::Point> all;
        for (const auto& [handle, position] : span_of(points, count)) {
            const std::shared_ptr clip = object_of(handle);
            std::ranges::copy(clip->assets, std::back_inserter(kept->assets));
            all.push_back({clip->source, {position[0], position[1]}});
        }
        kept->source = runtime::BlendSpace(all);
        require(static_cast<bool>(kept->source), "the points make no blend space",
                "Give 1 to 128 clips of one character, at different and finite positions.");
        return make_handle(kept);
    });
}

void sinew_blend_space_destroy(sinew_blend_space* space) {
    destroy_handle(space);
}

sinew_status sinew_animator_create(const sinew_asset* character,
                                   const sinew_animator_options* options,
                                   sinew_animator** animator) {
    return returning(animator, [&] {
        const sinew_animator_options given = options_of(options);
        const std::shared_ptr asset = object_of(character);
        require(given.has_root == 0 || given.root_node < asset->info.node_count,
                "the root is no node");
        const runtime::Root root{given.has_root == 0 ? runtime::no_index : given.root_node,
                                 given.no_root_turn == 0};
        return make_handle(std::make_shared<sinew_animator>(
            sinew_animator{{asset}, runtime::Animator(*asset->packed, root)}));
    });
}

sinew_status sinew_animator_add_layer(sinew_animator* animator, const sinew_layer_options* options,
                                      uint32_t* layer) {
    return returning(layer, [&] {
        const sinew_layer_options given = options_of(options);
        const std::shared_ptr owner = object_of(animator);
        const std::uint32_t added =
            owner->animator.add_layer({enum_of(given.mode, runtime::LayerMode::model_space),
                                       span_of(given.node_mask, given.node_mask_count),
                                       span_of(given.morph_mask, given.morph_mask_count)});
        require(added != runtime::no_index, "a mask is too short",
                "Give an entry for each node or morph.");
        owner->layer_count = added + 1;
        return added;
    });
}

sinew_status sinew_animator_play(sinew_animator* animator, uint32_t layer,
                                 const sinew_bound_clip* clip, const sinew_play_options* options) {
    return guarded([&] { play_on(animator, layer, *object_of(clip), options); });
}

sinew_status sinew_animator_play_blend_space(sinew_animator* animator, uint32_t layer,
                                             const sinew_blend_space* space,
                                             const sinew_play_options* options) {
    return guarded([&] { play_on(animator, layer, *object_of(space), options); });
}

sinew_status sinew_animator_stop(sinew_animator* animator, uint32_t layer, float fade_seconds,
                                 uint32_t transition) {
    return guarded([&] {
        animator_with(animator, layer)->stop(layer, fade_seconds, transition_of(transition));
    });
}

sinew_status sinew_animator_set_weight(sinew_animator* animator, uint32_t layer, float weight) {
    return guarded([&] { animator_with(animator, layer)->set_weight(layer, weight); });
}

sinew_status sinew_animator_set_parameter(sinew_animator* animator, uint32_t layer, float x,
                                          float y) {
    return guarded([&] { animator_with(animator, layer)->set_parameter(layer, {x, y}); });
}

sinew_status sinew_animator_set_speed(sinew_animator* animator, uint32_t layer, float speed) {
    return guarded([&] { animator_with(animator, layer)->set_speed(layer, speed); });
}

sinew_status sinew_animator_advance(sinew_animator* animator, float seconds) {
    return guarded([&] { object_of(animator)->animator.advance(seconds); });
}

sinew_status sinew_animator_time(const sinew_animator* animator, uint32_t layer, double* time) {
    return returning(time, [&] { return animator_with(animator, layer)->time(layer); });
}

sinew_status sinew_animator_finished(const sinew_animator* animator, uint32_t layer,
                                     uint32_t* finished) {
    return returning(finished, [&] { return animator_with(animator, layer)->finished(layer); });
}

sinew_status sinew_animator_next_event(sinew_animator* animator, sinew_played_event* event) {
    return returning(event, [&]() -> sinew_played_event {
        const std::shared_ptr owner = object_of(animator);
        const std::optional<runtime::PlayedEvent> played = owner->animator.next_event();
        if (!played) return {};
        const auto library = std::ranges::find_if(owner->assets, [&](const auto& asset) {
            return asset->events.contains(played->event);
        });
        return {(*library)->events.at(played->event), played->layer, played->weight};
    });
}

sinew_status sinew_animator_pose(sinew_animator* animator, const sinew_pose** pose) {
    return returning(pose, [&] {
        const std::shared_ptr owner = object_of(animator);
        const auto [locals, morph_weights] = owner->animator.pose();
        const auto& [travel, turn] = owner->animator.motion();
        owner->pose = {as<sinew_transform>(locals.data()),
                       as<sinew_matrix>(owner->animator.model().data()),
                       morph_weights.data(),
                       count_of(locals),
                       count_of(morph_weights),
                       {travel.x, travel.y, travel.z},
                       turn};
        return &owner->pose;
    });
}

sinew_status sinew_animator_update_model(sinew_animator* animator) {
    return guarded([&] { object_of(animator)->animator.update_model(); });
}

void sinew_animator_destroy(sinew_animator* animator) {
    destroy_handle(animator);
}

sinew_status sinew_solve_two_bone(sinew_animator* animator, uint32_t start, uint32_t middle,
                                  uint32_t end, const float* target, const float* pole,
                                  float weight) {
    return guarded([&] {
        const std::shared_ptr owner = object_of(animator);
        runtime::TwoBoneOptions options{.weight = weight};
        if (pole != nullptr) options.pole = point_of(pole);
        require(solve_two_bone(*owner->assets[0]->packed, {start, middle, end}, point_of(target),
                               owner->animator.pose(), owner->animator.model(), options),
                unsolved);
    });
}

sinew_status sinew_aim(sinew_animator* animator, uint32_t node, const float* target, float weight) {
    return guarded([&] {
        const std::shared_ptr owner = object_of(animator);
        require(aim(*owner->assets[0]->packed, node, point_of(target), owner->animator.pose(),
                    owner->animator.model(), {.weight = weight}),
                unsolved);
    });
}
