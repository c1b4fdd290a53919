#pragma once

#include <set>

#include "avatar/settings.hpp"
#include "sinew/model/report.hpp"

/// An expression is a named mix of morphs. In the settings, a bind has the label of a `morph`, and
/// a `node` only where several meshes have that label.
namespace sinew::avatar {

struct MorphBind {
    Index instance = no_index;
    Index morph = no_index;
    double weight = 1;
};

/// Finds the morphs of binds, also once meshes have been joined or split.
class MorphFinder {
public:
    explicit MorphFinder(const Character& character);

    [[nodiscard]] std::span<const MorphBind> labelled(std::string_view label) const;
    [[nodiscard]] std::vector<MorphBind> find(const Json& bind, const Settings& settings) const;

private:
    const Character& character_;
    std::map<std::string, std::vector<MorphBind>, std::less<>> by_label_;
};

/// `preset` if VRM 1.0 defines an expression of this name, and else `custom`.
const char* expression_group(std::string_view name);

/// The members of both groups, by name.
std::map<std::string, Json> list_expressions(const Json& expressions);

/// Those whose meshes would lose a setting if they were joined or split: an expression of a morph
/// whose name is not theirs alone, or a first-person view other than `auto`.
std::set<Index> nodes_with_own_mesh_settings(const Character& character);

/// Throws `Error` if one is malformed.
void check_expressions(const Character& character, const Settings& settings);

/// The `expressions` of a character that has none: one for each name of a morph.
nlohmann::json expressions_for_morphs(const Character& character);

/// Weights over time, by the expressions' names.
using ExpressionKeys = std::map<std::string, Keys<double>>;

/// Gives `clip` the morph tracks that show the expressions. A character that has no settings shows
/// one by the morphs of its name.
void play_expressions(const Character& character, const ExpressionKeys& keys, Clip& clip,
                      Report& report);

/// The expressions that account for a clip's morph tracks, where any do.
ExpressionKeys expressions_in(const Character& character, const Clip& clip, Report& report);

}  // namespace sinew::avatar
