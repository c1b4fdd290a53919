#include "formats/collada/materials.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "image/image.hpp"
#include "io/text.hpp"
#include "io/uri.hpp"
#include "model/math.hpp"

namespace sinew::collada {
namespace {

Wrap wrap_of(std::string_view mode) {
    if (mode == "MIRROR") return Wrap::mirror;
    return mode == "CLAMP" || mode == "BORDER" ? Wrap::clamp : Wrap::repeat;
}

Texture read_placement(const Document& document, Element texture, Element sampler) {
    const auto maya = [&](const char* name, double otherwise) {
        const std::vector<double> values = document.setting(extra_of(texture, name));
        return values.empty() ? otherwise : values[0];
    };
    return {.wrap_u = wrap_of(document.text(sampler.child("wrap_s"))),
            .wrap_v = wrap_of(document.text(sampler.child("wrap_t"))),
            .nearest = document.text(sampler.child("magfilter")) == "NEAREST",
            .uv_scale = {maya("repeatU", 1), maya("repeatV", 1)},
            .uv_offset = {maya("offsetU", 0), maya("offsetV", 0)}};
}

Bytes read_hex(const Document& document, Element element) {
    std::string digits = document.text(element);
    std::erase_if(digits, [](char letter) { return static_cast<unsigned char>(letter) <= ' '; });
    Bytes bytes(digits.size() / 2);
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        const char* pair = &digits[2 * at];
        if (std::from_chars(pair, pair + 2, bytes[at], 16).ptr != pair + 2)
            throw document.fault(element, "is not hexadecimal");
    }
    return bytes;
}

/// A program's own setting, which may hang on the technique, the profile or the effect.
Element effect_extra(Element shader, const char* name) {
    Element found;
    for (Element owner = shader; !found && !owner.empty() && !is(owner, "library_effects");
         owner = owner.parent())
        found = extra_of(owner, name);
    return found;
}

}  // namespace

MaterialReader::MaterialReader(const Document& document, Character& character)
    : document_(document), character_(character), normal_maps_(character, document.input) {
    // Until they began to state the mode, these two meant its opposite.
    const std::string tool =
        document.text(document.root.first_element_by_path("asset/contributor/authoring_tool"));
    if (tool.starts_with("FBX COLLADA") || tool.starts_with("Google SketchUp"))
        default_opaque_ = "RGB_ZERO";
}

std::vector<Index> MaterialReader::bind(Element instance, const Geometry& geometry) {
    std::map<std::string_view, Element> bindings;
    for (const Element binding :
         instance.child("bind_material").child("technique_common").children("instance_material"))
        bindings.emplace(binding.attribute("symbol").value(), binding);
    document_.input.budget().spend(bindings.size() + geometry.symbols.size(), 64, "the materials");

    std::vector<Index> materials;
    for (const std::string_view symbol : geometry.symbols) {
        // Some exporters bind nothing, and take the material's id for its symbol.
        const Element binding = bindings[symbol];
        const Element source = document_.find(
            instance, binding.empty() ? symbol : binding.attribute("target").value(), "material");
        const auto [known, is_new] = materials_.try_emplace(source, no_index);
        if (is_new && !source.empty()) {
            known->second = static_cast<Index>(character_.materials.size());
            character_.materials.push_back(read_material(source, binding, geometry));
        }
        if (!source && !binding.empty())
            document_.input.report().warn("missing-material",
                                          "left out materials that are missing");
        materials.push_back(known->second);
    }
    return materials;
}

Material MaterialReader::read_material(Element source, Element binding, const Geometry& geometry) {
    const Element effect =
        document_.find(source, source.child("instance_effect").attribute("url").value(), "effect");
    const Element element =
        effect.child("profile_COMMON").child("technique").find_child([](Element child) {
            return is(child, "phong") || is(child, "blinn") || is(child, "lambert") ||
                   is(child, "constant");
        });
    Material material{name_of(source)};
    if (!element) {
        document_.input.report().note("custom-shader", "left out effects with no common profile");
        return material;
    }
    const Shader shader{element, binding, geometry};
    // A texture stands in place of its colour.
    const auto color = [&](const char* slot, TextureRole role, float otherwise) {
        const bool is_mapped = add_texture(shader, element.child(slot), role, material);
        return glm::clamp(Vec3f(value_of(element.child(slot), Vec4f(is_mapped ? 1 : otherwise))),
                          0.0F, 1.0F);
    };
    material.unlit = is(element, "constant");
    material.base_color = {
        color(material.unlit ? "emission" : "diffuse", TextureRole::base_color, 0.8F), 1};
    if (!material.unlit) material.emissive = color("emission", TextureRole::emissive, 0);
    // This matches the width of the Phong highlight.
    const double exponent = std::max(value_of(element.child("shininess"), Vec4f(0)).x, 0.0F);
    material.roughness = std::pow(2 / (exponent + 2), 0.25);
    material.double_sided = document_.flag(effect_extra(element, "double_sided"), false);
    read_opacity(shader, material);
    for (const Element slot :
         {effect_extra(element, "bump"), element.child("normal"), element.child("bump")})
        add_texture(shader, slot, TextureRole::normal, material);
    for (const char* slot : {"ambient", "specular", "reflective"}) {
        document_.input.report().note(
            "skipped-texture", "skipped textures that have no place in a metal/roughness material",
            element.child(slot).child("texture").empty() ? 0 : 1);
    }
    return material;
}

void MaterialReader::read_opacity(const Shader& shader, Material& material) {
    const Element slot = shader.element.child("transparent");
    if (add_texture(shader, slot, TextureRole::opacity, material)) {
        const Image& image = character_.images[material.textures.back().image];
        drop_repeated_opacity(material);
        if (material.texture(TextureRole::opacity) != nullptr || may_have_alpha(image.bytes))
            material.alpha_mode = AlphaMode::blend;
        return;
    }
    if (!slot.child("texture").empty()) return;
    const std::string_view mode = slot.attribute("opaque").as_string(default_opaque_);
    const Vec4f filter = value_of(slot, Vec4f(1));
    const float amount =
        value_of(shader.element.child("transparency"), Vec4f(1)).x *
        (mode.starts_with("RGB") ? glm::dot(Vec3f(filter), Vec3f(0.212671F, 0.71516F, 0.072169F))
                                 : filter.a);
    const float opacity = mode.ends_with("ZERO") ? 1 - amount : amount;
    // No one exports a wholly invisible material.
    if (opacity < 1e-3F || opacity > 0.999F) return;
    material.base_color.a = opacity;
    material.alpha_mode = AlphaMode::blend;
}

bool MaterialReader::add_texture(const Shader& shader, Element slot, TextureRole role,
                                 Material& material) {
    const Element source = slot.child("texture");
    if (!source || material.texture(role) != nullptr) return false;
    // 1.4 goes from a sampler through a surface to the image, and 1.5 without the surface. Some
    // exporters name the image at once.
    const std::string_view name = source.attribute("texture").value();
    const Element sampler = parameter(source, name).child("sampler2D");
    const std::string surface = document_.text(sampler.child("source"));
    Element image;
    for (const std::string& id :
         {document_.text(parameter(source, surface).child("surface").child("init_from")),
          std::string(sampler.child("instance_image").attribute("url").value()), surface,
          std::string(name)}) {
        if (!image) image = document_.find(source, id, "image");
    }
    if (!image) {
        document_.input.report().warn("missing-texture", "left out textures that name no image");
        return false;
    }
    Texture texture = read_placement(document_, source, sampler);
    texture.role = role;
    texture.image = image_of(image);
    const Element uvs = shader.binding.find_child_by_attribute(
        "bind_vertex_input", "semantic", source.attribute("texcoord").value());
    const std::vector<unsigned>& sets = shader.geometry.uv_numbers;
    const auto set = std::ranges::find(sets, uvs.attribute("input_set").as_uint());
    if (!uvs.empty() && set != sets.end()) texture.uv_set = static_cast<Index>(set - sets.begin());

    const auto kind = is(slot, "bump") ? NormalMaps::Slot::bump : NormalMaps::Slot::normal;
    if (role == TextureRole::normal && !normal_maps_.accepts(texture.image, kind)) return false;
    material.textures.push_back(texture);
    return !character_.images[texture.image].bytes.empty();
}

/// A colour, or a number as the first part.
Vec4f MaterialReader::value_of(Element slot, const Vec4f& otherwise) const {
    if (const Element param = slot.child("param"))
        slot = parameter(slot, param.attribute("ref").value());
    const Element holder = slot.find_child([](Element child) {
        return is(child, "color") || std::string_view(child.name()).starts_with("float");
    });
    const std::vector<double> numbers = document_.setting(holder);
    Vec4f value = numbers.empty() ? otherwise : Vec4f(1);
    for (int part = 0; part < 4 && part < std::ssize(numbers); ++part)
        value[part] = static_cast<float>(numbers[part]);
    return value;
}

Element MaterialReader::parameter(Element user, std::string_view sid) const {
    for (Element scope = user; !scope.empty() && !is(scope, "library_effects");
         scope = scope.parent()) {
        for (const Element param : scope.children("newparam")) {
            document_.input.budget().spend(1, 1, "the materials");
            if (param.attribute("sid").value() == sid) return param;
        }
    }
    return {};
}

Index MaterialReader::image_of(Element image) {
    const Element from = image.child("init_from");
    const Element hex = from.child("hex").empty() ? image.child("data") : from.child("hex");
    const std::string url = document_.text(from.child("ref").empty() ? from : from.child("ref"));
    const bool is_embedded = !hex.empty() || url.starts_with("data:");
    const auto [known, is_new] =
        images_.try_emplace(is_embedded ? std::string("#") + image.attribute("id").value() : url,
                            static_cast<Index>(character_.images.size()));
    if (!is_new) return known->second;
    if (!hex.empty()) {
        character_.images.push_back({name_of(image), read_hex(document_, hex)});
    } else if (is_embedded) {
        std::optional<Bytes> bytes = decode_base64(std::string_view(url).substr(url.find(',') + 1));
        if (!bytes) throw document_.fault(from, "is not base64");
        character_.images.push_back({name_of(image), std::move(*bytes)});
    } else {
        // Exporters that escape nothing may have a % in a name.
        const std::string path = lower_case(url).starts_with("file://") ? url.substr(7) : url;
        character_.images.push_back(document_.input.read_image({percent_decode(path), path}));
    }
    return known->second;
}

}  // namespace sinew::collada
