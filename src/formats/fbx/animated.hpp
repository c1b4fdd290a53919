#pragma once

#include "formats/fbx/takes.hpp"

namespace sinew::fbx {

/// One property of one object over a take, through all its layers.
class Animated {
public:
    /// Layers combine these in different ways.
    enum class Kind { plain, rotation, scale };

    /// Reads the property's curves. Rotations are Euler angles in degrees, in `order`.
    Animated(const Take& take, const PropertyId& property, CurveReader& reader, const Vec3& stored,
             Kind kind = Kind::plain, const AxisOrder& order = order_xyz);

    [[nodiscard]] bool is_animated() const { return !values_.empty(); }

    /// Adds the curves that it depends on.
    void list_curves(std::vector<const Curve*>& curves) const;

    /// `seconds` are from the start of the take. It is quickest when they go forward.
    [[nodiscard]] Vec3 at(double seconds);

private:
    struct LoadedValue {
        const LayerValue& source;
        std::array<Curve, 3> curves;
        std::array<std::size_t, 3> next_keys{};
    };

    [[nodiscard]] Vec3 combine(const Vec3& below, const Vec3& own, const Layer& layer,
                               double time) const;

    const Take& take_;
    std::vector<LoadedValue> values_;
    Vec3 stored_;
    Kind kind_;
    AxisOrder order_;
};

}  // namespace sinew::fbx
