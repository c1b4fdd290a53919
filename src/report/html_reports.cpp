#include <algorithm>

#include <fmt/format.h>

#include "base/messages.hpp"
#include "check/diff/control.hpp"
#include "image/image.hpp"
#include "io/files.hpp"
#include "model/bounding_box.hpp"
#include "preview/camera_setup.hpp"
#include "report/diff.hpp"
#include "report/findings.hpp"
#include "report/html_page.hpp"
#include "sinew/pipeline/preview.hpp"

namespace sinew {
namespace {

constexpr int figure_side = 400;
constexpr std::size_t most_pictures = 100;

std::string name_of(const Character& character, const char* otherwise) {
    return character.origin.files.empty() ? otherwise
                                          : path_text(character.origin.files[0].filename());
}

/// From the side that `place` is on, so that the body does not hide it.
ViewAngles angles_to_see(const Vec3& place, const Vec3& centre, double size) {
    return place.z - centre.z < -0.02 * size ? ViewAngles{place.x > centre.x ? 150.0 : 210.0}
                                             : ViewAngles{place.x >= centre.x ? 30.0 : -30.0};
}

void add_animation(Page& page, const Character& character, const std::optional<std::string>& clip,
                   const std::string& caption, Report& report) {
    page.add_gif(make_gif(character, {figure_side, figure_side, {clip}}, report), caption);
}

Bitmap picture_of(const Character& character, const Finding& finding, Preview& preview) {
    const Whereabouts where = locate(character, finding);
    preview.set_pose(where.clip == no_index
                         ? stored_pose(character)
                         : sample_pose(character, character.clips[where.clip], where.seconds));
    preview.set_look(where.show, where.show == Show::weights ? where.node : no_index);
    preview.mark(where.point, where.node);
    Orbit orbit = preview.framed({}, figure_side, figure_side);
    if (const std::optional<Vec3> place = preview.marked_place())
        orbit = preview.framed(angles_to_see(*place, orbit.target, orbit.distance / 2), figure_side,
                               figure_side);
    const ByteView rgba = preview.draw(orbit, figure_side, figure_side, true);
    return {figure_side, figure_side, Bytes(rgba.begin(), rgba.end())};
}

/// 1, 2 or 4 times a power of ten, whose quarters are round too.
double round_up(double amount) {
    const double power = std::pow(10, std::floor(std::log10(amount)));
    for (const double factor : {1, 2, 4}) {
        if (factor * power >= amount) return factor * power;
    }
    return 10 * power;
}

/// The first, the second, and the first again with the error on it.
Bitmap picture_of(const Character& first, const Character& second, const Diff& found,
                  const WorstMoment& worst, double tolerance, Report& report) {
    constexpr int side = 512;
    const SceneBuilder first_builder(first, report);
    const SceneBuilder second_builder(second, report);
    std::array posed_scenes{
        first_builder.posed_scene(worst.poses[0], worst.worlds[0], Normals::compute),
        second_builder.posed_scene(worst.poses[1], worst.worlds[1], Normals::compute)};
    const BoundingBox box = drawn_bounds(posed_scenes[0].scene);
    CameraSetup camera_setup(
        {.width = side,
         .height = side,
         .camera = angles_to_see(worst.place, box.centre(), render::framing_size(box))});
    for (const PosedScene& posed_scene : posed_scenes) camera_setup.include(posed_scene.scene);

    std::vector<std::vector<double>> errors;
    for (const Instance& shown : posed_scenes[0].instances) {
        const auto instance = std::ranges::find_if(first.instances, [&](const Instance& one) {
            return one.node == shown.node && one.mesh == shown.mesh;
        });
        errors.push_back(worst.errors_mm.empty()
                             ? std::vector<double>(first.meshes[shown.mesh].points.size())
                             : worst.errors_mm[instance - first.instances.begin()]);
    }
    const double highest =
        round_up(std::clamp(found.max_mm, std::max(tolerance * 1000, 1e-6), 1e300));
    const DebugShading heat(first, posed_scenes[0], errors, highest, "error, mm");
    PosedScene heated = posed_scenes[0];
    if (!worst.errors_mm.empty()) heat.apply(heated);

    std::array panels{camera_setup.draw(posed_scenes[0].scene),
                      camera_setup.draw(posed_scenes[1].scene), camera_setup.draw(heated.scene)};
    render::draw_caption(panels[0], name_of(first, "first"), true);
    render::draw_caption(panels[1], name_of(second, "second"), true);
    if (!worst.errors_mm.empty()) render::draw_legend(panels[2], heat.legend());
    render::draw_caption(panels[2], "worst " + millimetres(found.max_mm), true);
    if (!found.is_same()) render::draw_ring(panels[2], camera_setup.camera(), worst.place);
    render::draw_caption(panels[2],
                         found.worst.bent_joint ? *found.worst.bent_joint + " bent"
                         : found.worst.clip
                             ? fmt::format("{}, {:.3f} s", *found.worst.clip, found.worst.seconds)
                             : "stored pose");
    Bitmap picture{panels.size() * side, side};
    picture.rgba.resize(4 * picture.width * picture.height);
    for (std::size_t at = 0; at < panels.size(); ++at)
        render::paste(picture, panels[at], at * side, 0);
    return picture;
}

/// The error is painted on the second where it is the second's, as for a part that the first lacks.
Bitmap picture_of_worst(const Character& ours, const Character& theirs, const Diff& found,
                        const WorstMoment& worst, const DiffOptions& options, Report& report) {
    double painted = 0;
    for (const std::vector<double>& errors : worst.errors_mm) {
        for (const double error : errors) painted = std::max(painted, error);
    }
    if (worst.errors_mm.empty() || found.is_same() || painted >= found.max_mm / 2)
        return picture_of(ours, theirs, found, worst, options.tolerance, report);
    WorstMoment other;
    const Diff reversed = diff(theirs, ours, options, {&other});
    return picture_of(theirs, ours, reversed, other, options.tolerance, report);
}

const char* remedy_for(std::string_view kind) {
    if (kind == "scale" || kind == "axes" || kind == "handedness")
        return "Export both with the same units and axes, or correct one with --input-scale and "
               "--input-up.";
    if (kind == "weights")
        return "Export all influences, or cut them with `sinew weights limit`, which keeps the "
               "deformation.";
    if (kind == "bind") return "Put the skeleton in its bind pose, and export again.";
    if (kind == "motion" || kind == "joints")
        return "Bake the animation on every frame, with no key reduction, and export again.";
    if (kind == "morphs") return "Export every morph target, under the same names.";
    if (kind == "faces") return "Export again with no modifier or option that changes the faces.";
    if (kind == "visibility")
        return "Export to a format that can hide meshes, or delete hidden ones.";
    if (kind == "materials" || kind == "colors")
        return "Export materials, textures and vertex colours, to a format that holds them.";
    if (kind == "clips") return "Export every clip, under the same names.";
    if (kind == "uvs")
        return "Export UVs for each corner, so that seams stay split, and check the origin of V.";
    if (kind == "normals")
        return "Export the normals, and do not let the importer compute them again.";
    return "Export the same meshes, with the same modifiers applied.";
}

Bytes diff_page(const Character& first, const Character& second, const Diff& found,
                const WorstMoment& worst, const Bitmap& picture, Report& report) {
    const std::array names{name_of(first, "first"), name_of(second, "second")};
    Page page(names[0] + " and " + names[1]);
    page.open_card(found.is_same() ? "good" : "error",
                   found.is_same() ? "They move the same" : "They differ");
    page.add_line("Error", fmt::format("worst {}, RMS {}, over {} points in {} poses",
                                       millimetres(found.max_mm), millimetres(found.rms_mm),
                                       found.points, found.poses));
    page.add_line("Worst at", place_of(found.worst));
    page.add_picture(picture, "Both at that moment, and the error on the one at the left");
    for (const Difference& difference : found.differences) {
        page.open_card("warning", difference.kind);
        page.add_line("", difference.message);
        page.add_line("Remedy", remedy_for(difference.kind));
    }
    page.open_card("note", "In motion");
    add_animation(page, first, worst.clips[0], names[0], report);
    add_animation(page, second, worst.clips[1], names[1], report);
    return page.finish();
}

}  // namespace

Diff write_diff(const Character& first, const Character& second, const std::filesystem::path& path,
                Report& report, const DiffOptions& options) {
    const bool is_page = extension_of(path) == ".html";
    if (!is_page && extension_of(path) != ".png")
        throw Error(ErrorCode::usage, "a diff cannot be written with this extension",
                    "Use .png or .html.", {}, path);
    WorstMoment worst;
    Diff found = diff(first, second, options, {&worst});
    const Bitmap picture = picture_of_worst(first, second, found, worst, options, report);
    std::vector<std::filesystem::path> inputs = first.origin.files;
    inputs.insert(inputs.end(), second.origin.files.begin(), second.origin.files.end());
    write_file(
        path,
        is_page ? diff_page(first, second, found, worst, picture, report) : encode_png(picture),
        inputs);
    return found;
}

void write_findings(const Character& character, std::span<const Finding> findings,
                    const std::filesystem::path& path, Report& report) {
    if (extension_of(path) != ".html")
        throw Error(ErrorCode::usage, "findings cannot be written with this extension",
                    "Use .html.", {}, path);
    Report discarded;
    Preview preview(character, discarded);
    Page page(name_of(character, "Findings"));
    const bool is_clean = findings.empty() || findings[0].severity == FindingSeverity::note;
    page.open_card(is_clean ? "good" : severity_name(findings[0].severity), tally(findings));
    for (const Finding& finding : findings)
        page.add_line(severity_name(finding.severity), finding.rule + ": " + finding.message);
    add_animation(page, character, {}, "The character", report);

    for (std::size_t at = 0; at < findings.size(); ++at) {
        const Finding& finding = findings[at];
        page.open_card(severity_name(finding.severity),
                       fmt::format("{} {}", severity_name(finding.severity), finding.rule));
        page.add_line("", finding.message);
        page.add_line("Where", place_text(finding.place));
        if (finding.effect_mm) page.add_line("Effect", millimetres(*finding.effect_mm));
        page.add_line("Remedy", finding.remedy);
        if (at < most_pictures && !finding.budget)
            page.add_picture(picture_of(character, finding, preview), place_text(finding.place));
    }
    write_file(path, page.finish(), character.origin.files);
}

}  // namespace sinew
