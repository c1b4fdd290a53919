#include "render/shading.hpp"

#include <glm/common.hpp>
#include <glm/mat3x2.hpp>

#include "model/math.hpp"

namespace sinew::render {
namespace {

struct Light {
    Vec3f direction;  ///< Towards the light, in view space, of unit length.
    Vec3f color;
};

// A portrait studio: a warm key from the upper left, a cool fill from the right, a rim from
// behind, and a sky that is brighter than the floor. They total about 1 where the key is full on.
constexpr Light key{{-0.50F, 0.56F, 0.66F}, {0.80F, 0.76F, 0.69F}};
constexpr Light fill{{0.80F, 0.0F, 0.60F}, {0.17F, 0.19F, 0.22F}};
constexpr Light rim{{0.66F, 0.45F, -0.60F}, {0.50F, 0.52F, 0.56F}};
constexpr Vec3f sky_color{0.27F, 0.29F, 0.32F};
constexpr Vec3f floor_color{0.17F, 0.16F, 0.15F};
constexpr Vec3f key_halfway{-0.274F, 0.307F, 0.911F};  ///< Between the key and the eye.

Vec3f diffuse_light(const Vec3f& normal) {
    Vec3f sum = glm::mix(floor_color, sky_color, (normal.y + 1) / 2);
    for (const Light& light : {key, fill, rim}) {
        sum += light.color * std::max(glm::dot(normal, light.direction), 0.0F);
    }
    return sum;
}

/// What every surface reflects whatever its colour, so that a black one still shows its form.
float sheen(const Vec3f& normal, float gloss) {
    const float facing = std::max(glm::dot(normal, key_halfway), 0.0F);
    const float broad = facing * facing * facing * facing;
    const float tighter = broad * broad * broad;
    return 0.012F * broad + 0.12F * gloss * tighter * tighter * tighter;
}

}  // namespace

Shader::Shader(const Camera& camera, const Drawable& drawable, const Facet& facet,
               const Paint& paint)
    : drawable_(drawable), facet_(facet), paint_(paint) {
    const auto [a, b, c] = drawable.points_of(facet);
    const Vec3 first = camera.to_view(a);
    Vec3 facing =
        unit_or(glm::cross(camera.to_view(b) - first, camera.to_view(c) - first), Vec3(0, 0, 1));
    if (glm::dot(facing, first) > 0) facing = -facing;

    Mat3 normals(facing, facing, facing);
    if (!drawable.normals.empty()) {
        for (int corner = 0; corner < 3; ++corner) {
            normals[corner] = camera.world_to_view * Vec3(drawable.normals[facet.corners[corner]]);
        }
        // The winding plays no part, so mirrored and inside-out meshes are lit like any other.
        if (glm::dot(normals * Vec3(1.0), facing) < 0) normals = -normals;
    }
    normals_ = normals;
}

Vec4f Shader::surface(const Fragment& fragment) const {
    Vec4f color = paint_.color * sample(paint_.color_map, fragment);
    color.a *= sample(paint_.opacity_map, fragment).a;
    if (paint_.tinted && !drawable_.colors.empty()) {
        const auto [a, b, c] = facet_.corners;
        color *= drawable_.colors[a] * fragment.weights.x +
                 drawable_.colors[b] * fragment.weights.y +
                 drawable_.colors[c] * fragment.weights.z;
    }
    return color;
}

Vec3f Shader::radiance(const Fragment& fragment, const Vec3f& color) const {
    if (!paint_.lit) return color;
    const Vec3f normal = unit_or(normals_ * fragment.weights, Vec3f(0, 0, 1));
    return color * diffuse_light(normal) + sheen(normal, paint_.gloss) +
           paint_.emissive * Vec3f(sample(paint_.emissive_map, fragment));
}

Vec4f Shader::sample(const std::optional<Sampler>& map, const Fragment& fragment) const {
    const std::span<const UvSet> sets = drawable_.uv_sets;
    if (!map) return Vec4f(1.0F);
    if (sets.empty()) return map->sample({});
    const std::vector<Vec2f>& uvs = sets[map->uv_set() < sets.size() ? map->uv_set() : 0].uvs;
    const auto [a, b, c] = facet_.corners;
    const glm::mat3x2 to_uv(uvs[a], uvs[b], uvs[c]);
    return map->sample(
        {to_uv * fragment.weights, to_uv * fragment.per_column, to_uv * fragment.per_row});
}

}  // namespace sinew::render
