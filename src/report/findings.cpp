#include "sinew/pipeline/findings.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/messages.hpp"
#include "report/diff.hpp"
#include "report/findings.hpp"
#include "report/json.hpp"
#include "sinew/pipeline/jobs.hpp"

namespace sinew {
namespace {

JsonValue place_json(const FindingPlace& place) {
    JsonValue json = JsonValue::object();
    if (!place.mesh.empty()) json["mesh"] = place.mesh;
    if (place.point) json["point"] = *place.point;
    if (place.face) json["face"] = *place.face;
    if (!place.node.empty()) json["node"] = place.node;
    if (!place.clip.empty()) json["clip"] = place.clip;
    if (place.seconds) json["time"] = *place.seconds;
    return json;
}

std::string count_of(std::span<const Finding> findings, FindingSeverity severity) {
    return counted(std::ranges::count(findings, severity, &Finding::severity),
                   severity_name(severity));
}

}  // namespace

const char* severity_name(FindingSeverity severity) {
    if (severity == FindingSeverity::error) return "error";
    return severity == FindingSeverity::warning ? "warning" : "note";
}

std::string place_text(const FindingPlace& place) {
    std::string text;
    const auto add = [&](const std::string& part) { text += (text.empty() ? "" : ", ") + part; };
    if (!place.mesh.empty()) add("mesh " + in_quotes(place.mesh));
    if (place.point) add(fmt::format("point {}", *place.point));
    if (place.face) add(fmt::format("face {}", *place.face));
    if (!place.node.empty()) add("node " + in_quotes(place.node));
    if (!place.clip.empty()) add("clip " + in_quotes(place.clip));
    if (place.seconds) add(fmt::format("{:.3f} s", *place.seconds));
    return text;
}

std::string tally(std::span<const Finding> findings) {
    return fmt::format("{}, {}, {}", count_of(findings, FindingSeverity::error),
                       count_of(findings, FindingSeverity::warning),
                       count_of(findings, FindingSeverity::note));
}

std::string describe_findings(std::span<const Finding> findings) {
    std::string text;
    for (const Finding& finding : findings) {
        text += fmt::format("{} {}: {}\n", severity_name(finding.severity), finding.rule,
                            printable(finding.message));
        const std::string place = place_text(finding.place);
        if (!place.empty()) text += fmt::format("  where:  {}\n", printable(place));
        if (finding.effect_mm) {
            text += fmt::format("  effect: {}\n", millimetres(*finding.effect_mm));
        }
        text += fmt::format("  remedy: {}\n\n", finding.remedy);
    }
    return text + tally(findings) + "\n";
}

std::string describe_findings_json(std::span<const Finding> findings) {
    const JsonValue list = list_of(findings, [](const Finding& finding) -> JsonValue {
        JsonValue json{{"rule", finding.rule},
                       {"severity", severity_name(finding.severity)},
                       {"message", finding.message},
                       {"count", finding.count},
                       {"place", place_json(finding.place)},
                       {"effect_mm", finding.effect_mm ? JsonValue(*finding.effect_mm) : nullptr},
                       {"remedy", finding.remedy}};
        if (const std::optional<BudgetExcess>& excess = finding.budget) {
            json["budget"] = {{"figure", excess->figure},
                              {"limit", excess->limit},
                              {"flags", or_null(excess->flags)},
                              {"estimate", excess->is_estimate}};
        }
        return json;
    });
    return json_text({{"findings", list}});
}

std::string describe_changes(std::span<const Change> changes) {
    std::string text = changes.empty() ? "nothing to repair\n" : "";
    for (const Change& change : changes) {
        text += fmt::format("{}: {}; the surface moved {}\n", change.rule,
                            printable(change.message), millimetres(change.moved_mm));
    }
    return text;
}

std::string describe_changes_json(std::span<const Change> changes) {
    const JsonValue list = list_of(changes, [](const Change& change) -> JsonValue {
        return {{"rule", change.rule}, {"message", change.message}, {"moved_mm", change.moved_mm}};
    });
    return json_text({{"changes", list}});
}

}  // namespace sinew
