#include "sinew/pipeline/budget.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/messages.hpp"
#include "base/progress.hpp"
#include "edit/draws.hpp"
#include "pipeline/byte_budget.hpp"
#include "weights/matching/extract.hpp"
#include "weights/tools/limit.hpp"

namespace sinew {
namespace {

/// The most that one mesh has of something.
struct MeshPeak {
    std::size_t figure = 0;
    FindingPlace place;
};

MeshPeak largest_palette(const Character& character) {
    MeshPeak peak;
    for (const Mesh& mesh : character.meshes) {
        const std::size_t joints = mesh.skin ? palette_size(mesh) : 0;
        if (joints > peak.figure) peak = {joints, {mesh.name}};
    }
    return peak;
}

MeshPeak most_influences(const Character& character) {
    MeshPeak peak;
    for (const Mesh& mesh : character.meshes) {
        for (Index point = 0; mesh.skin && point < mesh.points.size(); ++point) {
            const std::size_t count = mesh.skin->weights[point].size();
            if (count > peak.figure) peak = {count, {mesh.name, point}};
        }
    }
    return peak;
}

/// Options of `convert`, and what they were found to give.
struct DrawTrial {
    std::string flags;
    std::size_t draws = 0;
};

/// Edits a copy as `convert` would, with no flag that is not needed to keep palettes to `joints`.
/// Influences are cut only as far as the fullest face demands. None if no flags would do.
std::optional<DrawTrial> try_draw_flags(const Character& character, bool joins,
                                        std::optional<std::uint64_t> joints, const Report& report) {
    const std::size_t present = std::max<std::size_t>(1, most_influences(character).figure);
    for (std::size_t influences = present; influences > 0;
         influences = std::min<std::size_t>(influences - 1, 8)) {
        Report discarded = scratch_report(report);
        Character edited = character;
        std::string flags;
        if (influences < present) {
            limit_influences(edited, influences, discarded);
            flags += fmt::format(" --max-influences {}", influences);
        }
        if (joins) {
            join_by_material(edited, discarded);
            flags += " --join-meshes";
        }
        try {
            if (joints && largest_palette(edited).figure > *joints) {
                split_by_palette(edited, *joints, discarded);
                flags += fmt::format(" --max-joints {}", *joints);
            }
            return DrawTrial{flags.erase(0, 1), count_draws(edited)};
        } catch (const Error& error) {
            if (error.code() != ErrorCode::mismatch) throw;
        }
    }
    return std::nullopt;
}

/// Gathers the findings. A remedy for joints or for draws meets both limits, if any can.
class BudgetChecker {
public:
    BudgetChecker(const Character& character, const AssetBudget& budget, const Report& report)
        : character_(character), budget_(budget), report_(report) {}

    std::vector<Finding> run() {
        if (budget_.triangles) check_triangles(*budget_.triangles);
        if (budget_.joints) check_joints(*budget_.joints);
        if (budget_.influences) check_influences(*budget_.influences);
        if (budget_.draws) check_draws(*budget_.draws);
        if (budget_.bytes) {
            if (auto finding = check_byte_budget(character_, *budget_.bytes, report_))
                findings_.push_back(std::move(*finding));
        }
        return std::move(findings_);
    }

private:
    /// `outcome` ends the remedy's sentence.
    void add(const char* noun, const char* scope, const BudgetExcess& excess,
             const std::string& outcome, const FindingPlace& place = {}) {
        std::string remedy = "No flag would meet it";
        if (!excess.flags.empty()) {
            remedy = fmt::format("`sinew convert {}` {} it", excess.flags,
                                 excess.is_estimate ? "should meet" : "meets");
        }
        findings_.push_back(
            {.rule = fmt::format("budget-{}s", noun),
             .severity = FindingSeverity::error,
             .message = fmt::format("{}{}, and the limit is {}", counted(excess.figure, noun),
                                    scope, excess.limit),
             .place = place,
             .remedy = remedy + outcome + ".",
             .budget = excess});
    }

    void check_triangles(std::uint64_t limit) {
        std::uint64_t triangles = 0;
        for (const Instance& instance : character_.instances)
            triangles += character_.meshes[instance.mesh].triangle_count();
        if (triangles <= limit) return;
        const std::uint64_t percent = 100 * limit / triangles;
        if (percent == 0) {
            add("triangle", "", {triangles, limit}, ": that is under 1% of them");
        } else {
            add("triangle", "",
                {triangles, limit, fmt::format("--lod {}% --lod-files", percent), true},
                ", in the file that ends in _LOD1");
        }
    }

    void check_influences(std::uint64_t limit) {
        const auto [figure, place] = most_influences(character_);
        if (figure <= limit) return;
        add("influence", " on one point",
            {figure, limit, fmt::format("--max-influences {}", limit)}, "", place);
    }

    void check_joints(std::uint64_t limit) {
        const auto [figure, place] = largest_palette(character_);
        if (figure <= limit) return;
        BudgetExcess excess{figure, limit};
        std::optional<DrawTrial> trial = try_draw_flags(character_, false, limit, report_);
        if (trial && budget_.draws && trial->draws > *budget_.draws) {
            const auto joined = try_draw_flags(character_, true, limit, report_);
            if (joined && joined->draws < trial->draws) trial = joined;
        }
        if (trial) excess.flags = trial->flags;
        add("joint", " in one palette", excess,
            trial ? ", with " + counted(trial->draws, "draw")
                  : ": a face needs more, even with one joint on each point",
            place);
    }

    void check_draws(std::uint64_t limit) {
        const std::size_t draws = count_draws(character_);
        if (draws <= limit) return;
        const DrawTrial alone = try_draw_flags(character_, true, {}, report_).value();
        if (alone.draws > limit) {
            add("draw", "", {draws, limit},
                fmt::format(": --join-meshes leaves {}. Share materials, or leave out meshes",
                            alone.draws));
            return;
        }
        const std::optional<DrawTrial> within =
            budget_.joints ? try_draw_flags(character_, true, budget_.joints, report_) : alone;
        const bool meets_both = within && within->draws <= limit;
        const DrawTrial& best = meets_both ? *within : alone;
        add("draw", "", {draws, limit, best.flags},
            ", with " + counted(best.draws, "draw") +
                (meets_both ? "" : ", but not within the limit on joints"));
    }

    const Character& character_;
    const AssetBudget& budget_;
    const Report& report_;
    std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> check_budget(const Character& character, const AssetBudget& budget,
                                  const Report& report) {
    for (const auto& limit :
         {budget.triangles, budget.joints, budget.influences, budget.draws, budget.bytes}) {
        if (limit == 0U) throw Error(ErrorCode::usage, "a budget cannot be 0", "Allow 1 or more.");
    }
    require_more_than_weights(character);
    return BudgetChecker(character, budget, report).run();
}

}  // namespace sinew
