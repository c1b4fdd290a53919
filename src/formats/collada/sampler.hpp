#pragma once

#include "animation/curve.hpp"
#include "formats/collada/document.hpp"

namespace sinew::collada {

/// A `<sampler>`: some numbers over time.
class Sampler {
public:
    /// `rate` tells keys on every frame from those between which the interpolation matters.
    /// Sixteen numbers are a matrix, unless they `are_weights`.
    Sampler(Document& document, Element sampler, double rate, bool are_weights);

    /// Of the numbers. It is 0 if there is no key.
    [[nodiscard]] std::size_t width() const { return width_; }
    /// They tell when the numbers change.
    [[nodiscard]] const std::vector<Curve>& curves() const { return curves_; }

    /// Whether it blends matrices from key to key, with no jump or repeat.
    [[nodiscard]] bool only_blends_matrices() const;

    /// Writes the first `width()` of `values`.
    void evaluate(double time, std::span<double> values) const;

private:
    std::size_t width_ = 0;
    std::vector<Curve> curves_;  ///< One for each number or, with matrices, one that counts keys.
    std::span<const double> matrices_;
};

/// The frame rate that the scene states, or else the one that the keys show.
double read_rate(Document& document, Element visual_scene);

}  // namespace sinew::collada
