#pragma once

#include "base/budget.hpp"
#include "formats/vrm/references.hpp"
#include "sinew/model/report.hpp"

/// A VRM's `meta`: its authors, and what its licence permits.
namespace sinew::vrm {

/// The credit joins the copyright, and the whole becomes a property.
void read_terms(const Json& meta, Character& character, Budget& budget);

/// The `meta` of VRM 1.0, which permits only what all of the character's sources do. `name` is for
/// a character that has none.
json write_terms(const Character& character, const std::string& name, Report& report);

}  // namespace sinew::vrm
