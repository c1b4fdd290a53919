#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sinew/model/character.hpp"
#include "sinew/model/report.hpp"

/// Finds what is wrong with a valid character, and repairs it.
namespace sinew {

enum class FindingSeverity {
    error,    ///< Certainly wrong. A rule that guesses never gives one.
    warning,  ///< Probably wrong, or wrong in some engines.
    note,     ///< Often meant.
};

/// Where a fault is at its worst. Parts that do not apply are empty.
struct FindingPlace {
    std::string mesh;
    std::optional<Index> point;
    std::optional<Index> face;
    std::string node;
    std::string clip;
    std::optional<double> seconds;
};

/// A figure that is over its budget.
struct BudgetExcess {
    std::uint64_t figure = 0;
    std::uint64_t limit = 0;
    /// Of `sinew convert`, with their values, that meet the limit. Empty if none would.
    std::string flags;
    bool is_estimate = false;  ///< The flags were not tried.
};

/// All that one rule found in one mesh or clip, or in the character as a whole.
struct Finding {
    std::string rule;  ///< A stable id, such as `weight-sum`.
    FindingSeverity severity = FindingSeverity::note;
    std::string message;
    std::size_t count = 1;  ///< Of the points, faces, keys or names at fault.
    FindingPlace place;
    /// How far the surface is from where it should be, at worst over the poses examined.
    std::optional<double> effect_mm;
    std::string remedy;
    std::optional<BudgetExcess> budget;  ///< Only from `check_budget`.
};

struct CheckOptions {
    std::vector<std::string> ignore;  ///< Ids of rules to leave out.
    unsigned max_influences = 4;      ///< What the engine takes on one point: at least 1.
};

/// Errors come first, then warnings, then notes. `reading` is the report from loading the
/// character, which knows what a reader left out. Throws `Error` for an unknown rule.
[[nodiscard]] std::vector<Finding> check(const Character& character,
                                         const CheckOptions& options = {},
                                         const Report& reading = {});

struct FixOptions {
    CheckOptions check;
    std::vector<std::string> rules;  ///< Repairs to make besides the safe ones.
    const Report* report = nullptr;  ///< If given, it can cancel, between two repairs.
};

struct Change {
    std::string rule;
    std::string message;
    double moved_mm = 0;  ///< How far the surface moved, at worst over the poses examined.
};

/// Makes the safe repairs and those asked for. Throws `Error`, having changed nothing, for a rule
/// that is unknown or has no repair. Any change removes the levels of detail.
std::vector<Change> fix(Character& character, const FixOptions& options = {});

enum class RepairKind { none, on_request, safe };

struct RuleInfo {
    std::string_view id;
    std::string_view summary;
    RepairKind repair = RepairKind::none;
    std::string_view remedy;  ///< What to do by hand.
};

/// Every rule, in the order in which repairs are made.
[[nodiscard]] std::vector<RuleInfo> check_rules();

}  // namespace sinew
