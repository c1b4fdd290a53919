#include "report/diff.hpp"

#include <fmt/format.h>

#include "base/messages.hpp"
#include "report/json.hpp"
#include "sinew/pipeline/jobs.hpp"

namespace sinew {

std::string millimetres(double amount) {
    return fmt::format("{:.{}f} mm", amount,
                       amount >= 100  ? 0
                       : amount >= 10 ? 1
                       : amount >= 1  ? 2
                                      : 3);
}

std::string place_of(const Diff::Worst& worst) {
    std::string when =
        worst.clip ? fmt::format("{:.4g} s into clip {}", worst.seconds, in_quotes(*worst.clip))
                   : "in the stored pose";
    if (worst.bent_joint) when = fmt::format("with {} bent", in_quotes(*worst.bent_joint));
    if (worst.morph) when = "with morph " + in_quotes(*worst.morph);
    return fmt::format("point {} of {}, on joint {}, {}", worst.point, in_quotes(worst.mesh),
                       in_quotes(worst.joint), when);
}

std::string describe(const Diff& found) {
    std::string text = fmt::format("{}: worst {}, RMS {}, over {} points in {} {}poses\n",
                                   found.is_same() ? "same" : "different",
                                   millimetres(found.max_mm), millimetres(found.rms_mm),
                                   found.points, found.poses, found.is_sampled ? "sampled " : "");
    if (found.max_mm >= 0.0005) text += printable("worst at " + place_of(found.worst)) + "\n";
    for (const Difference& difference : found.differences)
        text += printable(difference.kind + ": " + difference.message) + "\n";
    for (const std::string& part : found.not_compared)
        text += printable("not compared: " + part) + "\n";
    return text;
}

std::string describe_json(const Diff& found) {
    const Diff::Worst& worst = found.worst;
    JsonValue differences = JsonValue::array();
    for (const Difference& difference : found.differences)
        differences.push_back({{"kind", difference.kind}, {"message", difference.message}});
    JsonValue json{{"same", found.is_same()},
                   {"max_mm", found.max_mm},
                   {"rms_mm", found.rms_mm},
                   {"points", found.points},
                   {"poses", found.poses},
                   {"worst",
                    {{"mesh", worst.mesh},
                     {"point", worst.point},
                     {"joint", worst.joint},
                     {"clip", or_null(worst.clip)},
                     {"time", worst.seconds},
                     {"bent_joint", or_null(worst.bent_joint)}}},
                   {"differences", differences},
                   {"not_compared", found.not_compared},
                   {"sampled", found.is_sampled}};
    if (worst.morph) json["worst"]["morph"] = *worst.morph;
    return json_text(json);
}

std::string describe(const Verification& verification) {
    const std::string error = "worst error " + millimetres(verification.diff.max_mm);
    if (verification.passed) return "verified: " + error + "\n";
    return printable(fmt::format("not verified: {} at {} ({})", error,
                                 place_of(verification.diff.worst), verification.cause)) +
           "\n";
}

std::string describe_verdict(const Conversion& conversion) {
    if (conversion.verified && conversion.verification) return describe(*conversion.verification);
    std::string text;
    for (const std::string& reason : conversion.reasons)
        text += printable("not verified: " + reason) + "\n";
    return text;
}

std::string describe(const Packing& packing) {
    const std::string size = fmt::format("packed: {} bytes", packing.file_bytes);
    if (packing.clip_bytes == 0) return size + "\n";
    return fmt::format("{}, of which clips take {} and are within {}\n", size, packing.clip_bytes,
                       millimetres(packing.error * 1000));
}

std::string describe(const RetargetedClip& clip) {
    std::string text =
        fmt::format("retargeted {}: limbs off by {:.1f} degrees, stretch {:.1f}%",
                    printable(in_quotes(clip.name)), clip.limb_degrees, 100 * clip.stretch);
    if (clip.foot_slide && clip.ground_error)
        text += fmt::format(", foot slide {:.3f} legs/s, ground error {:.3f} legs",
                            *clip.foot_slide, *clip.ground_error);
    return text + "\n";
}

std::string describe(const LodResult& level) {
    return fmt::format(
        "level {}: {} of {} triangles ({:.3g}%), worst error {}, RMS {}{}\n", level.level,
        level.triangles, level.full_triangles,
        100.0 * static_cast<double>(level.triangles) / static_cast<double>(level.full_triangles),
        millimetres(level.max_mm), millimetres(level.rms_mm),
        level.is_sampled ? ", in sampled poses" : "");
}

std::string describe_json(const Conversion& conversion) {
    JsonValue json{{"files", list_of(conversion.files_written, path_text)},
                   {"packing", nullptr},
                   {"verification", nullptr},
                   {"verified", conversion.verified},
                   {"reasons", conversion.reasons}};
    json["retargeted"] =
        list_of(conversion.retargeted, [](const RetargetedClip& clip) -> JsonValue {
            return {{"clip", clip.name},
                    {"limb_degrees", clip.limb_degrees},
                    {"foot_slide", or_null(clip.foot_slide)},
                    {"ground_error", or_null(clip.ground_error)},
                    {"stretch", clip.stretch}};
        });
    for (const LodResult& level : conversion.levels) {
        json["levels"].push_back({{"level", level.level},
                                  {"triangles", level.triangles},
                                  {"full_triangles", level.full_triangles},
                                  {"max_mm", level.max_mm},
                                  {"rms_mm", level.rms_mm},
                                  {"met", level.met},
                                  {"sampled", level.is_sampled}});
    }
    if (const auto& packing = conversion.packing) {
        json["packing"] = {{"file_bytes", packing->file_bytes},
                           {"clip_bytes", packing->clip_bytes},
                           {"error_mm", packing->error * 1000}};
    }
    if (const auto& verification = conversion.verification) {
        json["verification"] = {
            {"passed", verification->passed},
            {"max_mm", verification->diff.max_mm},
            {"rms_mm", verification->diff.rms_mm},
            {"cause", verification->passed ? JsonValue() : JsonValue(verification->cause)}};
    }
    return json_text(json);
}

}  // namespace sinew
