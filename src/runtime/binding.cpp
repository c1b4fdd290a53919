#include <algorithm>
#include <numeric>

#include "runtime/bound_clip.hpp"
#include "runtime/hierarchy.hpp"
#include "runtime/match_nodes.hpp"

namespace sinew::runtime {
namespace {

using BindingMap = BoundClip::Data::Map;

std::vector<std::uint32_t> counting_to(std::size_t count) {
    std::vector<std::uint32_t> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0U);
    return numbers;
}

/// `map.sources` is set. Parts that no clip keys take the library's stored values, since the
/// converter leaves out a track that equals them.
void map_targets(BindingMap& map) {
    const Asset& library = *map.library;
    const Asset& character = *map.character;
    map.targets.assign(library.parents.size() * targets_per_node, no_index);
    for (std::uint32_t node = 0; node < map.sources.size(); ++node) {
        const std::uint32_t source = map.sources[node];
        map.locals.push_back(source != no_index ? library.stored_locals[source]
                                                : character.stored_locals[node]);
        for (std::uint32_t part = 0; source != no_index && part < targets_per_node; ++part)
            map.targets[source * targets_per_node + part] = node * targets_per_node + part;
    }

    const auto first_morph = static_cast<std::uint32_t>(map.sources.size() * targets_per_node);
    const std::vector<std::uint32_t> morphs = &library == &character
                                                  ? counting_to(library.stored_morph_weights.size())
                                                  : match_morphs(library, character);
    map.morph_weights.assign(character.stored_morph_weights.begin(),
                             character.stored_morph_weights.end());
    for (std::size_t morph = 0; morph < morphs.size(); ++morph) {
        map.targets.push_back(morphs[morph] == no_index ? no_index : first_morph + morphs[morph]);
        if (morphs[morph] != no_index)
            map.morph_weights[morphs[morph]] = library.stored_morph_weights[morph];
    }
}

std::vector<Constant> differences_from_stored(const BindingMap& map) {
    std::vector<Constant> differences;
    std::uint32_t target = 0;
    const auto compare = [&](const Float4& value, const Float4& stored) {
        if (value.x != stored.x || value.y != stored.y || value.z != stored.z ||
            value.w != stored.w)
            differences.push_back({value, target});
        ++target;
    };
    for (std::size_t node = 0; node < map.locals.size(); ++node) {
        const Transform& stored = map.character->stored_locals[node];
        compare(map.locals[node].translation, stored.translation);
        compare(map.locals[node].rotation, stored.rotation);
        compare(map.locals[node].scale, stored.scale);
    }
    for (std::size_t morph = 0; morph < map.morph_weights.size(); ++morph) {
        compare({map.morph_weights[morph], 0, 0, 0},
                {map.character->stored_morph_weights[morph], 0, 0, 0});
    }
    return differences;
}

TargetSet targets_moved_by(const BoundClip::Data& clip) {
    const std::size_t node_count = clip.map->character->parents.size();
    TargetSet moved(node_count);
    if (clip.map->whole) {
        for (const std::uint32_t node : clip.map->whole->target.nodes) moved.insert_node(node);
        return moved;
    }
    const auto insert = [&](const auto& items) {
        for (const auto& item : items) {
            if (item.target < node_count * targets_per_node) moved.insert(item.target);
        }
    };
    insert(clip.map->differences);
    insert(clip.constants);
    insert(clip.tracks);
    return moved;
}

bool has_same_units_and_axes(Space a, const Space& b) {
    a.uv_origin = b.uv_origin;
    return a == b;
}

}  // namespace

Binding::Binding(const Asset& character, const Asset& library, const BindOptions& options) {
    if (!has_same_units_and_axes(character.space, library.space)) {
        status_ = BindStatus::different_space;
        return;
    }
    const bool is_own = &character == &library;
    std::vector<std::uint32_t> matches =
        is_own ? counting_to(library.parents.size()) : match_nodes(library, character);
    SkeletonDifference difference;
    if (options.retarget == Retarget::always) {
        difference.status = BindStatus::no_humanoid;
    } else if (!is_own) {
        unmatch_misplaced_nodes(library, character, matches);
        difference = compare_skeletons(library, character, matches);
    }
    differing_node_ = difference.node;

    Map map{&character, &library};
    if (difference.status == BindStatus::ok) {
        map.sources.assign(character.parents.size(), no_index);
        for (std::uint32_t node = 0; node < matches.size(); ++node) {
            if (matches[node] != no_index && is_unmasked(options.node_mask, matches[node]))
                map.sources[matches[node]] = node;
        }
    } else {
        if (options.retarget != Retarget::never) {
            map.whole = plan_retargeting(library, character, options.node_mask);
            map.pelvis = plan_pelvis_retargeting(library, character);
        }
        if (!map.whole || !map.pelvis) {
            status_ = difference.status;
            return;
        }
        map.sources = map.whole->source.nodes;
    }
    map_targets(map);
    if (!map.whole) map.differences = differences_from_stored(map);
    map_ = std::make_shared<const Map>(std::move(map));
}

bool Binding::retargets() const {
    return map_ != nullptr && map_->whole;
}

BoundClip Binding::bind(const Clip& clip) const {
    if (map_ == nullptr || !owns(*map_->library, clip)) return {};
    const auto data = std::make_shared<BoundClip::Data>(BoundClip::Data{map_, &clip});
    if (map_->whole) data->origin = clip_origin(*map_->library, clip);

    for (Constant constant : clip.constants) {
        constant.target = map_->targets[constant.target];
        if (constant.target != no_index) data->constants.push_back(constant);
    }
    ClipView& view = data->view = clip;
    view.rotation_tracks = view.node_tracks = 0;
    std::vector<std::uint32_t> kept;
    for (std::uint32_t index = 0; index < clip.tracks.size(); ++index) {
        Track track = clip.tracks[index];
        track.target = map_->targets[track.target];
        if (track.target == no_index) continue;
        kept.push_back(index);
        data->tracks.push_back(track);
        view.rotation_tracks += index < clip.rotation_tracks ? 1 : 0;
        view.node_tracks += index < clip.node_tracks ? 1 : 0;
    }
    if (kept.size() < clip.tracks.size()) {
        for (std::size_t first = 0; first < clip.segments.size(); first += clip.tracks.size()) {
            for (const std::uint32_t index : kept)
                data->segments.push_back(clip.segments[first + index]);
        }
        view.segments = data->segments;
    }
    view.tracks = data->tracks;
    view.constants = data->constants;
    data->moved = targets_moved_by(*data);

    BoundClip bound;
    bound.data_ = data;
    return bound;
}

BoundClip Binding::bind(std::string_view name) const {
    const Clip* clip = map_ != nullptr ? find_clip(*map_->library, name) : nullptr;
    return clip != nullptr ? bind(*clip) : BoundClip();
}

const char* describe(BindStatus status) {
    switch (status) {
        case BindStatus::ok:
            return "the clips fit the skeleton";
        case BindStatus::different_space:
            return "the files differ in unit or axes: convert both with the same options";
        case BindStatus::no_common_joint:
            return "few joints have the same name: convert both files with --humanoid, or retarget "
                   "the clips";
        case BindStatus::different_hierarchy:
            return "a joint has another parent: convert both files with the same --root-motion, "
                   "or both with --humanoid";
        case BindStatus::different_rest_pose:
            return "a bone has another length or other axes: convert both files with --humanoid, "
                   "or retarget the clips";
        case BindStatus::no_humanoid:
            break;
    }
    return "a file has no usable humanoid table: convert both with --humanoid";
}

}  // namespace sinew::runtime
