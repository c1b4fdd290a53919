#pragma once

#include "sinew/model/character.hpp"
#include "sinew/model/report.hpp"

namespace sinew::pack {

/// The farthest of `count` keys that `reaches` accepts from `from`, or else the next.
template <class Reaches>
std::size_t farthest_key(std::size_t from, std::size_t count, const Reaches& reaches) {
    // Strides double while they reach and then halve, so a long straight run stays quick.
    std::size_t to = from + 1;
    bool grows = true;
    for (std::size_t stride = 1; stride > 0; stride = grows ? stride * 2 : stride / 2) {
        const bool fits = to + stride < count && reaches(to + stride);
        to += fits ? stride : 0;
        grows = grows && fits;
    }
    return to;
}

/// Leaves out the keys without which the surface stays within `tolerance` metres, by the measure
/// that packing uses. Splines keep theirs. Returns how many went.
std::size_t reduce_keys(Character& character, double tolerance, const Report& report);

}  // namespace sinew::pack
