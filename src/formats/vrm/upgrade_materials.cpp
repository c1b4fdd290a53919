#include <set>

#include "formats/gltf/asset.hpp"
#include "formats/vrm/upgrade.hpp"

namespace sinew::vrm {
namespace {

/// One of `materialProperties`: the values of a Unity shader.
class OldMaterial {
public:
    OldMaterial(Json source, const Json& root)
        : source_(std::move(source)), textures_(root["textures"].size()) {}

    [[nodiscard]] std::string_view shader() const { return source_["shader"].text(""); }
    [[nodiscard]] bool is_toon() const { return shader() == "VRM/MToon"; }
    [[nodiscard]] double queue() const { return source_["renderQueue"].number(0); }

    [[nodiscard]] double number(const char* name, double fallback) const {
        return source_["floatProperties"][name].number(fallback);
    }

    [[nodiscard]] std::string_view alpha_mode() const {
        const double mode = number("_BlendMode", 0);
        if (mode >= 2 || has_keyword("_ALPHABLEND_ON") ||
            shader().starts_with("VRM/UnlitTransparent"))
            return "BLEND";
        const bool cuts =
            mode == 1 || has_keyword("_ALPHATEST_ON") || shader() == "VRM/UnlitCutout";
        return cuts ? "MASK" : "OPAQUE";
    }

    [[nodiscard]] bool blends_with_depth() const {
        return alpha_mode() == "BLEND" &&
               (number("_ZWrite", 0) == 1 || shader() == "VRM/UnlitTransparentZWrite");
    }

    [[nodiscard]] glm::dvec4 stored_color(const char* name, const Vec3& fallback) const {
        return leading_numbers(source_["vectorProperties"][name], {fallback, 1});
    }

    /// Unity stores all but the emission with a gamma.
    [[nodiscard]] json color(const char* name, const Vec3& fallback) const {
        return gltf::array_of(
            glm::pow(glm::clamp(Vec3(stored_color(name, fallback)), 0.0, 1.0), Vec3(2.2)));
    }

    /// Sets `owner[key]`, if it has that texture. All but a matcap lie as the main texture does.
    void add_texture(std::string_view name, json& owner, const char* key) const {
        const Json index = source_["textureProperties"][name];
        if (!is_set(index) || index.whole() >= textures_) return;
        owner[key] = {{"index", index.whole()}};
        const glm::dvec4 plain(0, 0, 1, 1);
        const glm::dvec4 place = leading_numbers(source_["vectorProperties"]["_MainTex"], plain);
        if (place != plain && name != "_SphereAdd") {
            owner[key]["extensions"]["KHR_texture_transform"] =
                texture_placement({place.x, place.y}, {place.z, place.w});
        }
    }

private:
    [[nodiscard]] bool has_keyword(const char* name) const {
        return source_["keywordMap"][name].flag();
    }

    Json source_;
    std::size_t textures_;
};

json upgrade_toon(const OldMaterial& old) {
    // 0.x shades from `shift` to `lit` in the cosine to the light; 1.0 has their middle and width.
    const double shift = old.number("_ShadeShift", 0);
    const double lit = glm::mix(1.0, shift, old.number("_ShadeToony", 0.9));
    const double outline = old.number("_OutlineWidthMode", 0);
    const char* outline_mode = outline == 1 ? "worldCoordinates" : "none";
    json toon{
        {"shadeColorFactor", old.color("_ShadeColor", {0.97, 0.81, 0.86})},
        {"shadingShiftFactor", 0 - (lit + shift) / 2},
        {"shadingToonyFactor", std::clamp(1 - (lit - shift) / 2, 0.0, 1.0)},
        {"giEqualizationFactor",
         std::clamp(1 - old.number("_IndirectLightIntensity", 0.1), 0.0, 1.0)},
        {"parametricRimColorFactor", old.color("_RimColor", Vec3(0))},
        {"parametricRimFresnelPowerFactor", old.number("_RimFresnelPower", 1)},
        {"parametricRimLiftFactor", old.number("_RimLift", 0)},
        {"rimLightingMixFactor", old.number("_RimLightingMix", 0)},
        {"outlineWidthMode", outline == 2 ? "screenCoordinates" : outline_mode},
        // From centimetres, or from hundredths of half of the screen's height.
        {"outlineWidthFactor", old.number("_OutlineWidth", 0) / (outline == 2 ? 200 : 100)},
        {"outlineColorFactor", old.color("_OutlineColor", Vec3(0))},
        {"outlineLightingMixFactor",
         old.number("_OutlineColorMode", 0) == 1 ? old.number("_OutlineLightingMix", 1) : 0},
        {"uvAnimationScrollXSpeedFactor", old.number("_UvAnimScrollX", 0)},
        {"uvAnimationScrollYSpeedFactor", 0 - old.number("_UvAnimScrollY", 0)},
        {"uvAnimationRotationSpeedFactor", glm::radians(360 * old.number("_UvAnimRotation", 0))}};
    old.add_texture("_ShadeTexture", toon, "shadeMultiplyTexture");
    old.add_texture("_SphereAdd", toon, "matcapTexture");
    old.add_texture("_RimTexture", toon, "rimMultiplyTexture");
    old.add_texture("_OutlineWidthTexture", toon, "outlineWidthMultiplyTexture");
    old.add_texture("_UvAnimMaskTexture", toon, "uvAnimationMaskTexture");
    toon["matcapFactor"] = gltf::array_of(Vec3(toon.contains("matcapTexture") ? 1 : 0));
    return toon;
}

/// The render queues in use by materials that blend: without depth, and with it.
using RenderQueues = std::array<std::set<double>, 2>;

/// 1.0 keeps only their order: from -9 to 0 without depth, and from 0 to 9 with it.
std::ptrdiff_t queue_offset(const OldMaterial& old, const RenderQueues& queues) {
    if (old.alpha_mode() != "BLEND") return 0;
    const auto rank_in = [&](auto first, const auto& last) {
        std::ptrdiff_t rank = 0;
        for (; first != last && *first != old.queue() && rank < 9; ++first) ++rank;
        return rank;
    };
    return old.blends_with_depth() ? rank_in(queues[1].begin(), queues[1].end())
                                   : -rank_in(queues[0].rbegin(), queues[0].rend());
}

json upgrade_material(const OldMaterial& old, const Json& source, const RenderQueues& queues) {
    // These fail unless they are objects.
    std::ignore = source["pbrMetallicRoughness"].keys();
    std::ignore = source["extensions"].keys();
    json out = source.raw();
    json& pbr = out["pbrMetallicRoughness"];
    pbr["baseColorFactor"] = old.color("_Color", Vec3(1));
    pbr["baseColorFactor"].push_back(old.stored_color("_Color", Vec3(1)).a);
    old.add_texture("_MainTex", pbr, "baseColorTexture");
    out["alphaMode"] = old.alpha_mode();
    out["alphaCutoff"] = old.number("_Cutoff", 0.5);
    out["extensions"]["KHR_materials_unlit"] = json::object();
    if (!old.is_toon()) return out;

    out["doubleSided"] = old.number("_CullMode", 2) == 0;
    out["emissiveFactor"] = gltf::array_of(Vec3(old.stored_color("_EmissionColor", Vec3(0))));
    old.add_texture("_EmissionMap", out, "emissiveTexture");
    old.add_texture("_BumpMap", out, "normalTexture");
    if (out["normalTexture"].is_object())
        out["normalTexture"]["scale"] = old.number("_BumpScale", 1);
    json& toon = out["extensions"]["VRMC_materials_mtoon"] = upgrade_toon(old);
    toon["specVersion"] = "1.0";
    toon["transparentWithZWrite"] = old.blends_with_depth();
    toon["renderQueueOffsetNumber"] = queue_offset(old, queues);
    return out;
}

}  // namespace

void upgrade_materials(gltf::Document& document, json& root) {
    document.attempt("vrm-left-out", "the list of toon materials", [&] {
        const Json materials = document.root()["materials"];
        const Json properties = document.root().extension(old_extension)["materialProperties"];
        RenderQueues queues;
        for (const Json& source : properties.items()) {
            if (const OldMaterial old(source, document.root()); old.alpha_mode() == "BLEND")
                queues.at(old.blends_with_depth() ? 1 : 0).insert(old.queue());
        }
        for (std::size_t at = 0; at < std::min(properties.size(), materials.size()); ++at) {
            const OldMaterial old(properties.item(at), document.root());
            if (old.is_toon() || old.shader().starts_with("VRM/Unlit"))
                root["materials"][at] = upgrade_material(old, materials.item(at), queues);
        }
    });
}

}  // namespace sinew::vrm
