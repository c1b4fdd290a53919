#pragma once

#include "formats/book/layout.hpp"
#include "formats/book/palette.hpp"
#include "sinew/model/report.hpp"

namespace sinew::book {

/// What fits in one `.mesh` and its `.weight`. Bone indices are entries of the palette.
struct Part {
    MeshFile mesh;
    std::vector<VertexWeights> weights;
};

struct Surfaces {
    std::vector<Part> parts;
    std::vector<Palette::Entry> palette;
};

/// Joins every instance into as few parts as will hold them. Throws `Error` if more bones carry
/// weight than the format can number.
Surfaces join_surfaces(const Character& character, Report& report);

}  // namespace sinew::book
