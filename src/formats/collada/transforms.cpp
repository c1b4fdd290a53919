#include "formats/collada/transforms.hpp"

#include <array>
#include <cmath>

#include <glm/gtc/matrix_transform.hpp>

#include "model/math.hpp"

namespace sinew::collada {
namespace {

/// From `eye`, -Z points at `target`.
Mat4 look_at(const Vec3& eye, const Vec3& target, const Vec3& up) {
    const Vec3 z = unit_or(eye - target, Vec3(0, 0, 1));
    const Vec3 x = unit_or(glm::cross(up, z), Vec3(1, 0, 0));
    return {glm::dmat4x3(x, glm::cross(z, x), z, eye)};
}

/// As in RenderMan: points slide parallel to `along` until `axis` has rotated by `angle`.
Mat4 skew_matrix(double angle, const Vec3& axis, const Vec3& along) {
    const Vec3 slide = unit_or(along, Vec3(0));
    const Vec3 across = unit_or(axis - glm::dot(axis, slide) * slide, Vec3(0));
    const double before = std::atan2(glm::dot(axis, slide), glm::dot(axis, across));
    return {Mat3(1.0) +
            (std::tan(before + angle) - std::tan(before)) * glm::outerProduct(slide, across)};
}

Mat4 step_matrix(TransformStack::Kind kind, std::span<const double> values) {
    const auto vector = [&](std::size_t at) {
        return Vec3(values[at], values[at + 1], values[at + 2]);
    };
    const Mat4 none(1.0);
    switch (kind) {
        using enum TransformStack::Kind;
        case matrix:
            return matrix_of(values);
        case translate:
            return glm::translate(none, vector(0));
        case scale:
            return glm::scale(none, vector(0));
        case lookat:
            return look_at(vector(0), vector(3), vector(6));
        case skew:
            return skew_matrix(glm::radians(values[0]), vector(1), vector(4));
        case rotate:
            break;
    }
    const Vec3 axis = unit_or(vector(0), Vec3(0));
    return axis == Vec3(0) ? none : glm::rotate(none, glm::radians(values[3]), axis);
}

}  // namespace

Mat4 TransformStack::matrix(std::span<const double> values) const {
    Mat4 product(1.0);
    for (const Step& step : steps)
        product *= step_matrix(step.kind, values.subspan(step.first, step.size));
    return product;
}

TransformStack read_transforms(const Document& document, Element node) {
    // In the order of `Kind`, with their counts of numbers.
    constexpr std::array<std::pair<std::string_view, std::size_t>, 6> kinds{{{"matrix", 16},
                                                                             {"translate", 3},
                                                                             {"rotate", 4},
                                                                             {"scale", 3},
                                                                             {"lookat", 9},
                                                                             {"skew", 7}}};
    TransformStack stack;
    for (const Element child : node.children()) {
        for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
            const auto [name, size] = kinds[kind];
            if (!is(child, name)) continue;
            const std::vector<double> values = document.numbers(child, size);
            if (values.size() > size) throw document.fault(child, "has too many numbers");
            stack.steps.push_back({static_cast<TransformStack::Kind>(kind),
                                   child.attribute("sid").value(), stack.numbers.size(), size});
            stack.numbers.insert(stack.numbers.end(), values.begin(), values.end());
        }
    }
    return stack;
}

}  // namespace sinew::collada
