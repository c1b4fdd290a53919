#include "runtime/bound_clip.hpp"

#include "runtime/root_motion.hpp"
#include "runtime/still_parts.hpp"

namespace sinew::runtime {
namespace {

/// Room on the stack for part of a pose. Unlike an array of `Transform`, it starts unset.
class PartialPose {
public:
    std::span<Transform> first(std::size_t count) {
        return {reinterpret_cast<Transform*>(bytes_), count};
    }

private:
    alignas(64) std::byte bytes_[most_retargeted_nodes * sizeof(Transform)];
};

Frame retargeted_hips(const BoundClip::Data& data, float seconds) {
    const Retargeting& plan = *data.map->pelvis;
    PartialPose source_room;
    PartialPose target_room;
    const std::span<Transform> source = source_room.first(plan.source.nodes.size());
    const std::span<Transform> target = target_room.first(plan.target.nodes.size());
    for (std::size_t at = 0; at < source.size(); ++at)
        source[at] = sample_node(*data.map->library, *data.clip, seconds, plan.source.nodes[at]);
    retarget(plan, source, data.origin, target);
    return frame_of(plan.target.parents, plan.hips, [&](std::uint32_t at) { return target[at]; });
}

/// A retargeted clip moves the hips and nothing above them, so they stand for any root.
Root root_for(const BoundClip::Data& data, const Root& root) {
    const std::optional<Retargeting>& plan = data.map->pelvis;
    if (!plan || root.node >= data.map->character->parents.size()) return root;
    return {plan->target.nodes[plan->hips], root.turns};
}

Frame bound_root_frame(const void* bound, std::uint32_t node, float seconds) {
    const auto& data = *static_cast<const BoundClip::Data*>(bound);
    const BoundClip::Data::Map& map = *data.map;
    if (map.pelvis) return retargeted_hips(data, seconds);
    return frame_of(map.character->parents.span(), node, [&](std::uint32_t at) {
        return map.sources[at] == no_index
                   ? map.locals[at]
                   : sample_node(*map.library, *data.clip, seconds, map.sources[at]);
    });
}

RootCurve root_curve(const BoundClip::Data& data, const Root& root) {
    return {*data.map->character, *data.clip, root_for(data, root), bound_root_frame, &data};
}

}  // namespace

const Asset* BoundClip::character() const {
    return data_ ? data_->map->character : nullptr;
}

const Clip* BoundClip::clip() const {
    return data_ ? data_->clip : nullptr;
}

float BoundClip::duration() const {
    return data_ ? data_->clip->duration : 0;
}

bool BoundClip::loops() const {
    return data_ && runtime::loops(*data_->map->library, *data_->clip);
}

std::span<const Event> BoundClip::events() const {
    return data_ ? runtime::events(*data_->map->library, *data_->clip) : std::span<const Event>();
}

bool BoundClip::sample(float seconds, Pose pose) const {
    if (!data_ || !has_room(*data_->map->character, pose)) return false;
    const Data::Map& map = *data_->map;
    const ConstPose base{map.locals, map.morph_weights};
    if (!map.whole) {
        sample_over(base, data_->view, seconds, pose);
        return true;
    }
    const Retargeting& plan = *map.whole;
    PartialPose source_room;
    PartialPose target_room;
    const std::span<Transform> source = source_room.first(plan.source.nodes.size());
    const std::span<Transform> target = target_room.first(plan.target.nodes.size());
    sample_over(base, data_->view, seconds, {source, pose.morph_weights});
    retarget(plan, source, data_->origin, target);
    put_pose({map.character->stored_locals.span(), {}}, pose);
    for (std::size_t at = 0; at < target.size(); ++at)
        pose.locals[plan.target.nodes[at]] = target[at];
    return true;
}

Motion BoundClip::root_motion(const Root& root, double from_seconds, double to_seconds) const {
    return data_ ? motion_along(root_curve(*data_, root), from_seconds, to_seconds) : Motion();
}

bool BoundClip::remove_root_motion(const Root& root, float seconds, Pose pose) const {
    return data_ && remove_motion_along(root_curve(*data_, root), seconds, pose);
}

}  // namespace sinew::runtime
