#include "formats/usd/own_data.hpp"
#include "formats/usd/writer.hpp"
#include "image/image.hpp"

namespace sinew::usd {
namespace {

/// A material is a network of shaders: a UsdPreviewSurface, whose inputs are values or textures,
/// each of which reads a primvar, perhaps through a transform.
class NetworkWriter {
public:
    NetworkWriter(Writer& writer, const Material& material, std::string path,
                  std::map<Index, std::string>& assets, Index uv_sets)
        : writer_(writer),
          layer_(writer.layer),
          material_(material),
          path_(std::move(path)),
          assets_(assets),
          uv_sets_(uv_sets) {}

    void write() {
        using enum TextureRole;
        layer_.line("token outputs:surface.connect = <{}/Surface.outputs:surface>", path_);
        const bool has_color = add_texture(base_color, "Color", material_.base_color);
        input("color3f", "diffuseColor", Vec3f(material_.base_color),
              has_color ? "Color.outputs:rgb" : "");
        const bool glows = add_texture(emissive, "Emissive", {material_.emissive, 1});
        input("color3f", "emissiveColor", material_.emissive, glows ? "Emissive.outputs:rgb" : "");
        if (material_.alpha_mode != AlphaMode::opaque) add_opacity(has_color);
        add_metallic_roughness();
        if (add_texture(normal, "Normal", {2, 2, 2, 1}, {-1, -1, -1, 0}))
            input("normal3f", "normal", Vec3(0, 0, 1), "Normal.outputs:rgb");
        if (const Texture* map = material_.texture(occlusion)) {
            const auto strength = static_cast<float>(map->strength);
            if (add_texture(occlusion, "Occlusion", Vec4f(strength), Vec4f(1 - strength)))
                input("float", "occlusion", 1.0, "Occlusion.outputs:r");
        }
        open_shader("Surface", "UsdPreviewSurface");
        for (const std::string& text : inputs_) layer_.line("{}", text);
        layer_.line("token outputs:surface");
        layer_.close();
    }

private:
    void open_shader(const std::string& name, std::string_view id) {
        layer_.open({"Shader", name});
        layer_.set("uniform token info:id", id);
    }

    template <class Value>
    void input(std::string_view type, std::string_view name, const Value& value,
               std::string_view source) {
        inputs_.push_back(
            source.empty()
                ? fmt::format("{} inputs:{} = {}", type, name, literal(value))
                : fmt::format("{} inputs:{}.connect = <{}/{}>", type, name, path_, source));
    }

    /// Returns the shader that gives the texture's UVs.
    std::string add_uvs(const Texture& texture, const std::string& name) {
        std::string reader = name + "Primvar";
        open_shader(reader, "UsdPrimvarReader_float2");
        layer_.set("string inputs:varname",
                   uv_primvar(texture.uv_set < uv_sets_ ? texture.uv_set : 0));
        layer_.line("float2 outputs:result");
        layer_.close();
        if (texture.uv_scale == Vec2(1) && texture.uv_rotation == 0 && texture.uv_offset == Vec2(0))
            return reader;
        open_shader(name + "Transform", "UsdTransform2d");
        layer_.line("float2 inputs:in.connect = <{}/{}.outputs:result>", path_, reader);
        layer_.set("float2 inputs:scale", texture.uv_scale);
        layer_.set("float inputs:rotation", glm::degrees(texture.uv_rotation));
        layer_.set("float2 inputs:translation", texture.uv_offset);
        layer_.line("float2 outputs:result");
        layer_.close();
        return name + "Transform";
    }

    /// False if the material has no such texture that can be written.
    bool add_texture(TextureRole role, const std::string& name, const Vec4f& scale,
                     const Vec4f& bias = Vec4f(0)) {
        const Texture* texture = material_.texture(role);
        if (texture == nullptr) return false;
        const auto [asset, is_new] = assets_.try_emplace(texture->image);
        if (is_new) asset->second = writer_.store_image(writer_.character.images[texture->image]);
        if (asset->second.empty()) return false;
        if (texture->nearest || (role == TextureRole::normal && texture->strength != 1))
            writer_.report.warn(
                "material", "left out the filtering of textures, or the strength of normal maps");

        const std::string uvs = add_uvs(*texture, name);
        const bool is_color = role == TextureRole::base_color || role == TextureRole::emissive;
        open_shader(name, "UsdUVTexture");
        layer_.line("asset inputs:file = {0}{1}{0}",
                    asset->second.find('@') == std::string::npos ? "@" : "@@@", asset->second);
        layer_.line("float2 inputs:st.connect = <{}/{}.outputs:result>", path_, uvs);
        layer_.set("token inputs:sourceColorSpace", is_color ? "sRGB" : "raw");
        layer_.set("token inputs:wrapS", wrap_words.at(static_cast<std::size_t>(texture->wrap_u)));
        layer_.set("token inputs:wrapT", wrap_words.at(static_cast<std::size_t>(texture->wrap_v)));
        if (scale != Vec4f(1)) layer_.set("float4 inputs:scale", scale);
        if (bias != Vec4f(0)) layer_.set("float4 inputs:bias", bias);
        layer_.line("float3 outputs:rgb");
        for (const char channel : {'r', 'g', 'b', 'a'}) layer_.line("float outputs:{}", channel);
        layer_.close();
        return true;
    }

    void add_opacity(bool has_color) {
        std::string_view source = has_color ? "Color.outputs:a" : "";
        if (add_texture(TextureRole::opacity, "Opacity", Vec4f(material_.base_color.a))) {
            const Image& image =
                writer_.character.images[material_.texture(TextureRole::opacity)->image];
            source = may_have_alpha(image.bytes) ? "Opacity.outputs:a" : "Opacity.outputs:r";
        }
        input("float", "opacity", double{material_.base_color.a}, source);
        if (material_.alpha_mode == AlphaMode::mask)
            input("float", "opacityThreshold", material_.alpha_cutoff, "");
    }

    void add_metallic_roughness() {
        const auto metallic = static_cast<float>(material_.metallic);
        const auto roughness = static_cast<float>(material_.roughness);
        std::string_view metallic_source;
        std::string_view roughness_source;
        if (add_texture(TextureRole::metallic_roughness, "Packed", {1, roughness, metallic, 1})) {
            metallic_source = "Packed.outputs:b";
            roughness_source = "Packed.outputs:g";
        }
        if (add_texture(TextureRole::metallic, "Metallic", Vec4f(metallic)))
            metallic_source = "Metallic.outputs:r";
        if (add_texture(TextureRole::roughness, "Roughness", Vec4f(roughness)))
            roughness_source = "Roughness.outputs:r";
        input("float", "metallic", material_.metallic, metallic_source);
        input("float", "roughness", material_.roughness, roughness_source);
    }

    Writer& writer_;
    LayerText& layer_;
    const Material& material_;
    std::string path_;
    std::map<Index, std::string>& assets_;
    Index uv_sets_;  ///< That every mesh with this material has.
    std::vector<std::string> inputs_;
};

}  // namespace

void write_materials(Writer& writer) {
    const std::vector<Material>& materials = writer.character.materials;
    if (materials.empty()) return;
    std::vector<Index> uv_sets(materials.size(), no_index);
    for (const Mesh& mesh : writer.character.meshes) {
        for (const Index material : mesh.face_materials) {
            if (material == no_index) continue;
            uv_sets[material] =
                std::min(uv_sets[material], static_cast<Index>(mesh.uv_sets.size()));
        }
    }
    Identifiers identifiers;
    std::map<Index, std::string> assets;
    writer.layer.open({"Scope", "Materials"});
    for (std::size_t at = 0; at < materials.size(); ++at) {
        const Material& material = materials[at];
        const std::string identifier = identifiers.make(material.name);
        writer.material_paths.push_back("/Character/Materials/" + identifier);
        writer.layer.open(
            {"Material", identifier, material.name, {}, own_data(material.properties)});
        NetworkWriter(writer, material, writer.material_paths.back(), assets, uv_sets[at]).write();
        writer.layer.close();
        if (material.unlit) writer.report.warn("material", "unlit materials are lit in USD");
    }
    writer.layer.close();
}

}  // namespace sinew::usd
