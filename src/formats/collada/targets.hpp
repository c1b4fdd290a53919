#pragma once

#include <tuple>

#include "formats/collada/scene.hpp"

namespace sinew::collada {

/// Something that channels animate, as a list of numbers.
struct Subject {
    enum class Kind { transform, visibility, morph };

    Kind kind = Kind::transform;
    Index node = no_index;  ///< Of the scene.
    Element morph;

    bool operator<(const Subject& other) const {
        return std::tie(kind, node, morph) < std::tie(other.kind, other.node, other.morph);
    }
};

struct Target {
    Subject subject;
    std::size_t first = 0;  ///< Of the subject's numbers that the channel replaces.
};

/// Resolves addresses such as `elbow/rotateZ.ANGLE`, `elbow/transform(3)(0)` and `weights(2)`.
class TargetFinder {
public:
    TargetFinder(Document& document, const Scene& scene, std::span<const Element> channels);

    [[nodiscard]] bool is_for_morph(Element channel) const;

    /// What a channel of `width` numbers animates: a node once for each of its places. If there is
    /// nothing, the report says so.
    [[nodiscard]] std::vector<Target> find(Element channel, std::size_t width) const;

private:
    struct Address;

    [[nodiscard]] std::optional<Target> in_node(Element channel, Index node, const Address& address,
                                                std::size_t width) const;

    const Document& document_;
    const Scene& scene_;
    bool has_rows_first_ = false;  ///< In `(row)(column)`.
};

}  // namespace sinew::collada
