#pragma once

#include "formats/collada/document.hpp"

namespace sinew::collada {

/// A node's transform elements. Their product, in order, is its local matrix.
struct TransformStack {
    enum class Kind { matrix, translate, rotate, scale, lookat, skew };

    struct Step {
        Kind kind = Kind::matrix;
        std::string_view sid;
        std::size_t first = 0;  ///< Where its numbers are.
        std::size_t size = 0;
    };

    std::vector<Step> steps;
    std::vector<double> numbers;  ///< Of all the steps, as stored.

    /// `values` takes the place of `numbers`.
    [[nodiscard]] Mat4 matrix(std::span<const double> values) const;
};

TransformStack read_transforms(const Document& document, Element node);

}  // namespace sinew::collada
