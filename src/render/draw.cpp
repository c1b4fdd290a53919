#include "render/draw.hpp"

#include <algorithm>

#include <glm/common.hpp>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_invoke.h>

#include "render/band.hpp"
#include "render/shadow.hpp"
#include "render/srgb.hpp"

namespace sinew::render {
namespace {

/// One thread draws each band, in the order of the triangles, so threads cannot affect the result.
constexpr int band_height = 16;

/// The triangles that the camera sees, and for each band those that reach into it.
struct DrawList {
    std::vector<ScreenTriangle> triangles;
    std::vector<std::vector<Index>> bands;
};

DrawList make_draw_list(const Scene& scene, const Camera& camera) {
    DrawList list;
    std::size_t facet_count = 0;
    for (const Drawable& drawable : scene.drawables) facet_count += drawable.facets.size();
    list.triangles.reserve(facet_count);
    for (Index index = 0; index < scene.drawables.size(); ++index) {
        const Drawable& drawable = scene.drawables[index];
        for (Index facet = 0; facet < drawable.facets.size(); ++facet) {
            const auto [a, b, c] = drawable.points_of(drawable.facets[facet]);
            if (!is_drawable(a) || !is_drawable(b) || !is_drawable(c)) continue;
            clip_and_project(camera, {camera.to_view(a), camera.to_view(b), camera.to_view(c)},
                             index, facet, list.triangles);
        }
    }

    list.bands.resize((camera.height - 1) / band_height + 1);
    for (Index index = 0; index < list.triangles.size(); ++index) {
        const Range rows = rows_of(list.triangles[index]);
        const int end = std::min(rows.end, camera.height);
        for (int band = std::max(rows.first, 0) / band_height; band * band_height < end; ++band) {
            list.bands[band].push_back(index);
        }
    }
    return list;
}

/// Grows as the triangle comes nearer.
float sorting_key(const ScreenTriangle& triangle) {
    const auto& [a, b, c] = triangle.weights_over_depth;
    const Vec3f sum = a + b + c;
    return sum.x + sum.y + sum.z;
}

void draw_triangles(const Scene& scene, const Camera& camera, const DrawList& list,
                    std::span<const Index> indices, Band& band) {
    const auto with_shader = [&](Index index, auto use) {
        const ScreenTriangle& triangle = list.triangles[index];
        const Drawable& drawable = scene.drawables[triangle.drawable];
        const Facet& facet = drawable.facets[triangle.facet];
        const Paint& paint = scene.paints[facet.paint];
        use(Raster(triangle), Shader(camera, drawable, facet, paint), paint);
    };

    std::vector<std::pair<float, Index>> blended;
    for (const Index index : indices) {
        with_shader(index, [&](const Raster& raster, const Shader& shader, const Paint& paint) {
            band.draw_solid(raster, shader, paint);
            if (paint.alpha_mode == AlphaMode::blend) {
                blended.emplace_back(sorting_key(list.triangles[index]), index);
            }
        });
    }
    std::sort(blended.begin(), blended.end());
    for (const auto& entry : blended) {
        with_shader(entry.second, [&](const Raster& raster, const Shader& shader, const Paint&) {
            band.draw_translucent(raster, shader);
        });
    }
}

void lay_over_background(const Scene& scene, const Shadow& shadow, const Band& band, int y,
                         Bitmap& picture) {
    const Srgb& srgb = Srgb::tables();
    const float down = (static_cast<float>(y) + 0.5F) / static_cast<float>(picture.height);
    const Vec3f background = glm::mix(scene.top_color, scene.bottom_color, down);
    const std::vector<float> darkness = shadow.row(y);
    std::uint8_t* out = &picture.rgba[4 * picture.width * y];
    for (int x = 0; x < static_cast<int>(picture.width); ++x) {
        const Vec4f front = band.resolve(x, y);
        const Vec3f color = Vec3f(front) + background * ((1 - darkness[x]) * (1 - front.a));
        for (int channel = 0; channel < 3; ++channel) *out++ = srgb.encode(color[channel]);
        *out++ = 255;
    }
}

}  // namespace

Bitmap draw(const Scene& scene, const Camera& camera) {
    DrawList list;
    std::optional<Shadow> shadow;
    tbb::parallel_invoke([&] { list = make_draw_list(scene, camera); },
                         [&] { shadow.emplace(scene, camera); });

    Bitmap picture{static_cast<std::size_t>(camera.width), static_cast<std::size_t>(camera.height)};
    picture.rgba.resize(4 * picture.width * picture.height);
    tbb::parallel_for(0, static_cast<int>(list.bands.size()), [&](int index) {
        const Range rows{index * band_height, std::min((index + 1) * band_height, camera.height)};
        Band band(camera.width, rows);
        draw_triangles(scene, camera, list, list.bands[index], band);
        for (int y = rows.first; y < rows.end; ++y) {
            lay_over_background(scene, *shadow, band, y, picture);
        }
    });
    return picture;
}

}  // namespace sinew::render
