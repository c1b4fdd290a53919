#pragma once

#include "avatar/settings.hpp"
#include "base/budget.hpp"
#include "sinew/model/report.hpp"

namespace sinew::avatar {

/// Rotates a node from its rest by what another does.
struct Constraint {
    enum class Kind { roll, aim, rotation };

    Kind kind = Kind::rotation;
    Index source = no_index;
    Vec3 axis{1, 0, 0};  ///< In the node's own space.
    double weight = 1;
};

/// By the node that each moves. Those that have lost a node are left out.
std::map<Index, Constraint> find_constraints(const Settings& settings);

/// Such as `X` for a roll, and `NegativeY` for an aim.
std::string axis_word(const Constraint& constraint);

/// Replaces the rotation keys of constrained nodes, on each frame of the clips from `first` on.
void bake_constraints(Character& character, std::size_t first, Budget& budget, Report& report);

}  // namespace sinew::avatar
