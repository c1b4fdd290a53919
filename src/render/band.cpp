#include "render/band.hpp"

namespace sinew::render {
namespace {

/// A blended surface counts as solid from this alpha. Most of a typical one is, and the depth
/// buffer puts that in order exactly, as sorting triangles cannot.
constexpr float solid_alpha = 0.99F;

std::array<float, sample_count> nearness_of_samples(const Raster& raster, Vec2 corner) {
    std::array<float, sample_count> nearness{};
    for (std::size_t sample = 0; sample < sample_count; ++sample) {
        nearness[sample] = raster.nearness_at(corner + sample_offset(sample));
    }
    return nearness;
}

/// Tests each sample by itself, so that the edge of a cut-out is as smooth as a triangle's.
Coverage unmasked(Coverage coverage, const Raster& raster, const Shader& shader, Vec2 corner,
                  float cutoff) {
    for (std::size_t sample = 0; sample < sample_count; ++sample) {
        if (covers(coverage, sample) &&
            shader.surface(raster.fragment_at(corner + sample_offset(sample))).a < cutoff) {
            coverage &= ~(1U << sample);
        }
    }
    return coverage;
}

/// Keeps a very bright sample from swamping its pixel, and turns NaN into 0.
float displayable(float value) {
    return value > 0 ? std::min(value, 1.0F) : 0;
}

Vec4f opaque(const Vec3f& color) {
    return {displayable(color.r), displayable(color.g), displayable(color.b), 1};
}

}  // namespace

Band::Band(int width, Range rows)
    : width_(width), rows_(rows), slots_(pixel(0, rows.end), no_index) {
    samples_.reserve(slots_.size());
}

void Band::draw_solid(const Raster& raster, const Shader& shader, const Paint& paint) {
    raster.scan(width_, rows_, [&](int x, int y, Coverage coverage) {
        const Vec2 corner(x, y);
        const Nearness nearness = nearness_of_samples(raster, corner);
        Samples& samples = samples_at(x, y);
        Coverage seen = samples.passing(coverage, nearness);
        if (paint.alpha_mode == AlphaMode::mask) {
            seen = unmasked(seen, raster, shader, corner, paint.alpha_cutoff);
        }
        if (seen == 0) return;

        const Fragment fragment = raster.fragment_at(corner + centroid(coverage));
        const Vec4f surface = shader.surface(fragment);
        if (paint.alpha_mode == AlphaMode::blend && surface.a < solid_alpha) return;
        const Vec4f color = opaque(shader.radiance(fragment, surface));
        for (std::size_t sample = 0; sample < sample_count; ++sample) {
            if (!covers(seen, sample)) continue;
            samples.nearness[sample] = nearness[sample];
            samples.colors[sample] = color;
        }
    });
}

void Band::draw_translucent(const Raster& raster, const Shader& shader) {
    raster.scan(width_, rows_, [&](int x, int y, Coverage coverage) {
        const Vec2 corner(x, y);
        Samples& samples = samples_at(x, y);
        // The solid parts of this triangle fail here, being no nearer than themselves.
        const Coverage seen = samples.passing(coverage, nearness_of_samples(raster, corner));
        if (seen == 0) return;

        const Fragment fragment = raster.fragment_at(corner + centroid(coverage));
        const Vec4f surface = shader.surface(fragment);
        const float alpha = displayable(surface.a);
        const Vec4f color = opaque(shader.radiance(fragment, surface)) * alpha;
        for (std::size_t sample = 0; sample < sample_count; ++sample) {
            Vec4f& behind = samples.colors[sample];
            if (covers(seen, sample)) behind = color + behind * (1 - alpha);
        }
    });
}

Vec4f Band::resolve(int x, int y) const {
    const Index slot = slots_[pixel(x, y)];
    Vec4f sum(0.0F);
    if (slot == no_index) return sum;
    for (const Vec4f& color : samples_[slot].colors) sum += color;
    return sum / float{sample_count};
}

Coverage Band::Samples::passing(Coverage coverage, const Nearness& candidate) const {
    Coverage nearer = 0;
    for (std::size_t sample = 0; sample < sample_count; ++sample) {
        nearer |= static_cast<Coverage>(candidate[sample] > nearness[sample]) << sample;
    }
    return coverage & nearer;
}

Band::Samples& Band::samples_at(int x, int y) {
    Index& slot = slots_[pixel(x, y)];
    if (slot == no_index) {
        slot = static_cast<Index>(samples_.size());
        samples_.emplace_back();
    }
    return samples_[slot];
}

}  // namespace sinew::render
