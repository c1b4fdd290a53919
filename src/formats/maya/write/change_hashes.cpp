#include "formats/maya/write/change_hashes.hpp"

#include <bit>
#include <string_view>

namespace sinew::maya {
namespace {

class Hasher {
public:
    /// For values with no padding.
    template <class Value>
    void add_all(std::span<const Value> values) {
        mix(std::hash<std::string_view>()(
            {reinterpret_cast<const char*>(values.data()), values.size_bytes()}));
    }
    template <class Value>
    void add_all(const std::vector<Value>& values) {
        add_all(std::span(values));
    }
    void add_all(const std::string& text) { add_all(std::span(text)); }

    template <class... Values>
    void add(const Values&... values) {
        (add_all(std::span(&values, 1)), ...);
    }

    template <class Value>
    void add_keys(const Keys<Value>& keys) {
        add(keys.interpolation);
        add_all(keys.times);
        add_all(keys.values);
    }

    void mix(std::size_t part) { hash_ = (hash_ ^ part) * 0x9E3779B1U + (hash_ >> 7U); }
    [[nodiscard]] std::size_t hash() const { return hash_; }

private:
    std::size_t hash_ = 1;
};

void hash_properties(const std::vector<Property>& properties, Hasher& hasher) {
    for (const auto& [name, value] : properties) {
        hasher.add_all(name);
        std::visit(
            [&]<class Value>(const Value& own) {
                if constexpr (std::is_arithmetic_v<Value>) {
                    hasher.add(own);
                } else if constexpr (std::is_same_v<Value, Property::Json>) {
                    hasher.add_all(own.text);
                } else {
                    hasher.add_all(own);
                }
            },
            value);
    }
}

void hash_mesh(const Mesh& mesh, Hasher& hasher) {
    hasher.add_all(mesh.name);
    hasher.add_all(mesh.points);
    hasher.add_all(mesh.faces.items());
    hasher.add_all(mesh.face_materials);
    for (const UvSet& set : mesh.uv_sets) {
        hasher.add_all(set.name);
        hasher.add_all(set.uvs);
    }
    for (const ColorSet& set : mesh.color_sets) {
        hasher.add_all(set.name);
        hasher.add_all(set.colors);
    }
    for (const Morph& morph : mesh.morphs) {
        hasher.add_all(morph.name);
        hasher.add(morph.weight);
        for (const MorphShape& shape : morph.shapes) hasher.add_all(shape.offsets);
    }
    hasher.add(mesh.skin.has_value());
    hash_properties(mesh.properties, hasher);
}

}  // namespace

std::size_t hash_weights(const Skin& skin) {
    Hasher hasher;
    for (std::size_t point = 0; point < skin.weights.size(); ++point) {
        // A sum, since the order within a point means nothing.
        std::uint64_t sum = 0;
        for (const auto& [joint, weight] : skin.weights[point]) {
            const std::uint64_t bits = std::bit_cast<std::uint64_t>(weight) *
                                       (2 * std::uint64_t{joint} + 0x9E3779B97F4A7C15U);
            sum += (bits ^ (bits >> 29U)) * 0xBF58476D1CE4E5B9U;
        }
        hasher.mix(static_cast<std::size_t>(sum ^ (sum >> 32U)));
    }
    return hasher.hash();
}

std::size_t hash_method(const Skin& skin) {
    Hasher hasher;
    hasher.add(skin.method);
    hasher.add_all(skin.dual_quaternion_share);
    return hasher.hash();
}

std::size_t hash_normals(const Mesh& mesh) {
    Hasher hasher;
    hasher.add_all(mesh.normals);
    return hasher.hash();
}

std::size_t hash_all_but_weights(const Character& character) {
    Hasher hasher;
    hasher.add_all(character.copyright);
    hash_properties(character.properties, hasher);
    for (const Node& node : character.nodes) {
        hash_properties(node.properties, hasher);
        hasher.add_all(node.name);
        hasher.add(node.parent, node.local, node.kind);
    }
    for (const Mesh& mesh : character.meshes) hash_mesh(mesh, hasher);
    for (const Instance& instance : character.instances)
        hasher.add(instance.node, instance.mesh, instance.visible);
    for (const Material& material : character.materials) {
        hasher.add_all(material.name);
        hasher.add(material.base_color, material.emissive, material.metallic, material.roughness,
                   material.alpha_mode, material.alpha_cutoff, material.double_sided,
                   material.unlit, material.textures.size());
        for (const Texture& texture : material.textures) hasher.add(texture.role, texture.image);
    }
    for (const Image& image : character.images) hasher.add_all(image.bytes);
    for (const Clip& clip : character.clips) {
        if (clip.is_excerpt) continue;
        hasher.add(clip.duration, clip.rate);
        for (const NodeTrack& track : clip.node_tracks) {
            hasher.add_keys(track.translation);
            hasher.add_keys(track.rotation);
            hasher.add_keys(track.scale);
        }
        for (const MorphTrack& track : clip.morph_tracks) hasher.add_keys(track.weight);
        for (const VisibilityTrack& track : clip.visibility_tracks) hasher.add_keys(track.visible);
    }
    return hasher.hash();
}

}  // namespace sinew::maya
