#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "formats/mmd/mmd.hpp"
#include "formats/mmd/model.hpp"
#include "io/code_pages.hpp"

namespace sinew::mmd {
namespace {

/// What an index is of, in the order of their sizes in the header.
enum class PmxList : std::uint8_t { vertex, texture, material, bone, morph, body };

enum class PmxSkinning : std::uint8_t { one_bone, two_bones, four_bones, sdef, qdef };

enum class PmxMorph : std::uint8_t {
    group,
    vertex,
    bone,
    uv,  // And one kind for each of the four extra UVs.
    material = 8,
    flip,
    impulse,
};

namespace bone_flag {
constexpr unsigned tail_is_bone = 0x1;
constexpr unsigned ik = 0x20;
constexpr unsigned appends_world_motion = 0x80;
constexpr unsigned appends_rotation = 0x100;
constexpr unsigned appends_translation = 0x200;
constexpr unsigned fixed_axis = 0x400;
constexpr unsigned local_axes = 0x800;
constexpr unsigned after_physics = 0x1000;
constexpr unsigned outside_parent = 0x2000;
}  // namespace bone_flag

class PmxReader {
public:
    explicit PmxReader(Input& input) : input_(input), in_(input) {}

    Model read() && {
        read_header();
        for (std::size_t left = in_.begin("the vertices", 38); left > 0; --left) read_vertex();
        model_.corners.resize(in_.begin("the faces", size_of(PmxList::vertex)));
        for (Index& corner : model_.corners) corner = index(PmxList::vertex);
        textures_.resize(in_.begin("the textures", 4));
        for (std::string& texture : textures_) texture = text();
        for (std::size_t left = in_.begin("the materials", 86); left > 0; --left) read_material();
        for (std::size_t left = in_.begin("the bones", 28); left > 0; --left) read_bone();
        for (auto& entry : steps_) model_.rig.steps.push_back(std::move(entry.second));
        for (std::size_t left = in_.begin("the morphs", 14); left > 0; --left) read_morph();
        skip_display_frames();
        count_bodies();
        return std::move(model_);
    }

private:
    [[nodiscard]] std::size_t size_of(PmxList list) const {
        return index_sizes_.at(static_cast<std::size_t>(list));
    }

    /// Those of vertices are unsigned. In the others, what is negative means none.
    Index index(PmxList list) {
        const std::size_t size = size_of(list);
        const Index value = size == 1   ? in_.read<std::uint8_t>()
                            : size == 2 ? in_.read<std::uint16_t>()
                                        : in_.read<std::uint32_t>();
        return list != PmxList::vertex && value >> (8 * size - 1) != 0 ? no_index : value;
    }

    std::string_view raw_text() { return in_.take(in_.read<std::uint32_t>()); }

    std::string text() {
        const std::string text =
            is_utf8_ ? input_.decode(raw_text()) : from_utf16(raw_text(), false);
        return text.substr(0, text.find('\0'));
    }

    /// The Japanese one, which motions use, or else the English.
    std::string name() {
        const std::string japanese = text();
        const std::string english = text();
        return japanese.empty() ? english : japanese;
    }

    void read_header() {
        in_.take(4);
        const double version = in_.real();
        if (version < 2 || version > 2.15) {
            throw Error(ErrorCode::unsupported, fmt::format("it is PMX {:.1f}", version),
                        "Save it as PMX 2.0 or 2.1 in PMX Editor.", Place::at_byte(4));
        }
        has_soft_bodies_ = version > 2.05;
        const ByteView settings = as_bytes(in_.take(in_.read<std::uint8_t>()));
        if (settings.size() < 8 || settings[0] > 1 || settings[1] > 4)
            in_.fail("the encoding or the count of extra UVs is unknown");
        is_utf8_ = settings[0] == 1;
        extra_uvs_ = settings[1];
        std::ranges::copy(settings.subspan(2, 6), index_sizes_.begin());
        for (const std::size_t size : index_sizes_) {
            if (size != 1 && size != 2 && size != 4) in_.fail("an index is not of 1, 2 or 4 bytes");
        }
        input_.report().note("mmd-extra-uv", "left out extra UVs, which are for effects",
                             extra_uvs_);
        model_.rig.name = name();
        model_.comment = name();
    }

    void read_vertex() {
        const auto vertex = static_cast<Index>(model_.vertices.size());
        model_.vertices.push_back(Vertex::read(in_));
        in_.take(extra_uvs_, 16);
        const auto bone = [&] { return index(PmxList::bone); };
        const auto add = [&](Index joint, double weight) {
            model_.weights.push_back({vertex, {joint, weight}});
        };
        const auto kind = in_.read<PmxSkinning>();
        if (kind == PmxSkinning::one_bone) {
            add(bone(), 1);
        } else if (kind == PmxSkinning::two_bones) {
            const std::array bones{bone(), bone()};
            const double weight = in_.real();
            add(bones[0], weight);
            add(bones[1], 1 - weight);
        } else if (kind == PmxSkinning::four_bones || kind == PmxSkinning::qdef) {
            for (const Index joint : std::array{bone(), bone(), bone(), bone()})
                add(joint, in_.real());
            model_.vertices.back().has_dual_quaternions = kind == PmxSkinning::qdef;
        } else if (kind == PmxSkinning::sdef) {
            model_.sdef.push_back({vertex,
                                   {bone(), bone()},
                                   in_.real(),
                                   in_.vector_or_zero(),
                                   {in_.vector_or_zero(), in_.vector_or_zero()}});
        } else {
            in_.fail("a kind of skinning is unknown");
        }
        in_.take(4);  // The outline's width.
    }

    void read_material() {
        ModelMaterial material{name(), in_.vector_or_zero(), in_.real_or_zero()};
        in_.take(16);  // Specular.
        material.ambient = in_.vector_or_zero();
        material.is_two_sided = (in_.read<std::uint8_t>() & 1U) != 0;
        in_.take(20);  // The outline.
        if (const Index texture = index(PmxList::texture); texture < textures_.size()) {
            input_.budget().spend(textures_[texture].size(), 1, "the names of textures");
            material.texture = textures_[texture];
        }
        const Index sphere_map = index(PmxList::texture);
        material.has_sphere_map = in_.read<std::uint8_t>() != 0 && sphere_map != no_index;
        const bool has_shared_toon = in_.read<std::uint8_t>() != 0;
        in_.take(has_shared_toon ? 1 : size_of(PmxList::texture));
        raw_text();
        material.corners = in_.read<std::uint32_t>();
        model_.materials.push_back(std::move(material));
    }

    IkChain read_chain(Index goal) {
        IkChain chain{goal, index(PmxList::bone),
                      static_cast<std::uint32_t>(std::max(0, in_.read<std::int32_t>())),
                      in_.real()};
        chain.links.resize(in_.count(2));
        for (IkLink& link : chain.links) {
            link = {index(PmxList::bone), in_.read<std::uint8_t>() != 0};
            if (!link.is_limited) continue;
            const std::array limits{in_.vector(), in_.vector()};
            link.least = glm::min(limits[0], limits[1]);
            link.most = glm::max(limits[0], limits[1]);
        }
        return chain;
    }

    void read_bone() {
        using namespace bone_flag;
        const auto number = static_cast<Index>(model_.rig.bones.size());
        Bone bone{name()};
        bone.position = in_.vector();
        bone.parent = index(PmxList::bone);
        const auto layer = in_.read<std::int32_t>();
        const auto has = [flags = in_.read<std::uint16_t>()](unsigned flag) {
            return (flags & flag) != 0;
        };
        const std::pair order{has(after_physics), layer};
        in_.take(has(tail_is_bone) ? size_of(PmxList::bone) : 12);
        if (has(appends_rotation | appends_translation)) {
            steps_.emplace(order,
                           Append{number, index(PmxList::bone), in_.real(), has(appends_rotation),
                                  has(appends_translation), has(appends_world_motion)});
        }
        if (has(fixed_axis)) bone.fixed_axis = unit_or(in_.vector_or_zero(), Vec3(0));
        if (has(local_axes)) in_.take(24);
        if (has(outside_parent)) in_.take(4);
        if (has(ik)) steps_.emplace(order, read_chain(number));
        model_.rig.bones.push_back(std::move(bone));
    }

    void read_morph() {
        using Kind = RigMorph::Kind;
        RigMorph morph{name(), Kind::other};
        in_.take(1);  // Its panel.
        const auto kind = in_.read<PmxMorph>();
        if (kind == PmxMorph::group || kind == PmxMorph::flip) {
            morph.kind = kind == PmxMorph::group ? Kind::group : Kind::flip;
            morph.members.resize(in_.count(5));
            for (RigMorph::Member& member : morph.members)
                member = {index(PmxList::morph), in_.real()};
        } else if (kind == PmxMorph::vertex) {
            morph.kind = Kind::vertex;
            for (VertexOffset& item : model_.shapes.emplace_back(in_.count(13)))
                item = {index(PmxList::vertex), in_.vector_or_zero()};
        } else if (kind == PmxMorph::bone) {
            morph.kind = Kind::bone;
            morph.bones.resize(in_.count(29));
            for (auto& item : morph.bones) item = {index(PmxList::bone), in_.bone_move()};
        } else if (kind < PmxMorph::material) {
            in_.take(in_.count(1), size_of(PmxList::vertex) + 16);
        } else if (kind == PmxMorph::material) {
            in_.take(in_.count(1), size_of(PmxList::material) + 113);
        } else if (kind == PmxMorph::impulse) {
            in_.take(in_.count(1), size_of(PmxList::body) + 25);
        } else {
            in_.fail("a kind of morph is unknown");
        }
        model_.rig.morphs.push_back(std::move(morph));
    }

    void skip_names() {
        raw_text();
        raw_text();
    }

    void skip_display_frames() {
        for (std::size_t left = in_.begin("the display frames", 13); left > 0; --left) {
            skip_names();
            in_.take(1);
            for (std::size_t items = in_.count(2); items > 0; --items)
                index(in_.read<std::uint8_t>() == 1 ? PmxList::morph : PmxList::bone);
        }
    }

    /// It goes on to the end, so that a file that is cut anywhere is refused.
    void count_bodies() {
        for (std::size_t left = in_.begin("the rigid bodies", 70); left > 0; --left) {
            skip_names();
            const Index bone = index(PmxList::bone);
            const bool follows_bone = in_.take(61).back() == 0;
            model_.rig.simulated_bodies += bone != no_index && !follows_bone ? 1 : 0;
        }
        for (std::size_t left = in_.begin("the joints", 107); left > 0; --left) {
            skip_names();
            in_.take(1 + 2 * size_of(PmxList::body) + 96);
        }
        if (!has_soft_bodies_ || in_.is_at_end()) return;
        for (std::size_t left = in_.begin("the soft bodies", 142); left > 0; --left) {
            skip_names();
            in_.take(size_of(PmxList::material) + 125);
            in_.take(in_.count(1), size_of(PmxList::body) + size_of(PmxList::vertex) + 1);
            in_.take(in_.count(1), size_of(PmxList::vertex));
            ++model_.rig.simulated_bodies;
        }
    }

    Input& input_;
    Fields in_;
    bool is_utf8_ = false;
    bool has_soft_bodies_ = false;
    std::size_t extra_uvs_ = 0;
    std::array<std::size_t, 6> index_sizes_{};
    std::vector<std::string> textures_;
    /// By whether it is after physics, then by layer, and then as they came.
    std::multimap<std::pair<bool, std::int32_t>, Rig::Step> steps_;
    Model model_;
};

}  // namespace

bool recognises_pmx(ByteView bytes) {
    // Version 1, which is refused with a remedy, has the second.
    return as_text(bytes).starts_with("PMX ") || as_text(bytes).starts_with("Pmx ");
}

Character read_pmx(Input& input) {
    return build_character(PmxReader(input).read(), input);
}

}  // namespace sinew::mmd
