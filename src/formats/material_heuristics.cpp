#include "formats/material_heuristics.hpp"

#include <algorithm>
#include <cmath>

#include "image/image.hpp"
#include "io/text.hpp"
#include "model/math.hpp"

namespace sinew {
namespace {

/// Whoever needs the pixels reports an image that is damaged.
std::optional<Bitmap> try_decode(const Image& image, const Input& input) {
    try {
        return decode_image(image.bytes, input.options().limits);
    } catch (const Error&) {
        return std::nullopt;
    }
}

/// Whether alpha is mostly at its two extremes, and reaches both.
bool is_two_toned(const Bitmap& bitmap) {
    std::size_t clear = 0;
    std::size_t solid = 0;
    for (std::size_t at = 3; at < bitmap.rgba.size(); at += 4) {
        clear += bitmap.rgba[at] < 32 ? 1 : 0;
        solid += bitmap.rgba[at] > 223 ? 1 : 0;
    }
    return clear > 0 && solid > 0 && 2 * (clear + solid) >= bitmap.width * bitmap.height;
}

std::size_t texel_of(double coordinate, Wrap wrap, std::size_t size) {
    if (!std::isfinite(coordinate)) return 0;
    const double share = wrap == Wrap::clamp ? std::clamp(coordinate, 0.0, 1.0)
                                             : coordinate - std::floor(coordinate);
    return std::min(static_cast<std::size_t>(share * static_cast<double>(size)), size - 1);
}

bool is_clear_at(const Bitmap& bitmap, const Texture& texture, Vec2 uv) {
    uv *= texture.uv_scale;
    uv = std::cos(texture.uv_rotation) * uv + std::sin(texture.uv_rotation) * Vec2(-uv.y, uv.x) +
         texture.uv_offset;
    const std::size_t x = texel_of(uv.x, texture.wrap_u, bitmap.width);
    const std::size_t y = bitmap.height - 1 - texel_of(uv.y, texture.wrap_v, bitmap.height);
    return bitmap.rgba[4 * (y * bitmap.width + x) + 3] < 128;
}

/// The UVs of a face's corners.
using UvFace = std::span<const Vec2f>;

/// The `number`th of a sequence of points that covers a face evenly, and keeps off its edges.
Vec2 point_on(UvFace face, std::size_t number) {
    const Vec2 steps = static_cast<double>(number) * Vec2(0.7548776662, 0.5698402910) + 0.3;
    Vec2 shares = glm::fract(steps);
    if (shares.x + shares.y > 1) shares = 1.0 - shares;
    shares = glm::mix(shares, Vec2(1.0 / 3), 0.1);
    const std::size_t corner = 1 + number % (face.size() - 2);
    const Vec2 origin = face[0];
    return origin + shares.x * (Vec2(face[corner]) - origin) +
           shares.y * (Vec2(face[corner + 1]) - origin);
}

struct Coverage {
    std::size_t cut = 0;   ///< Faces that a mask would take something from.
    std::size_t gone = 0;  ///< Those of them that it would leave nothing of.
};

Coverage measure_coverage(const Bitmap& bitmap, const Texture& texture,
                          std::span<const UvFace> faces) {
    const std::size_t samples = std::clamp<std::size_t>(16384 / faces.size(), 8, 512);
    Coverage coverage;
    for (const UvFace face : faces) {
        std::size_t clear = 0;
        for (std::size_t number = 0; number < samples; ++number)
            clear += is_clear_at(bitmap, texture, point_on(face, number)) ? 1 : 0;
        coverage.cut += clear > 0 ? 1 : 0;
        coverage.gone += clear == samples ? 1 : 0;
    }
    return coverage;
}

/// For each material, the faces that show its colour map.
std::vector<std::vector<UvFace>> textured_faces(const Character& character) {
    std::vector<std::vector<UvFace>> faces(character.materials.size());
    for (const Mesh& mesh : character.meshes) {
        for (std::size_t face = 0; face < mesh.faces.size() && !mesh.uv_sets.empty(); ++face) {
            const Index material = mesh.material_of(face);
            if (material == no_index) continue;
            const Texture* map = character.materials[material].texture(TextureRole::base_color);
            if (map == nullptr) continue;
            const UvSet& set = mesh.uv_sets[map->uv_set < mesh.uv_sets.size() ? map->uv_set : 0];
            faces[material].push_back(
                UvFace(set.uvs).subspan(mesh.faces.start(face), mesh.faces[face].size()));
        }
    }
    return faces;
}

void judge_alpha(Material& material, const Bitmap& bitmap, bool may_cut,
                 std::span<const UvFace> faces, OtherAlpha other, Report& report) {
    if (faces.empty()) return;
    const Coverage coverage =
        measure_coverage(bitmap, *material.texture(TextureRole::base_color), faces);
    if (coverage.cut == 0) return;
    // No one models faces in order to hide them whole.
    if (may_cut && 3 * coverage.gone <= faces.size()) {
        material.alpha_mode = AlphaMode::mask;
        report.note("alpha-cut-out", "took the alpha of colour maps for a cut-out");
    } else if (other == OtherAlpha::blends) {
        material.alpha_mode = AlphaMode::blend;
    } else {
        report.note("alpha-ignored",
                    "kept materials opaque whose colour map has an alpha that is no cut-out: if it "
                    "is transparency, link it as that");
    }
}

bool is_black(const ColorSet& set) {
    return std::ranges::all_of(set.colors,
                               [](const Vec4f& color) { return Vec3f(color) == Vec3f(0); });
}

}  // namespace

NormalMaps::Content NormalMaps::content_of(const Image& image) const {
    const std::optional<Bitmap> bitmap = try_decode(image, input_);
    if (!bitmap) return Content::unknown;
    // An odd stride does not keep to a few columns.
    const std::size_t pixels = bitmap->width * bitmap->height;
    const std::size_t stride = (pixels / 65536) | 1U;
    std::size_t colored = 0;
    std::size_t normals = 0;
    for (std::size_t at = 0; at < pixels; at += stride) {
        const std::uint8_t* pixel = &bitmap->rgba[4 * at];
        const auto [least, most] = std::minmax({pixel[0], pixel[1], pixel[2]});
        // Compression tints a grey a little, and the space between UV shells is often black.
        if (most - least <= 12) continue;
        ++colored;
        const Vec3 normal = Vec3(pixel[0], pixel[1], pixel[2]) / 127.5 - 1.0;
        normals += normal.z > 0.5 && std::abs(glm::length(normal) - 1) < 0.2 ? 1 : 0;
    }
    if (100 * colored * stride < pixels) return Content::grey;
    return 3 * normals >= 2 * colored ? Content::normals : Content::colors;
}

bool NormalMaps::accepts(Index image, Slot slot) {
    // Decoding takes longer than all the rest of reading, so a name that agrees is believed.
    const Image& source = character_.images[image];
    const std::string leaf = source.name.substr(source.name.find_last_of("/\\") + 1);
    if (slot == Slot::normal && lower_case(leaf).find("normal") != std::string::npos) return true;

    const auto [known, is_new] = contents_.try_emplace(image);
    if (is_new) known->second = content_of(source);
    const bool is_height =
        known->second == Content::grey || (known->second == Content::colors && slot == Slot::bump);
    input_.report().note("height-map", "left out bump maps of heights: bake them to normal maps",
                         is_height ? 1 : 0);
    return !is_height;
}

void drop_repeated_opacity(Material& material) {
    const Texture* color = material.texture(TextureRole::base_color);
    if (color == nullptr) return;
    std::erase_if(material.textures, [image = color->image](const Texture& texture) {
        return texture.role == TextureRole::opacity && texture.image == image;
    });
}

void find_cut_outs(Character& character, Input& input, OtherAlpha other) {
    std::map<Index, std::vector<Index>> users_of_image;
    for (Index index = 0; index < character.materials.size(); ++index) {
        const Material& material = character.materials[index];
        const Texture* color = material.texture(TextureRole::base_color);
        if (color != nullptr && material.alpha_mode == AlphaMode::opaque)
            users_of_image[color->image].push_back(index);
    }
    std::erase_if(users_of_image, [&](const auto& users) {
        return !may_have_alpha(character.images[users.first].bytes);
    });
    if (users_of_image.empty()) return;

    const std::vector<std::vector<UvFace>> faces = textured_faces(character);
    for (const auto& [image, users] : users_of_image) {
        const std::optional<Bitmap> bitmap = try_decode(character.images[image], input);
        if (!bitmap) continue;
        const bool may_cut = is_two_toned(*bitmap);
        for (const Index user : users)
            judge_alpha(character.materials[user], *bitmap, may_cut, faces[user], other,
                        input.report());
    }
}

void mark_black_colors(Character& character, Report& report) {
    // On a character that is painted by its vertices, a part with no texture may well be black.
    const bool is_painted = std::ranges::any_of(character.meshes, [](const Mesh& mesh) {
        return !mesh.color_sets.empty() && !is_black(mesh.color_sets[0]);
    });
    const auto is_textured = [&](Index material) {
        return material != no_index &&
               character.materials[material].texture(TextureRole::base_color) != nullptr;
    };
    for (Mesh& mesh : character.meshes) {
        if (mesh.color_sets.empty() || !is_black(mesh.color_sets[0])) continue;
        if (is_painted && std::ranges::none_of(mesh.face_materials, is_textured)) continue;
        mesh.color_sets[0].is_data = true;
        report.note("black-colors",
                    "kept vertex colours that are all black as data, which darkens nothing");
    }
}

}  // namespace sinew
