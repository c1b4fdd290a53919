#include "classes.hpp"

namespace sinew::python {
namespace {

using ClipReference = Reference<Clip>;
using TimedName = std::pair<std::string, double>;
using MorphName = std::variant<Index, std::string>;

struct KeysView {
    Interpolation interpolation;
    Doubles times;
    Doubles values;
    Doubles in_slopes;
    Doubles out_slopes;
};

/// The arguments that make some keys.
struct GivenKeys {
    Doubles times;
    Doubles values;
    Interpolation interpolation;
    std::optional<Doubles> in_slopes;
    std::optional<Doubles> out_slopes;

    /// Lengthens the clip to the last key.
    template <class Value>
    void put(Keys<Value>& keys, Clip& clip) const {
        keys = {interpolation, items_of<double>(times.object, "times")};
        const std::vector count{keys.times.size()};
        keys.values = items_of<Value>(values.object, "values", count);
        if (in_slopes) keys.in_slopes = items_of<Value>(in_slopes->object, "in_slopes", count);
        if (out_slopes) keys.out_slopes = items_of<Value>(out_slopes->object, "out_slopes", count);
        require(interpolation == Interpolation::cubic || !(in_slopes || out_slopes),
                "only cubic keys have slopes", "Leave them out.");
        if (keys.empty()) return;
        require(!(keys.times.front() < 0), "a key is before the clip's start",
                "Give times from 0.");
        clip.duration = std::max(clip.duration, keys.times.back());
    }
};

template <class Value>
std::optional<KeysView> view_keys(const ClipReference& clip, const Keys<Value>& keys) {
    if (keys.empty()) return {};
    const auto owner = clip.editor->share();
    return KeysView{keys.interpolation, view(owner, keys.times), view(owner, keys.values),
                    view(owner, keys.in_slopes), view(owner, keys.out_slopes)};
}

auto with_part(auto& track, TransformPart part, const auto& action) {
    if (part == TransformPart::rotation) return action(track.rotation);
    return action(part == TransformPart::scale ? track.scale : track.translation);
}

/// An empty track for that morph.
MorphTrack find_morph(const ClipReference& clip, const Named<Mesh>& named, const MorphName& morph) {
    const Reference<Mesh> mesh = find(clip.editor, named);
    const std::vector<Morph>& morphs = mesh.get().morphs;
    const std::size_t index =
        morph.index() == 0
            ? std::get<0>(morph)
            : std::ranges::find(morphs, std::get<1>(morph), &Morph::name) - morphs.begin();
    require(index < morphs.size(), "the mesh has no such morph", "See its `morphs`.");
    return {mesh.index, static_cast<Index>(index)};
}

auto find_track(auto& clip, const MorphTrack& wanted) {
    return std::ranges::find_if(clip.morph_tracks, [&](const MorphTrack& track) {
        return track.mesh == wanted.mesh && track.morph == wanted.morph;
    });
}

std::optional<KeysView> node_keys(const ClipReference& self, const Named<Node>& node,
                                  TransformPart part) {
    const std::vector<NodeTrack>& tracks = self.get().node_tracks;
    const auto track = std::ranges::find(tracks, find(self.editor, node).index, &NodeTrack::node);
    if (track == tracks.end()) return {};
    return with_part(*track, part, [&](const auto& keys) { return view_keys(self, keys); });
}

std::optional<KeysView> morph_keys(const ClipReference& self, const Named<Mesh>& mesh,
                                   const MorphName& morph) {
    const auto track = find_track(self.get(), find_morph(self, mesh, morph));
    return track == self.get().morph_tracks.end() ? std::nullopt : view_keys(self, track->weight);
}

void put_keys(const ClipReference& self, const Named<Node>& node, const TransformPart& part,
              const GivenKeys& given) {
    const Index index = find(self.editor, node).index;
    Clip clip = self.get();
    auto track = std::ranges::find(clip.node_tracks, index, &NodeTrack::node);
    if (track == clip.node_tracks.end()) track = clip.node_tracks.insert(track, {index});
    with_part(*track, part, [&](auto& keys) { given.put(keys, clip); });
    self.set(std::identity(), std::move(clip));
}

void put_morph_keys(const ClipReference& self, const Named<Mesh>& mesh, const MorphName& morph,
                    const GivenKeys& given) {
    const MorphTrack wanted = find_morph(self, mesh, morph);
    Clip clip = self.get();
    auto track = find_track(clip, wanted);
    if (track == clip.morph_tracks.end()) track = clip.morph_tracks.insert(track, wanted);
    given.put(track->weight, clip);
    if (track->weight.empty()) clip.morph_tracks.erase(track);
    self.set(std::identity(), std::move(clip));
}

template <class Owner, class Part>
void define_key_setter(nb::class_<ClipReference>& clip, const char* name,
                       void (*put)(const ClipReference&, const Owner&, const Part&,
                                   const GivenKeys&),
                       const char* owner_name, const char* part_name) {
    clip.def(
        name,
        [put](const ClipReference& self, const Owner& owner, const Part& part, const Doubles& times,
              const Doubles& values, Interpolation interpolation,
              const std::optional<Doubles>& in_slopes, const std::optional<Doubles>& out_slopes) {
            put(self, owner, part, {times, values, interpolation, in_slopes, out_slopes});
        },
        nb::arg(owner_name), nb::arg(part_name), "times"_a, "values"_a, nb::kw_only(),
        "interpolation"_a = Interpolation::linear, "in_slopes"_a = nb::none(),
        "out_slopes"_a = nb::none(),
        "Replaces those keys, and lengthens the clip to the last. Times ascend from 0.");
}

std::vector<TimedName> events_of(const ClipReference& self) {
    std::vector<TimedName> events;
    for (const auto& [name, time] : self.get().events) events.emplace_back(name, time);
    return events;
}

void set_events(const ClipReference& self, const std::vector<TimedName>& given) {
    std::vector<ClipEvent> events;
    for (const auto& [name, time] : given) {
        require(!(time > self.get().duration), "an event is after the clip's end",
                "Give its time in seconds.");
        events.push_back({name, time});
    }
    self.set(&Clip::events, std::move(events));
}

}  // namespace

void define_clips(nb::module_& module, CharacterClass& character) {
    define_record<KeysView>(module, "Keys",
                            "A value over time. Only cubic keys have slopes, in change per second.")
        .def_ro("interpolation", &KeysView::interpolation)
        .def_ro("times", &KeysView::times)
        .def_ro("values", &KeysView::values)
        .def_ro("in_slopes", &KeysView::in_slopes)
        .def_ro("out_slopes", &KeysView::out_slopes);

    auto clip = define_items<Clip>(module, character, "Clip", "clips",
                                   "One motion, from time 0 to its duration.");
    define_field(clip, "rate", &Clip::rate, "Frames a second.");
    define_field(clip, "duration", &Clip::duration, "In seconds.");
    define_field(clip, "loops", &Clip::loops, "Whether it is meant to play again from its start.");
    clip.def_prop_rw(
            "events", [](const ClipReference& self) { return tuple_of(events_of(self)); },
            &set_events, "Pairs of a name and a time, in the order of their times.")
        .def("keys", &node_keys, "node"_a, "part"_a,
             "The keys for a part of a node's local transform, or None.")
        .def("morph_keys", &morph_keys, "mesh"_a, "morph"_a,
             "The keys for a morph's weight, or None.");
    define_key_setter(clip, "set_keys", &put_keys, "node", "part");
    define_key_setter(clip, "set_morph_keys", &put_morph_keys, "mesh", "morph");

    character.def(
        "add_clip",
        [](const SharedEditor& self, std::string name, double rate) {
            return ClipReference(self, self->append(&Character::clips, {std::move(name), rate}));
        },
        "name"_a, nb::kw_only(), "rate"_a = Clip().rate,
        "Appends a clip with no keys, and returns it.");
}

}  // namespace sinew::python
