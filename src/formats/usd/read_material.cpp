#include <fmt/format.h>

#include "base/messages.hpp"
#include "formats/material_heuristics.hpp"
#include "formats/usd/own_data.hpp"
#include "formats/usd/scene.hpp"

namespace sinew::usd {
namespace {

/// Where an input gets its value: from a shader's output, or else from an attribute.
struct ShaderSource {
    Json attribute;
    const Prim* shader = nullptr;
    std::string_view output;

    [[nodiscard]] bool is(std::string_view id) const {
        return shader != nullptr &&
               token_of((*shader)["info:id"]).find(id) != std::string_view::npos;
    }
};

class MaterialReader {
public:
    MaterialReader(Scene& scene, const Prim& prim, const Mesh& mesh)
        : scene_(scene), stage_(scene.stage), prim_(prim), mesh_(mesh) {}

    Material read() {
        material_.name = prim_.name();
        material_.properties = stage_.file.properties(prim_.own);
        ShaderSource surface = follow(prim_, "outputs:surface");
        if (surface.shader == nullptr) surface = follow(prim_, "outputs:mtlx:surface");
        if (!surface.is("UsdPreviewSurface")) {
            warn("has no UsdPreviewSurface, so it is plain white");
            return material_;
        }
        const Prim& shader = *surface.shader;
        const Vec3f color = read_color(shader, "diffuseColor", TextureRole::base_color, 0.18F);
        material_.emissive = read_color(shader, "emissiveColor", TextureRole::emissive, 0);
        material_.base_color = {color, read_opacity(shader)};
        read_metallic_roughness(shader);
        add_texture(follow(shader, "inputs:normal"), TextureRole::normal);
        const ShaderSource occlusion = follow(shader, "inputs:occlusion");
        if (add_texture(occlusion, TextureRole::occlusion))
            material_.textures.back().strength = scale_of(occlusion).r;
        return material_;
    }

private:
    /// Connections pass through the inputs and outputs of materials and node graphs.
    [[nodiscard]] ShaderSource follow(const Prim& prim, std::string_view name) const {
        constexpr int longest_chain = 64;
        Json attribute = prim[name];
        for (int step = 0; step < longest_chain && attribute["source"]; ++step) {
            const std::string_view path = attribute["source"].text();
            const Prim* owner = stage_.find(path.substr(0, path.find('.')));
            const std::string_view property = path.substr(path.find('.') + 1);
            if (owner == nullptr) break;
            if (owner->type == "Shader" && property.starts_with("outputs:"))
                return {attribute, owner, property.substr(property.find(':') + 1)};
            if (!(*owner)[property]) break;
            attribute = (*owner)[property];
        }
        return {attribute};
    }

    template <class Value>
    [[nodiscard]] Value input_of(const Prim& shader, std::string_view name, Value fallback) const {
        return stage_.real(follow(shader, name).attribute, fallback);
    }

    [[nodiscard]] Vec4f scale_of(const ShaderSource& texture) const {
        return input_of(*texture.shader, "inputs:scale", Vec4f(1));
    }

    [[nodiscard]] std::string_view file_of(const ShaderSource& source) const {
        return source.is("UsdUVTexture") ? token_of(follow(*source.shader, "inputs:file").attribute)
                                         : "";
    }

    void warn(std::string_view what) const {
        scene_.input.report().warn(
            "material", fmt::format("the material {} {}", in_quotes(material_.name), what));
    }

    Index image_of(const ShaderSource& source) {
        const std::string name(file_of(source));
        const Json content =
            still_value(follow(*source.shader, "inputs:file").attribute)["content"];
        std::vector<Image>& images = scene_.character.images;
        // Two packages may each have an image of one name.
        const auto [known, is_new] =
            scene_.images.try_emplace(name + content.dump(), static_cast<Index>(images.size()));
        if (is_new) {
            images.push_back(
                content ? Image{name, stage_.file.array<std::uint8_t, std::uint8_t>(content)}
                        : scene_.input.read_image({name}));
        }
        return known->second;
    }

    [[nodiscard]] Wrap wrap_of(const Prim& shader, std::string_view name) const {
        const std::string_view word = token_of(follow(shader, name).attribute);
        if (word == "black") return Wrap::clamp;
        const auto found = std::ranges::find(wrap_words, word);
        return found == wrap_words.end() ? Wrap::repeat
                                         : static_cast<Wrap>(found - wrap_words.begin());
    }

    bool add_texture(const ShaderSource& source, TextureRole role) {
        if (file_of(source).empty()) {
            if (source.shader != nullptr && !source.is("UsdPrimvarReader"))
                warn("has an input that is no image, which is left out");
            return false;
        }
        Texture texture{role, image_of(source), 0, wrap_of(*source.shader, "inputs:wrapS"),
                        wrap_of(*source.shader, "inputs:wrapT")};
        ShaderSource uvs = follow(*source.shader, "inputs:st");
        if (uvs.is("UsdTransform2d")) {
            texture.uv_scale = input_of(*uvs.shader, "inputs:scale", Vec2(1));
            texture.uv_rotation = glm::radians(input_of(*uvs.shader, "inputs:rotation", 0.0));
            texture.uv_offset = input_of(*uvs.shader, "inputs:translation", Vec2(0));
            uvs = follow(*uvs.shader, "inputs:in");
        }
        if (uvs.shader != nullptr) {
            const std::string_view name = token_of(follow(*uvs.shader, "inputs:varname").attribute);
            const auto set = std::ranges::find(mesh_.uv_sets, name, &UvSet::name);
            if (set != mesh_.uv_sets.end())
                texture.uv_set = static_cast<Index>(set - mesh_.uv_sets.begin());
        }
        material_.textures.push_back(texture);
        return true;
    }

    Vec3f read_color(const Prim& shader, const std::string& name, TextureRole role, float usual) {
        const ShaderSource source = follow(shader, "inputs:" + name);
        if (add_texture(source, role)) return {scale_of(source)};
        // The mesh's colours are a set of their own.
        if (source.is("UsdPrimvarReader") && role == TextureRole::base_color) return Vec3f(1);
        return stage_.real(source.attribute, Vec3f(usual));
    }

    /// A number, or else what multiplies the channel of its texture.
    [[nodiscard]] double factor_of(const ShaderSource& source, double usual) const {
        if (file_of(source).empty()) return stage_.real(source.attribute, usual);
        const std::size_t channel = std::string_view("rgba").find(source.output);
        return scale_of(source)[channel < 4 ? static_cast<int>(channel) : 0];
    }

    double read_opacity(const Prim& shader) {
        const ShaderSource source = follow(shader, "inputs:opacity");
        const double opacity = factor_of(source, 1);
        const double threshold = input_of(shader, "inputs:opacityThreshold", 0.0);
        if (add_texture(source, TextureRole::opacity) || opacity < 1)
            material_.alpha_mode = threshold > 0 ? AlphaMode::mask : AlphaMode::blend;
        if (threshold > 0) material_.alpha_cutoff = threshold;
        drop_repeated_opacity(material_);
        return opacity;
    }

    void read_metallic_roughness(const Prim& shader) {
        const ShaderSource metallic = follow(shader, "inputs:metallic");
        const ShaderSource roughness = follow(shader, "inputs:roughness");
        material_.metallic = factor_of(metallic, 0);
        material_.roughness = factor_of(roughness, 0.5);
        const bool shares_image = metallic.output == "b" && file_of(metallic) == file_of(roughness);
        if (roughness.output == "g" && (shares_image || material_.metallic == 0)) {
            add_texture(roughness, TextureRole::metallic_roughness);
            return;
        }
        for (const auto& [source, role] : {std::pair(metallic, TextureRole::metallic),
                                           std::pair(roughness, TextureRole::roughness)}) {
            if (add_texture(source, role) && source.output != "r")
                warn("takes one channel of an image, which is read as grey");
        }
    }

    Scene& scene_;
    const Stage& stage_;
    const Prim& prim_;
    const Mesh& mesh_;
    Material material_;
};

}  // namespace

Index read_material(Scene& scene, const Prim& prim, const Mesh& mesh, bool is_double_sided) {
    std::vector<Material>& materials = scene.character.materials;
    const auto [known, is_new] =
        scene.materials.try_emplace({&prim, is_double_sided}, static_cast<Index>(materials.size()));
    if (is_new) {
        materials.push_back(MaterialReader(scene, prim, mesh).read());
        materials.back().double_sided = is_double_sided;
    }
    return known->second;
}

}  // namespace sinew::usd
