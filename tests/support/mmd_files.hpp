#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/bytes.hpp"
#include "io/code_pages.hpp"
#include "io/text.hpp"
#include "model/math.hpp"

/// Small files of MikuMikuDance. Numbers are in its own space.
namespace sinew::test {

inline std::string shift_jis(std::string_view utf8) {
    static const auto codes = [] {
        std::map<char32_t, std::string> all;
        for (int code = 0x8140; code < 0xA000; ++code) {
            const std::string bytes{static_cast<char>(code >> 8), static_cast<char>(code)};
            if (const auto text = from_code_page(bytes, 932)) all[code_points(*text)[0]] = bytes;
        }
        return all;
    }();
    std::string encoded;
    for (const char32_t code : code_points(utf8))
        encoded += code < 0x80 ? std::string(1, static_cast<char>(code)) : codes.at(code);
    return encoded;
}

struct MmdWriter {
    std::string bytes;

    /// Little-endian, in `size` bytes.
    template <class Number>
    MmdWriter& whole(Number number, std::size_t size = 4) {
        for (std::size_t at = 0; at < size; ++at)
            bytes += static_cast<char>(static_cast<std::uint64_t>(number) >> (8 * at));
        return *this;
    }
    MmdWriter& real(double number) {
        return whole(std::bit_cast<std::uint32_t>(static_cast<float>(number)));
    }
    MmdWriter& vector(const Vec3& v) { return real(v.x).real(v.y).real(v.z); }
    MmdWriter& rotation(const Quat& q) { return vector({q.x, q.y, q.z}).real(q.w); }
    MmdWriter& fill(std::size_t size, char byte = 0) {
        bytes.append(size, byte);
        return *this;
    }
    /// Cut or padded to `size`, with garbage after its NUL.
    MmdWriter& name(std::string_view utf8, std::size_t size) {
        bytes += (shift_jis(utf8) + '\0' + std::string(size, '\xFD')).substr(0, size);
        return *this;
    }
};

struct MmdVertex {
    Vec3 position{0.0};
    int kind = 0;
    std::vector<int> bones{0};
    std::vector<double> numbers;  ///< Weights, and then SDEF's C, R0 and R1.
};

struct MmdMaterial {
    std::string texture;
    double alpha = 1;
    int corners = 3;
};

struct MmdLink {
    int bone = 0;
    std::optional<std::array<Vec3, 2>> limits;
};

struct MmdBone {
    std::string name;
    int parent = -1;
    Vec3 position{0.0};
    int layer = 0;
    int flags = 0;  ///< In a PMD, its kind.
    int source = -1;
    double ratio = 1;
    Vec3 axis{1, 0, 0};
    int tip = -1;
    int iterations = 40;
    double step_angle = 2;
    std::vector<MmdLink> links;
};

struct MmdMorph {
    struct Item {
        int index = 0;
        Vec3 offset{0.0};  ///< A ratio is its x.
        Quat rotation = no_rotation;
    };
    std::string name;
    int kind = 1;
    std::vector<Item> items;
};

struct MmdModel {
    std::vector<MmdBone> bones{{"骨"}};
    std::vector<MmdVertex> vertices{{{0, 0, 0}}, {{0, 1, 0}}, {{1, 0, 0}}};
    std::vector<int> corners{0, 1, 2};
    std::vector<MmdMaterial> materials{{}};
    std::vector<MmdMorph> morphs;
    int bodies = 0;

    double version = 2;
    bool is_utf8 = false;
    std::size_t extra_uvs = 0;
    /// Of vertices, textures, materials, bones, morphs and bodies.
    std::array<std::size_t, 6> sizes{2, 1, 1, 2, 1, 1};

    [[nodiscard]] std::string pmx() const {
        MmdWriter out{"PMX "};
        out.real(version).whole(8, 1).whole(is_utf8, 1).whole(extra_uvs, 1);
        for (const std::size_t size : sizes) out.whole(size, 1);
        names(out, "モデル");
        names(out, "規約");
        out.whole(vertices.size());
        for (const MmdVertex& vertex : vertices) {
            surface(out, vertex).fill(16 * extra_uvs).whole(vertex.kind, 1);
            for (const int bone : vertex.bones) out.whole(bone, sizes[3]);
            for (const double number : vertex.numbers) out.real(number);
            out.real(1);
        }
        out.whole(corners.size());
        for (const int corner : corners) out.whole(corner, sizes[0]);
        out.whole(materials.size());
        for (const MmdMaterial& material : materials) text(out, material.texture);
        out.whole(materials.size());
        for (std::size_t at = 0; at < materials.size(); ++at) {
            colors(names(out, "材質"), materials[at]).whole(1, 1).fill(20).whole(at, sizes[1]);
            out.whole(at, sizes[1]).whole(at % 2, 1);                    // A sphere map.
            out.whole(at % 2, 1).whole(-1, at % 2 == 1 ? 1 : sizes[1]);  // Toon.
            text(out, "").whole(materials[at].corners);
        }
        out.whole(bones.size());
        for (const MmdBone& bone : bones) pmx_bone(out, bone);
        out.whole(morphs.size());
        for (const MmdMorph& morph : morphs) pmx_morph(out, morph);
        names(out.whole(1), "枠").fill(1).whole(2).whole(0, 1).fill(sizes[3]);
        out.whole(1, 1).fill(sizes[4]).whole(bodies);
        for (int body = 0; body < bodies; ++body)
            names(out, "剛体").fill(sizes[3] + 60).whole(1, 1);
        names(out.whole(1), "接").fill(97 + 2 * sizes[5]);
        if (version < 2.05) return out.bytes;
        names(out.whole(1), "布").fill(sizes[2] + 125).whole(1).fill(sizes[5] + sizes[0] + 1);
        return out.whole(1).fill(sizes[0]).bytes;
    }

    /// With the first so many of English names, toon textures and physics.
    [[nodiscard]] std::string pmd(int extensions = 3) const {
        MmdWriter out{"Pmd"};
        out.real(1).name("モデル", 20).name("規約", 256).whole(vertices.size());
        for (const MmdVertex& vertex : vertices) {
            surface(out, vertex).whole(vertex.bones[0], 2).whole(vertex.bones.back(), 2);
            out.whole(vertex.numbers.empty() ? 100 : std::lround(100 * vertex.numbers[0]), 1)
                .fill(1);
        }
        out.whole(corners.size());
        for (const int corner : corners) out.whole(corner, 2);
        out.whole(materials.size());
        for (const MmdMaterial& material : materials)
            colors(out, material).fill(2).whole(material.corners).name(material.texture, 20);
        pmd_bones(out);
        // The base lists every vertex, last first.
        out.whole(morphs.size() + 1, 2).name("base", 20).whole(vertices.size()).fill(1);
        for (std::size_t at = vertices.size(); at-- > 0;)
            out.whole(at).vector(vertices[at].position);
        for (const MmdMorph& morph : morphs) {
            out.name(morph.name, 20).whole(morph.items.size()).whole(1, 1);
            for (const auto& item : morph.items)
                out.whole(std::ssize(vertices) - 1 - item.index).vector(item.offset);
        }
        out.whole(1, 1).fill(2).whole(1, 1).name("枠", 50).whole(1).fill(2).whole(1, 1);
        if (extensions > 0)
            out.whole(1, 1).fill(276 + 20 * (bones.size() + morphs.size()) + 50, 'e');
        if (extensions > 1) out.fill(1000, 't');
        if (extensions < 3) return out.bytes;
        out.whole(bodies);
        for (int body = 0; body < bodies; ++body) out.fill(82).whole(1, 1);
        return out.whole(1).fill(124).bytes;
    }

private:
    MmdWriter& text(MmdWriter& out, std::string_view utf8) const {
        MmdWriter encoded;
        for (const char32_t code : code_points(utf8)) encoded.whole(code, 2);
        if (is_utf8) encoded.bytes = utf8;
        out.whole(encoded.bytes.size()).bytes += encoded.bytes;
        return out;
    }
    MmdWriter& names(MmdWriter& out, std::string_view utf8) const {
        return text(text(out, utf8), "English");
    }
    static MmdWriter& surface(MmdWriter& out, const MmdVertex& vertex) {
        return out.vector(vertex.position).vector({0, 0, -1}).real(0.5).real(0.25);
    }
    static MmdWriter& colors(MmdWriter& out, const MmdMaterial& material) {
        return out.vector({1, 0, 0}).real(material.alpha).fill(16).vector({0.4, 0.5, 0});
    }

    void pmx_bone(MmdWriter& out, const MmdBone& bone) const {
        const int flags = bone.flags | (bone.links.empty() ? 0 : 0x20);
        names(out, bone.name).vector(bone.position).whole(bone.parent, sizes[3]);
        out.whole(bone.layer).whole(flags, 2).fill((flags & 1) != 0 ? sizes[3] : 12);
        if ((flags & 0x300) != 0) out.whole(bone.source, sizes[3]).real(bone.ratio);
        if ((flags & 0x400) != 0) out.vector(bone.axis);
        if ((flags & 0x800) != 0) out.vector({1, 0, 0}).vector({0, 0, 1});
        if ((flags & 0x2000) != 0) out.whole(7);
        if (bone.links.empty()) return;
        out.whole(bone.tip, sizes[3]).whole(bone.iterations).real(bone.step_angle);
        out.whole(bone.links.size());
        for (const MmdLink& link : bone.links) {
            out.whole(link.bone, sizes[3]).whole(link.limits.has_value(), 1);
            if (link.limits) out.vector((*link.limits)[0]).vector((*link.limits)[1]);
        }
    }

    void pmx_morph(MmdWriter& out, const MmdMorph& morph) const {
        names(out, morph.name).whole(1, 1).whole(morph.kind, 1).whole(morph.items.size());
        for (const auto& [index, offset, rotation] : morph.items) {
            if (morph.kind == 0 || morph.kind == 9) out.whole(index, sizes[4]).real(offset.x);
            if (morph.kind == 1) out.whole(index, sizes[0]).vector(offset);
            if (morph.kind == 2) out.whole(index, sizes[3]).vector(offset).rotation(rotation);
            if (morph.kind >= 3 && morph.kind <= 7) out.fill(sizes[0] + 16);
            if (morph.kind == 8) out.fill(sizes[2] + 113);
            if (morph.kind == 10) out.fill(sizes[5] + 25);
        }
    }

    void pmd_bones(MmdWriter& out) const {
        MmdWriter chains;
        int chain_count = 0;
        out.whole(bones.size(), 2);
        for (std::size_t at = 0; at < bones.size(); ++at) {
            const MmdBone& bone = bones[at];
            out.name(bone.name, 20)
                .whole(bone.parent, 2)
                .whole(bone.flags == 5 ? 0 : bone.source, 2);
            out.whole(bone.flags, 1)
                .whole(bone.flags == 9 ? std::lround(100 * bone.ratio) : bone.source, 2);
            out.vector(bone.position);
            if (bone.links.empty()) continue;
            ++chain_count;
            chains.whole(at, 2).whole(bone.tip, 2).whole(bone.links.size(), 1);
            chains.whole(bone.iterations, 2).real(bone.step_angle / 4);
            for (const MmdLink& link : bone.links) chains.whole(link.bone, 2);
        }
        out.whole(chain_count, 2).bytes += chains.bytes;
    }
};

struct MmdMotion {
    struct BoneKey {
        std::string name;
        std::uint32_t frame = 0;
        Vec3 translation{0.0};
        Quat rotation = no_rotation;
        std::array<int, 4> easing{20, 20, 107, 107};
        std::size_t eased_channel = 3;  ///< The others are linear.
    };
    struct Key {
        std::string name;
        std::uint32_t frame = 0;
        double value = 1;
        bool is_visible = true;  ///< For a switch.
    };
    std::vector<BoneKey> bones;
    std::vector<Key> morphs;
    std::vector<Key> switches;
    std::size_t camera_keys = 0;
    bool is_old = false;

    /// With the first so many lists.
    [[nodiscard]] std::string vmd(std::size_t lists = 6) const {
        MmdWriter out;
        out.name(is_old ? "Vocaloid Motion Data file" : "Vocaloid Motion Data 0002", 30);
        out.name("モデル", is_old ? 10 : 20).whole(bones.size());
        for (const BoneKey& key : bones) {
            out.name(key.name, 15).whole(key.frame).vector(key.translation).rotation(key.rotation);
            std::string curves(64, '\0');
            for (std::size_t part = 0; part < 4; ++part)
                curves[16 * key.eased_channel + 4 * part] = static_cast<char>(key.easing.at(part));
            out.bytes += curves.replace(2, 2, "\x63\x0F");  // Physics is off.
        }
        if (lists > 1) out.whole(morphs.size());
        for (const Key& key : morphs) out.name(key.name, 15).whole(key.frame).real(key.value);
        if (lists > 2) out.whole(camera_keys).fill(61 * camera_keys);
        if (lists > 3) out.whole(camera_keys).fill(28 * camera_keys);
        if (lists > 4) out.whole(camera_keys).fill(9 * camera_keys);
        if (lists > 5) out.whole(switches.size());
        for (const Key& key : switches)
            out.whole(key.frame)
                .whole(key.is_visible, 1)
                .whole(1)
                .name(key.name, 20)
                .whole(key.value, 1);
        return out.bytes;
    }
};

/// A left leg of 10 units with its IK, and `D` bones that copy it and carry a triangle at the
/// ankle.
inline MmdModel mmd_leg() {
    const std::array knee{Vec3(glm::radians(-180.0), 0, 0), Vec3(glm::radians(-0.5), 0, 0)};
    return {
        .bones = {{"センター", -1, {0, 8, 0}},
                  {"左足", 0, {1, 11, 0}},
                  {"左ひざ", 1, {1, 6, -0.2}},
                  {"左足首", 2, {1, 1, 0}},
                  {"左つま先", 3, {1, 0, -2}},
                  {.name = "左足ＩＫ", .position = {1, 1, 0}, .tip = 3, .links = {{2, knee}, {1}}},
                  {.name = "左つま先ＩＫ",
                   .parent = 5,
                   .position = {1, 0, -2},
                   .tip = 4,
                   .iterations = 3,
                   .step_angle = 4,
                   .links = {{3}}},
                  {"左足D", 0, {1, 11, 0}, 1, 0x100, 1},
                  {"左ひざD", 7, {1, 6, -0.2}, 1, 0x100, 2},
                  {"左足首D", 8, {1, 1, 0}, 1, 0x100, 3}},
        .vertices = {{{1, 1, 0}, 0, {9}}, {{1, 0, -2}, 0, {9}}, {{2, 1, 0}, 0, {9}}}};
}

/// The same with one of all else that a PMX can hold.
inline MmdModel mmd_everything() {
    MmdModel model = mmd_leg();
    model.version = 2.1;
    model.extra_uvs = 2;
    model.bodies = 1;
    model.bones.push_back({"捩", 1, {1, 9, 0}, 0, 0x3F81, 2, -0.5, {0, 1, 0}});
    model.vertices.push_back({{2, 6, 0}, 1, {7, 8}, {0.25}});
    model.vertices.push_back({{2, 5, 0}, 2, {7, 8, -1, 10}, {0.5, 0.25, 0, 0.5}});
    model.vertices.push_back({{2, 6, 1}, 3, {7, 8}, {0.5, 1, 6, 0, 1, 7, 0, 1, 5, 0}});
    model.vertices.push_back({{2, 7, 0}, 4, {7, 8, 0, 0}, {0.5, 0.5, 0, 0}});
    model.corners = {0, 1, 2, 3, 4, 5};
    model.materials = {{"a.bmp"}, {"", 0.5}};
    for (int kind = 0; kind <= 10; ++kind)
        model.morphs.push_back({"表情" + std::to_string(kind), kind, {{1, {0.5, 0, 0}}}});
    return model;
}

/// It crouches, steps and makes faces.
inline MmdMotion mmd_step() {
    return {.bones = {{"センター"},
                      {"センター", 6, {0, -3, 0}},
                      {"左足ＩＫ"},
                      {"左足ＩＫ", 9, {0, 2, -3}, no_rotation, {64, 0, 64, 127}, 1}},
            .morphs = {{"表情0", 3}, {"表情2", 3}, {"表情9", 3}},
            .switches = {{"左つま先ＩＫ", 0, 1}},
            .camera_keys = 1};
}

}  // namespace sinew::test
