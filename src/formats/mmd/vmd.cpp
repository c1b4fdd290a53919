#include <algorithm>
#include <set>

#include "base/messages.hpp"
#include "formats/mmd/fields.hpp"
#include "formats/mmd/mmd.hpp"
#include "formats/mmd/motion.hpp"
#include "skeleton/hierarchy.hpp"
#include "skeleton/names.hpp"

namespace sinew::mmd {
namespace {

constexpr std::string_view vmd_signature = "Vocaloid Motion Data ";
constexpr std::size_t key_name_size = 15;
constexpr std::size_t switch_name_size = 20;

/// By names as the file spells them. Keys come in any order, and the last of a frame wins.
template <class Value>
using NamedTracks = std::map<std::string_view, Track<Value>>;

struct VmdFile {
    NamedTracks<BoneKey> bones;
    NamedTracks<double> morphs;
    NamedTracks<bool> ik_switches;
    Track<bool> visibility;
    std::uint32_t last_frame = 0;
    std::size_t scene_keys = 0;  ///< Of the camera, the light and shadows.
};

BoneKey read_bone_key(Fields& in) {
    BoneKey key{in.bone_move()};
    // Each row of 16 bytes starts one channel later. Later versions put a switch for physics in
    // the first row, so each channel is taken from the row that it starts.
    const ByteView rows = as_bytes(in.take(64));
    for (std::size_t at = 0; at < 16; ++at)
        key.easings.at(at / 4).at(at % 4) = std::min<std::uint8_t>(rows[4 * at], 127);
    return key;
}

VmdFile parse_vmd(Input& input) {
    Fields in(input);
    VmdFile file;
    const bool is_old = in.take(30).substr(vmd_signature.size()).starts_with("file");
    in.take(is_old ? 10 : 20);  // The model's name.
    // A file may end after any list.
    const auto count = [&](std::string_view list, std::size_t size) {
        return in.is_at_end() ? 0 : in.begin(list, size);
    };
    const auto read_frame = [&] {
        const auto frame = in.read<std::uint32_t>();
        file.last_frame = std::max(file.last_frame, frame);
        return frame;
    };
    for (std::size_t left = in.begin("the bone keys", 111); left > 0; --left) {
        Track<BoneKey>& track = file.bones[in.raw_name(key_name_size)];
        BoneKey& key = track[read_frame()];
        key = read_bone_key(in);
    }
    for (std::size_t left = count("the morph keys", 23); left > 0; --left) {
        Track<double>& track = file.morphs[in.raw_name(key_name_size)];
        double& weight = track[read_frame()];
        weight = in.real();
    }
    // The old version's camera keys are shorter, and nothing that moves a model follows them.
    if (is_old) {
        file.scene_keys = count("the camera keys", 1);
        return file;
    }
    for (const auto& [list, size] :
         {std::pair{"the camera keys", 61U}, {"the light keys", 28U}, {"the shadow keys", 9U}})
        file.scene_keys += in.take(count(list, size), size).size() / size;
    for (std::size_t left = count("the IK switches", 9); left > 0; --left) {
        const std::uint32_t frame = read_frame();
        file.visibility[frame] = in.read<std::uint8_t>() != 0;
        for (std::size_t switches = in.count(switch_name_size + 1); switches > 0; --switches) {
            Track<bool>& track = file.ik_switches[in.raw_name(switch_name_size)];
            track[frame] = in.read<std::uint8_t>() != 0;
        }
    }
    return file;
}

/// Finds a rig's bones or morphs by the names that a motion has for them.
class TrackFinder {
public:
    template <class Named>
    TrackFinder(const std::vector<Named>& items, bool is_strict, Input& input)
        : is_strict_(is_strict), input_(input) {
        for (Index index = 0; index < items.size(); ++index)
            by_name_.emplace(compared(items[index].name), index);
    }

    /// Adds to `unmatched` the names of those that are not found and would have had an effect.
    template <class Value>
    std::map<Index, Track<Value>> match(NamedTracks<Value> tracks, std::size_t field_size,
                                        const Value& at_rest, std::vector<std::string>& unmatched) {
        std::map<Index, Track<Value>> found;
        for (auto& [raw, track] : tracks) {
            if (const Index index = find(raw, raw.size() == field_size); index != no_index) {
                found[index].merge(track);
            } else if (std::ranges::any_of(track,
                                           [&](auto& key) { return key.second != at_rest; })) {
                unmatched.push_back(Fields::decode_name(input_, raw));
            }
        }
        return found;
    }

private:
    [[nodiscard]] std::string compared(const std::string& name) const {
        return is_strict_ ? name : normalized_name(name);
    }

    Index first_starting_with(const std::string& start) {
        Index first = no_index;
        for (auto at = by_name_.lower_bound(start);
             at != by_name_.end() && at->first.starts_with(start); ++at) {
            input_.budget().spend(1, 8, "matching names");
            first = std::min(first, at->second);
        }
        return first;
    }

    Index find(std::string_view raw, bool may_be_cut) {
        if (const std::optional<std::string> name = Fields::try_decode(input_, raw)) {
            const auto found = by_name_.find(compared(*name));
            if (found != by_name_.end()) return found->second;
            return may_be_cut && is_strict_ ? first_starting_with(*name) : no_index;
        }
        if (!may_be_cut) return no_index;
        // It is cut inside a character, so each second byte that it may have had is tried.
        input_.budget().spend(256, 256, "matching names");
        Index first = no_index;
        for (int second = 0x40; second < 0xFF; ++second) {
            if (const auto name =
                    Fields::try_decode(input_, std::string(raw) + static_cast<char>(second)))
                first = std::min(first, first_starting_with(compared(*name)));
        }
        return first;
    }

    bool is_strict_;  ///< As MMD is. Otherwise `足IK` finds `足ＩＫ`.
    Input& input_;
    std::map<std::string, Index> by_name_;
};

/// With the morphs of a character that may have been an MMD model once.
Rig standard_rig_for(const Character& subject, Input& input) {
    input.report().warn("mmd-standard-rig",
                        "a .vmd has no skeleton, so a standard one was used; for the exact motion, "
                        "name the .pmx or .pmd that it was made for before it");
    Rig rig = standard_rig();
    rig.name = path_text(input.path().stem());
    std::set<std::string_view> taken;
    for (const Mesh& mesh : subject.meshes) {
        for (const Morph& morph : mesh.morphs) {
            if (taken.insert(morph.name).second) rig.morphs.push_back({morph.name});
        }
    }
    return rig;
}

Motion read_motion(const Rig& rig, bool is_standard, bool is_alone, Input& input) {
    VmdFile file = parse_vmd(input);
    if (file.bones.empty() && file.morphs.empty() && file.visibility.empty()) {
        throw Error(ErrorCode::unsupported,
                    file.scene_keys > 0 ? "it moves only a camera or a light, and no character"
                                        : "it has no keys",
                    "Name the .vmd that has the model's motion instead.");
    }
    input.report().note("mmd-camera", "left out keys of the camera and the light", file.scene_keys);
    std::vector<std::string> unmatched;
    TrackFinder bones(rig.bones, !is_standard, input);
    Motion motion{bones.match(std::move(file.bones), key_name_size, BoneKey(), unmatched),
                  TrackFinder(rig.morphs, !is_standard, input)
                      .match(std::move(file.morphs), key_name_size, 0.0, unmatched),
                  bones.match(std::move(file.ik_switches), switch_name_size, true, unmatched),
                  std::move(file.visibility), file.last_frame};
    if (!is_alone && motion.bones.empty() && motion.morphs.empty() && !unmatched.empty()) {
        throw Error(ErrorCode::mismatch,
                    "the character has none of the bones and morphs that it moves: " +
                        list_names(unmatched),
                    "Name the model that it was made for, or give --code-page if those names are "
                    "garbled.");
    }
    // MMD passes over what a model lacks too. With no model, those keys are all that there was.
    (input.report().*(is_alone ? &Report::lose : &Report::warn))(
        "orphan-track", "left out keys for what the rig lacks: " + list_names(unmatched),
        unmatched.size());
    return motion;
}

}  // namespace

bool recognises_vmd(ByteView bytes) {
    return as_text(bytes).starts_with(vmd_signature);
}

Character read_vmd_onto(Input& input, const Character& subject) {
    const auto* own = std::any_cast<std::shared_ptr<const Rig>>(&subject.origin.record);
    const Rig rig = own != nullptr ? **own : standard_rig_for(subject, input);
    input.budget().earn(rig.file_size);
    const Motion motion = read_motion(rig, own == nullptr, subject.nodes.empty(), input);
    if (rig.simulated_bodies > 0 && !subject.meshes.empty()) {
        input.report().lose(
            "mmd-physics",
            "left out physics: the " + counted(rig.simulated_bodies, "part") +
                " that it moves, such as hair or a skirt, only follow their parents");
    }
    Character character{nodes_of(rig)};
    bake_motion(motion, rig, character, input);
    Clip& clip = character.clips[0];
    if (own == nullptr && !clip.visibility_tracks.empty()) {
        input.report().warn("mmd-visibility", "left out keys that hide the model");
        clip.visibility_tracks.clear();
    }
    if (own != nullptr || !clip.morph_tracks.empty()) character.meshes = {empty_mesh_of(rig)};
    if (!clip.visibility_tracks.empty())
        character.instances = {{static_cast<Index>(rig.bones.size()), 0}};
    if (own == nullptr) character.nodes.pop_back();
    put_parents_first(character);
    input.state_space(stated_space);
    return character;
}

Character read_vmd(Input& input) {
    return read_vmd_onto(input, {});
}

}  // namespace sinew::mmd
