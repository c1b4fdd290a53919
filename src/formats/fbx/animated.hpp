#pragma once

#include "formats/fbx/takes.hpp"

namespace sinew::fbx {

/// One property of one object over a take, through all its layers.
class Animated {
public:
    /// Layers combine these in different ways.
    enum class Kind { plain, rotation, scale };

    /// Rotations are Euler angles in degrees, in `order`.
    Animated(const Take& take, const Object& object, std::string_view property, const Vec3& stored,
             Kind kind = Kind::plain, const AxisOrder& order = order_xyz);

    [[nodiscard]] bool is_animated() const { return !values_.empty(); }

    /// Adds the curves that it depends on.
    void list_curves(std::vector<const Curve*>& curves) const;

    /// `seconds` are from the start of the take.
    [[nodiscard]] Vec3 at(double seconds) const;

private:
    [[nodiscard]] Vec3 combine(const Vec3& below, const Vec3& own, const Layer& layer,
                               double time) const;

    const Take& take_;
    std::span<const LayerValue> values_;
    Vec3 stored_;
    Kind kind_;
    AxisOrder order_;
};

}  // namespace sinew::fbx
