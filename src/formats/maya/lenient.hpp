#pragma once

#include <string>

#include "formats/maya/graph.hpp"
#include "io/text.hpp"

// For the parts of a scene that a character can do without.
namespace sinew::maya {

/// The next number, or 0 for one that is not finite. Maya saves those as its C library prints
/// them: `nan`, `-nan(ind)`, `inf`, `-1.#IND` or `1.#QNAN`.
inline double number_or_zero(const Graph& graph, Words& words) {
    const Words before = words;
    if (const std::optional<double> value = words.maybe_number()) return *value;
    const std::string text = lower_case(Words(before).word());
    if (!text.ends_with("nan") && !text.ends_with("inf") && !text.ends_with("#ind"))
        return Words(before).number();
    if (words.rest().starts_with("ind)") || words.rest().starts_with("snan)")) words.word();
    graph.input().report().warn(
        "not-a-number", "took UVs, colours, normals, tweaks or tangents that are not finite as 0");
    return 0;
}

}  // namespace sinew::maya
