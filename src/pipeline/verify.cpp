#include "pipeline/verify.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "avatar/animation.hpp"
#include "base/messages.hpp"
#include "base/progress.hpp"
#include "check/diff/joints.hpp"
#include "check/diff/skeletons.hpp"
#include "edit/levels.hpp"
#include "formats/steps.hpp"
#include "formats/table.hpp"
#include "io/paths.hpp"
#include "pose/clip_queries.hpp"
#include "report/diff.hpp"
#include "weights/matching/apply.hpp"
#include "weights/matching/extract.hpp"

namespace sinew {
namespace {

namespace fs = std::filesystem;

Character read_back(const Character& source, const FileSet& files, const fs::path& output,
                    ReadOptions options, const Report& report) {
    InputFile main;
    std::vector<InputFile> others;
    std::map<fs::path, const Bytes*> by_name;
    for (const OutputFile& file : files.files) {
        const fs::path name = output.has_parent_path()
                                  ? file.path.lexically_relative(output.parent_path())
                                  : file.path;
        (file.path == output ? main : others.emplace_back()) = {name, &file.bytes};
        by_name[name] = &file.bytes;
    }
    options.resolver = [&, callers = options.resolver](const std::string& name) {
        const auto found = by_name.find(text_path(name));
        if (found != by_name.end()) return std::optional(*found->second);
        return callers ? callers(name) : std::nullopt;
    };
    // A scene that keeps its references still needs them.
    if (!source.origin.files.empty())
        options.search_paths.push_back(absolute_path(source.origin.files[0]).parent_path());
    Report discarded = scratch_report(report);
    Character back = read_with_companions(main, others, discarded, options, &source);
    if (back.weight_sets.empty()) return back;
    if (source.nodes.empty()) return stand_in_for(back.weight_sets);
    Character reweighted = source;
    apply_weight_sets(reweighted, back.weight_sets, discarded);
    return reweighted;
}

/// A difference speaks of the first and the second, before any name.
std::string in_terms_of_output(std::string message) {
    for (const auto& [from, to] :
         {std::pair<std::string_view, std::string_view>("the second ", "the output "),
          {"the first lacks", "the input lacks"},
          {"the first's", "the input's"}}) {
        if (const std::size_t at = message.find(from); at < message.find('"'))
            message.replace(at, from.size(), to);
    }
    return message;
}

/// Whether the clip plays a morph that moves the point.
bool is_morphed(const Character& character, const Clip& clip, const Diff::Worst& place) {
    return std::ranges::any_of(clip.morph_tracks, [&](const MorphTrack& track) {
        const Mesh& mesh = character.meshes[track.mesh];
        return mesh.name == place.mesh &&
               std::ranges::any_of(mesh.morphs[track.morph].shapes, [&](const MorphShape& shape) {
                   return std::ranges::binary_search(shape.points, place.point);
               });
    });
}

std::string find_cause(const Diff& found, const Character& source, const Character& back,
                       const Format& format, const Report& report) {
    const auto has = [&](std::string_view kind) {
        return std::ranges::count(found.differences, kind, &Difference::kind) > 0;
    };
    std::vector<std::string> causes;

    if (report.count("skinning-method") > 0 && !format.holds.has_dual_quaternions)
        causes.emplace_back("linear skinning in place of dual quaternions");

    const auto clip = std::ranges::find(source.clips, found.worst.clip.value_or(""), &Clip::name);
    if (clip != source.clips.end() && !back.clips.empty()) {
        const double rate = back.clips[0].rate;
        if (has("motion") && clip->rate != rate && report.count("resampled") > 0) {
            causes.push_back(fmt::format("{} rate: {:.5g} frames a second from {:.5g}",
                                         rate < clip->rate ? "a lower" : "another", rate,
                                         clip->rate));
        }
        if (is_morphed(source, *clip, found.worst) && report.count("morphs-left-out") > 0)
            causes.emplace_back("morphs left out");
    }
    if (report.count("scale-left-out") > 0) causes.emplace_back("scale left out");
    if (report.count("vrma-motion-left-out") > 0)
        causes.emplace_back("a .vrma only rotates human bones and moves the hips");
    // Rounding is always there, so it is named only where nothing but weights differs.
    if (causes.empty() && has("weights") && format.holds.has_whole_percent_weights)
        causes.emplace_back("whole-percent weights");
    if (has("weights") && report.count("influences-dropped") > 0)
        causes.insert(causes.begin(), "influences dropped");
    if (causes.empty()) return in_terms_of_output(found.differences.front().message);

    std::string text;
    for (const std::string& cause : causes) text += (text.empty() ? "" : "; ") + cause;
    return text;
}

/// Kinds of difference that only say why a distance is past the tolerance.
bool explains_distance(std::string_view kind) {
    return kind == "points" || kind == "weights" || kind == "bind" || kind == "motion";
}

void measure(const Character& source, const Character& back, const Format& format,
             const ConvertOptions& options, Report& report, Conversion& conversion) {
    Verification& verification = conversion.verification.emplace();
    const Diff& found = verification.diff =
        diff(source, back, {.tolerance = options.tolerance, .quick = true, .report = &report},
             {.never_samples = options.strict});
    std::vector<std::string>& reasons = conversion.reasons;
    const bool is_apart = !(found.max_mm <= options.tolerance * 1000) && !found.is_same();
    if (is_apart) {
        verification.cause = find_cause(found, source, back, format, report);
        reasons.push_back(fmt::format("worst error {} at {} ({})", millimetres(found.max_mm),
                                      place_of(found.worst), verification.cause));
    }
    // To name a format for motion alone is to leave the meshes out, but their morphs are motion.
    const bool is_motion_only = has_surface(source) && !has_surface(back);
    for (const auto& [kind, message] : found.differences) {
        if ((is_apart && explains_distance(kind)) || (is_motion_only && kind == "points")) continue;
        reasons.push_back(kind + ": " + in_terms_of_output(message));
    }
    for (const std::string& part : found.not_compared) {
        const std::size_t at = part.find(only_in_first);
        if (at == std::string::npos) continue;
        const std::string message =
            "left out " + part.substr(0, at) + part.substr(at + only_in_first.size());
        report.note("joints-left-out", message);
        if (!options.edits.kept_joints.empty()) reasons.push_back("joints: " + message);
    }
    const auto plays_morphs = [](const Clip& clip) {
        return std::ranges::any_of(clip.morph_tracks,
                                   [](const MorphTrack& track) { return changes(track.weight); });
    };
    if (is_motion_only && std::ranges::any_of(source.clips, plays_morphs) &&
        !(avatar::has_settings(back) && avatar::plays_same_morphs(source, back)))
        reasons.emplace_back("morphs: the output lacks their keys");
    if (found.is_sampled) {
        reasons.push_back(fmt::format(
            "sampled: the clips are so long that only {} poses were "
            "measured{}",
            found.poses,
            options.strict ? "; cut them with --range" : "; --strict measures them all"));
    }
}

void measure_levels(const Character& source, const Character& back, const Format& format,
                    const ConvertOptions& options, Report& report, Conversion& conversion) {
    for (std::size_t level = 1; level <= count_levels(source); ++level) {
        Conversion own;
        Report discarded = scratch_report(report);
        measure(at_level(source, level), at_level(back, level), format, options, discarded, own);
        // What is wrong with the full mesh is wrong with its levels too.
        if (own.reasons.empty() || !conversion.reasons.empty()) continue;
        conversion.reasons.push_back(fmt::format("level {}: {}", level, own.reasons[0]));
    }
}

/// Of a mesh, which does not matter to one who leaves the meshes out.
bool is_about_meshes(std::string_view id) {
    constexpr std::array ids{"additive-cluster",  "blend-shape",         "cluster-without-joint",
                             "driven-bind",       "face-hole",           "further-skin",
                             "history",           "mesh-without-shape",  "moved-skin",
                             "no-weights",        "repeated-in-between", "skin-setting",
                             "skipped-deformer",  "skipped-geometry",    "skipped-instances",
                             "skipped-primitive", "unreadable-part",     "weights-only"};
    return std::ranges::count(ids, id) > 0;
}

}  // namespace

std::vector<std::string> losses_in(const Report& report, std::span<const Report::Entry> earlier,
                                   const ConvertOptions& options) {
    std::vector<std::string> reasons;
    std::vector<std::size_t> repeats;
    std::map<std::pair<std::string_view, std::string_view>, std::size_t> kinds;
    for (std::size_t at = 0; at < report.entries().size(); ++at) {
        const Report::Entry& entry = report.entries()[at];
        if (!entry.is_loss || (at < earlier.size() && earlier[at].count == entry.count) ||
            (options.edits.drop_meshes && is_about_meshes(entry.id)))
            continue;
        const auto [kind, is_new] = kinds.try_emplace({entry.file, entry.id}, reasons.size());
        if (is_new) reasons.push_back(entry.file + ": " + entry.message);
        repeats.resize(reasons.size());
        ++repeats[kind->second];
    }
    for (std::size_t at = 0; at < reasons.size(); ++at) {
        if (repeats[at] > 1) reasons[at] += fmt::format(" (and {} more like it)", repeats[at] - 1);
    }
    return reasons;
}

void verify(const Character& source, const FileSet& files, const fs::path& output,
            const ConvertOptions& options, Report& report, Conversion& conversion,
            const Character* with_levels) {
    const Format& format = format_to_write(output);
    if (format.has_positions != nullptr && !format.has_positions(options.write)) {
        conversion.reasons.emplace_back("the output holds no point or joint to measure");
        return;
    }
    try {
        Character back = read_back(source, files, output, uncorrected(options.read), report);
        if (format.holds.space == SpaceRule::states_nothing)
            leave_space(back, space_for(format, options.write.space));
        // A scene that keeps its bytes still names the ranges that were left out as repeats.
        if (!format.holds.names_clips) std::erase_if(back.clips, std::mem_fn(&Clip::is_excerpt));
        if (!format.holds.names_clips && !source.clips.empty() && !back.clips.empty())
            back.clips[0].name = source.clips[0].name;
        if (source.nodes.empty() && !source.weight_sets.empty()) {
            measure(stand_in_for(source.weight_sets), back, format, options, report, conversion);
        } else {
            measure(source, back, format, options, report, conversion);
            if (format.holds.has_levels && with_levels != nullptr)
                measure_levels(*with_levels, back, format, options, report, conversion);
        }
    } catch (const Error& error) {
        if (error.code() == ErrorCode::cancelled) throw;
        if (error.code() == ErrorCode::damaged) {
            throw Error(ErrorCode::mismatch, "it could not be read back: " + error.cause(),
                        "See `sinew check` for numbers that are out of range. --no-verify writes "
                        "it anyway.",
                        {}, output);
        }
        conversion.verification.reset();
        conversion.reasons.push_back("the output could not be measured: " + error.cause());
    }
}

}  // namespace sinew
