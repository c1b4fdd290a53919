#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/messages.hpp"
#include "base/progress.hpp"
#include "check/rules/rules.hpp"
#include "edit/levels.hpp"
#include "skeleton/names.hpp"
#include "weights/matching/extract.hpp"

namespace sinew {
namespace rules {
namespace {

using PartRule = std::optional<Fault> (*)(const CheckContext&, Index);

Faults examine_each(const CheckContext& context, std::size_t count, PartRule rule) {
    Faults faults;
    for (Index part = 0; part < count; ++part) {
        if (std::optional<Fault> fault = rule(context, part)) faults.push_back(std::move(*fault));
    }
    return faults;
}

template <PartRule Examine>
Faults each_mesh(const CheckContext& context) {
    return examine_each(context, context.character.meshes.size(), Examine);
}

template <PartRule Examine>
Faults each_skin(const CheckContext& context) {
    return examine_each(context, context.character.meshes.size(),
                        [](const CheckContext& p, Index mesh) {
                            return p.character.meshes[mesh].skin ? Examine(p, mesh) : std::nullopt;
                        });
}

template <PartRule Examine>
Faults each_clip(const CheckContext& context) {
    return examine_each(context, context.character.clips.size(), Examine);
}

/// The glTF reader has to bind such points to some joint, so only its report knows of them.
Faults unweighted_as_read(const CheckContext& context) {
    Faults faults = each_skin<unweighted>(context);
    if (const std::size_t count = context.reading.count("unweighted-vertex"); count > 0) {
        faults.push_back({error,
                          fmt::format("no weight on {} of the file, which Sinew binds to the "
                                      "first joint that each names",
                                      counted(count, "point")),
                          count});
    }
    return faults;
}

/// Those that have no rule of their own.
Faults reading_loss(const CheckContext& context) {
    Faults faults;
    for (const Report::Entry& entry : context.reading.entries()) {
        const bool has_rule = has_word(
            {&entry.id, 1}, {"unweighted-vertex", "shear", "orphan-track", "skipped-channel"});
        if (entry.is_loss && !has_rule) faults.push_back({error, entry.message, entry.count});
    }
    return faults;
}

struct Rule {
    RuleInfo info;
    Faults (*find)(const CheckContext&);
};

using enum RepairKind;

// In the order of repair: each may rely on those above it.
constexpr std::array<Rule, 24> table{{
    {{"reading-loss", "shape or motion that was lost in reading the inputs", none,
      "Export again with what the message names baked, converted to polygons, supplied or left "
      "out."},
     reading_loss},
    {{"scale", "a figure far too large or too small", on_request,
      "Export with the scene's real units."},
     scale},
    {{"up-axis", "a figure that lies down or stands on its head", on_request, "Export with Y up."},
     up_axis},
    {{"vrm-facing", "a character from VRM 0.x, which faces -Z", on_request,
      "Convert it to .vrm, or with --forward +z."},
     vrm_facing},
    {{"mirrored", "left-named joints on the figure's right", on_request,
      "Undo the swapped or negated axis in the export, or rename the joints."},
     mirrored},
    {{"degenerate", "faces with no area", on_request, "Merge their points or delete them."},
     each_mesh<degenerate>},
    {{"inside-out", "faces that look inward", safe, "Recalculate the normals to point outside."},
     each_mesh<inside_out>},
    {{"uv-overlap", "faces that share a part of the texture", none,
      "Lay the UVs out apart before baking textures or weight maps; otherwise it is harmless."},
     each_mesh<uv_overlap>},
    {{"negative-weight", "weights below zero", safe, "Prune the weights and normalise them."},
     each_skin<negative_weight>},
    {{"weight-sum", "weights that do not total one", safe, "Normalise the weights."},
     each_skin<weight_sum>},
    {{"unweighted", "points of a skin with no weight", safe, "Paint weights on them."},
     unweighted_as_read},
    {{"stray-weight", "a point pulled by a far joint that its neighbours ignore", on_request,
      "Remove that joint from the point."},
     each_skin<stray_weight>},
    {{"seam-tear", "points that coincide at rest and part when posed", safe,
      "Give both sides of the seam the same weights, or merge the points."},
     each_skin<seam_tear>},
    {{"influences", "more joints on a point than an engine takes", on_request,
      "Limit the influences, or give your engine's limit with --max-influences."},
     each_skin<influences>},
    {{"bind-mismatch", "inverse binds that are singular or disagree", none,
      "Put the skeleton in its bind pose and bind every mesh again, keeping the weights."},
     bind_mismatch},
    {{"unbound-limb", "limbs that follow far joints instead of their own", none,
      "Bind the body to the whole skeleton, or copy good weights with `sinew weights transfer`."},
     unbound_limb},
    {{"shear", "motion that translation, rotation and scale cannot hold", none,
      "Scale parent joints evenly, or have the engine multiply whole matrices."},
     shear},
    {{"rotation-flip", "a joint that spins within a frame", on_request,
      "Run an Euler filter on the curves and bake again."},
     each_clip<rotation_flip>},
    {{"orphan-track", "keys for no joint", on_request,
      "Give the joints the same names in every file, and export no controls."},
     orphan_track},
    {{"dead-frames", "a clip that stands still for much of its length", on_request,
      "Set the export range to the keys."},
     each_clip<dead_frames>},
    {{"loop-gap", "a cycle that jumps when it starts again", on_request,
      "If it is to loop, export the cycle alone, with its first pose on the last frame too."},
     each_clip<loop_gap>},
    {{"unused-joint", "joints of a skin that move nothing", on_request,
      "Export only deforming bones, unless the game attaches things to these."},
     unused_joint},
    {{"duplicate-name", "nodes, clips or morphs with the same name", safe, "Rename them."},
     duplicate_name},
    {{"missing-texture", "images that cannot be found", none,
      "Put the images beside the input, or name their folder with --search-path."},
     missing_texture},
}};

const Rule& rule_named(const std::string& id) {
    std::string ids;
    for (const Rule& rule : table) {
        if (rule.info.id == id) return rule;
        ids.append(ids.empty() ? "" : ", ").append(rule.info.id);
    }
    throw Error(ErrorCode::usage, "there is no rule " + in_quotes(id),
                fmt::format("The rules are {}.", ids));
}

bool lists(const std::vector<std::string>& ids, const Rule& rule) {
    return std::find(ids.begin(), ids.end(), rule.info.id) != ids.end();
}

void require_sense(const Character& character, const CheckOptions& options) {
    for (const std::string& id : options.ignore) rule_named(id);
    if (options.max_influences == 0) {
        throw Error(ErrorCode::usage, "a point cannot have no influences", "Allow 1 or more.");
    }
    require_more_than_weights(character);
}

/// Where a rule has the same to remark of many meshes or clips, the worst speaks for the rest.
void fold_notes(Faults& faults) {
    constexpr std::ptrdiff_t most_notes = 3;
    const auto notes = std::stable_partition(faults.begin(), faults.end(),
                                             [](const Fault& one) { return one.severity != note; });
    if (faults.end() - notes <= most_notes) return;
    std::iter_swap(notes, std::max_element(notes, faults.end(), [](const Fault& a, const Fault& b) {
                       return std::pair(a.effect, a.count) < std::pair(b.effect, b.count);
                   }));
    std::vector<std::string> others;
    for (const Fault& fault : std::span(notes + 1, faults.end())) {
        others.push_back(fault.place.mesh.empty() ? fault.place.clip : fault.place.mesh);
    }
    notes->message += "; likewise in " + list_names(others, 4);
    faults.erase(notes + 1, faults.end());
}

Finding to_finding(const RuleInfo& rule, const Fault& fault) {
    Finding finding{std::string(rule.id), fault.severity, fault.message, fault.count, fault.place};
    if (fault.effect) finding.effect_mm = *fault.effect * 1000;
    finding.remedy = rule.remedy;
    // What may well be meant gets no advice to change it.
    if (!fault.repair || (fault.repair->is_guess && fault.severity == note)) return finding;
    finding.remedy += rule.repair == safe && !fault.repair->is_guess
                          ? " `sinew fix` repairs it."
                          : fmt::format(" `sinew fix --rule {}` repairs it.", rule.id);
    return finding;
}

void repair_once(Character& character, const FixOptions& options, std::vector<Change>& changes) {
    const Report nothing_read;
    std::optional<CheckContext> context;
    for (const Rule& rule : table) {
        const bool is_asked = lists(options.rules, rule);
        if (lists(options.check.ignore, rule) || (!is_asked && rule.info.repair != safe)) continue;
        if (options.report != nullptr) throw_if_cancelled(*options.report);
        if (!context) context.emplace(character, options.check, nothing_read);
        const Faults faults = rule.find(*context);
        for (const Fault& fault : faults) {
            if (!fault.repair || (fault.repair->is_guess && !is_asked)) continue;
            context.reset();
            changes.push_back({std::string(rule.info.id), fault.repair->description,
                               fault.repair->apply(character) * 1000});
        }
    }
}

}  // namespace
}  // namespace rules

std::vector<RuleInfo> check_rules() {
    std::vector<RuleInfo> all;
    all.reserve(rules::table.size());
    for (const rules::Rule& rule : rules::table) all.push_back(rule.info);
    return all;
}

std::vector<Finding> check(const Character& character, const CheckOptions& options,
                           const Report& reading) {
    if (!character.levels.empty()) return check(at_level(character, 0), options, reading);
    rules::require_sense(character, options);
    const rules::CheckContext context(character, options, reading);
    std::vector<Finding> findings;
    for (const rules::Rule& rule : rules::table) {
        if (rules::lists(options.ignore, rule)) continue;
        throw_if_cancelled(reading);
        rules::Faults faults = rule.find(context);
        rules::fold_notes(faults);
        for (const rules::Fault& fault : faults) {
            findings.push_back(rules::to_finding(rule.info, fault));
        }
    }
    std::stable_sort(findings.begin(), findings.end(),
                     [](const Finding& a, const Finding& b) { return a.severity < b.severity; });
    return findings;
}

std::vector<Change> fix(Character& character, const FixOptions& options) {
    if (!character.levels.empty()) {
        Character full = at_level(character, 0);
        std::vector<Change> changes = fix(full, options);
        if (!changes.empty()) character = std::move(full);
        return changes;
    }
    rules::require_sense(character, options.check);
    for (const std::string& id : options.rules) {
        const RuleInfo& rule = rules::rule_named(id).info;
        if (rule.repair != RepairKind::none) continue;
        throw Error(ErrorCode::usage, fmt::format("{} has no automatic repair", id),
                    std::string(rule.remedy));
    }

    // One repair can uncover a fault for another, and a second run must find nothing to do.
    constexpr int most_rounds = 8;
    std::vector<Change> changes;
    for (int round = 0; round < most_rounds; ++round) {
        const std::size_t before = changes.size();
        rules::repair_once(character, options, changes);
        if (changes.size() == before) break;
    }
    return changes;
}

}  // namespace sinew
