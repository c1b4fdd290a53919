#pragma once

#include <array>
#include <vector>

#include "render/shading.hpp"

namespace sinew::render {

/// The depth and colour of every sample in a few rows of the picture.
class Band {
public:
    Band(int width, Range rows);

    /// Draws the parts of a triangle that hide what is behind them.
    void draw_solid(const Raster& raster, const Shader& shader, const Paint& paint);

    /// Lays the other parts of a blended triangle over what is there. Call it last, far to near.
    void draw_translucent(const Raster& raster, const Shader& shader);

    /// The mean of a pixel's samples, with premultiplied alpha.
    [[nodiscard]] Vec4f resolve(int x, int y) const;

private:
    using Nearness = std::array<float, sample_count>;

    struct Samples {
        Nearness nearness{};
        std::array<Vec4f, sample_count> colors{};

        /// Those of `coverage` that would be in front at `candidate`.
        [[nodiscard]] Coverage passing(Coverage coverage, const Nearness& candidate) const;
    };

    [[nodiscard]] std::size_t pixel(int x, int y) const {
        return static_cast<std::size_t>(y - rows_.first) * width_ + x;
    }
    Samples& samples_at(int x, int y);

    int width_;
    Range rows_;
    /// Most pixels are background, so each gets its samples when it is first drawn on.
    std::vector<Index> slots_;
    std::vector<Samples> samples_;
};

}  // namespace sinew::render
