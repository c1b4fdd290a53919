#include "sinew/pipeline/pictures.hpp"

#include <algorithm>
#include <functional>
#include <memory>
#include <numbers>

#include <fmt/format.h>

#include "base/messages.hpp"
#include "image/gif.hpp"
#include "image/image.hpp"
#include "io/files.hpp"
#include "pose/clip_queries.hpp"
#include "preview/camera_setup.hpp"
#include "preview/clip_playback.hpp"
#include "preview/frame_plan.hpp"
#include "sinew/pipeline/preview.hpp"
#include "weights/matching/extract.hpp"
#include "weights/tools/scope.hpp"

namespace sinew {
namespace {

constexpr int largest_png_side = 4096;
constexpr int largest_gif_side = 2048;
constexpr double most_sheet_pixels = 1e8;
constexpr double turntable_seconds = 4;

/// The scene at a phase, from 0 to 1, of some motion.
using Motion = std::function<render::Scene(double phase, Normals)>;

/// One clip of a character, or a still pose, in the shading that the options ask for.
class ShadedClip {
public:
    ShadedClip(const Character& character, Index clip, const PictureOptions& options,
               Report& report)
        : options_(options),
          playback_(character, clip, report),
          still_(options.bind_pose ? std::optional(bind_pose(character)) : std::nullopt),
          shading_(character, playback_.posed_scene(0, Normals::skip),
                   options.joint.empty() ? options.show : Show::weights,
                   options.joint.empty() ? std::vector<bool>()
                                         : nodes_named(character, std::array{options.joint})) {}

    [[nodiscard]] render::Scene scene(double seconds, Normals normals) const {
        PosedScene posed_scene = still_ ? playback_.posed_scene(*still_, normals)
                                        : playback_.posed_scene(seconds, normals);
        shading_.apply(posed_scene);
        return std::move(posed_scene.scene);
    }

    [[nodiscard]] Motion playing(double seconds) const {
        return [this, seconds](double phase, Normals normals) {
            return scene(phase * seconds, normals);
        };
    }

    /// Bounds the time and memory that a GIF takes, whatever the clip's length.
    [[nodiscard]] FramePlan plan(double seconds) const {
        const std::size_t pixels = static_cast<std::size_t>(options_.width) * options_.height;
        const std::size_t elements = std::max<std::size_t>(playback_.element_count(), 1);
        return plan_frames(
            seconds, std::clamp<std::size_t>(std::min(100'000'000 / pixels, 15'000'000 / elements),
                                             12, 250));
    }

    [[nodiscard]] const render::Legend& legend() const { return shading_.legend(); }

    [[nodiscard]] Bitmap with_legend(Bitmap picture) const {
        render::draw_legend(picture, shading_.legend());
        return picture;
    }

private:
    const PictureOptions& options_;
    ClipPlayback playback_;
    std::optional<Pose> still_;
    DebugShading shading_;
};

void frame_motion(CameraSetup& camera_setup, const Motion& motion, const FramePlan& plan) {
    for (const double phase : plan.phases) camera_setup.include(motion(phase, Normals::skip));
    camera_setup.include(motion(1, Normals::skip));
}

Motion turning(render::Scene still) {
    const Vec3 centre = drawn_bounds(still).centre();
    return [still = std::move(still), centre](double phase, Normals) {
        const Mat3 turn =
            glm::mat3_cast(glm::angleAxis(2 * std::numbers::pi * phase, Vec3(0, 1, 0)));
        render::Scene scene = still;
        for (render::Drawable& drawable : scene.drawables) {
            for (Vec3& point : drawable.points) point = turn * (point - centre);
            for (Vec3f& normal : drawable.normals) normal = Vec3f(turn * Vec3(normal));
        }
        for (render::Lines& lines : scene.lines) {
            for (auto& [from, to] : lines.segments) {
                from = turn * (from - centre);
                to = turn * (to - centre);
            }
        }
        return scene;
    };
}

Bitmap make_still(const Character& character, const PictureOptions& options, Report& report) {
    const auto [clip, seconds] = find_instant(character, options.moment, report);
    const ShadedClip shaded(character, clip, options, report);
    render::Scene scene = shaded.scene(seconds, Normals::compute);
    CameraSetup camera_setup(options, shaded.legend());
    camera_setup.include(scene);
    if (clip != no_index) {
        const double duration = character.clips[clip].duration;
        frame_motion(camera_setup, shaded.playing(duration), shaded.plan(duration));
    }
    return shaded.with_legend(camera_setup.draw(std::move(scene)));
}

Index clip_to_show(const Character& character, const PictureOptions& options, Report& report) {
    const std::vector<Clip>& clips = character.clips;
    if (options.moment.clip) return find_clip(character, *options.moment.clip);
    const auto first = std::ranges::find_if(clips, [](const Clip& clip) { return moves(clip); });
    if (first == clips.end() || options.bind_pose) return no_index;
    if (clips.size() > 1) {
        report.note("clip-chosen", fmt::format("this shows {}, the first of {} clips to move",
                                               in_quotes(first->name), clips.size()));
    }
    return static_cast<Index>(first - clips.begin());
}

/// What a GIF or a sheet shows: a clip, or a turntable if nothing moves.
struct GifSubject {
    GifSubject(const Character& character, const PictureOptions& options, Report& report)
        : clip(clip_to_show(character, options, report)),
          shaded(character, clip, options, report),
          plays(clip != no_index && moves(character.clips[clip])),
          seconds(plays ? character.clips[clip].duration : turntable_seconds),
          motion(plays ? shaded.playing(seconds) : turning(shaded.scene(0, Normals::compute))),
          camera_setup(options, shaded.legend()) {
        report.note("turntable", "nothing moves, so this shows a turntable", plays ? 0 : 1);
        frame_motion(camera_setup, motion, shaded.plan(seconds));
    }

    [[nodiscard]] Bitmap draw(double phase) const {
        return camera_setup.draw(motion(phase, Normals::compute));
    }

    Index clip;
    ShadedClip shaded;
    bool plays;
    double seconds;
    Motion motion;
    CameraSetup camera_setup;
};

Bitmap beside(const Bitmap& left, const Bitmap& right) {
    Bitmap both{left.width + right.width, right.height};
    both.rgba.resize(4 * both.width * both.height);
    render::paste(both, left, 0, 0);
    render::paste(both, right, left.width, 0);
    return both;
}

/// With the other subject on its left, if there is one.
Bitmap draw_both(const GifSubject& subject, const GifSubject* other, double phase) {
    return other == nullptr ? subject.draw(phase) : beside(other->draw(phase), subject.draw(phase));
}

Bitmap make_sheet(const GifSubject& subject, const GifSubject* other, const PictureOptions& options,
                  Report& report) {
    const std::size_t width = static_cast<std::size_t>(options.width) * (other == nullptr ? 1 : 2);
    const std::size_t count = options.sheet;
    // A full last row, where a near-square shape allows one.
    auto columns = static_cast<std::size_t>(std::ceil(std::sqrt(count)));
    if (count % columns != 0 && count % (columns + 1) == 0) ++columns;
    Bitmap sheet{columns * width, (count + columns - 1) / columns * options.height};
    sheet.rgba.resize(4 * sheet.width * sheet.height);
    for (std::size_t at = 0; at < sheet.height / options.height * columns; ++at) {
        const double phase = static_cast<double>(at) / static_cast<double>(count);
        report.progress("drawing", std::min(phase, 1.0));
        Bitmap cell = at < count ? draw_both(subject, other, phase) : subject.camera_setup.draw({});
        if (at >= count && other != nullptr) cell = beside(cell, cell);
        if (at == 0) cell = subject.shaded.with_legend(std::move(cell));
        if (subject.plays && at < count)
            render::draw_caption(cell, fmt::format("{:.2f} s", phase * subject.seconds),
                                 options.grid);
        render::paste(sheet, cell, at % columns * width, at / columns * options.height);
    }
    return sheet;
}

void check_request(const std::filesystem::path& path, const PictureOptions& options) {
    const auto require = [](bool holds, const std::string& cause, const std::string& remedy) {
        if (!holds) throw Error(ErrorCode::usage, cause, remedy);
    };
    const std::string extension = extension_of(path);
    const bool is_gif = extension == ".gif";
    if (extension != ".png" && !is_gif) {
        throw Error(ErrorCode::usage, "a picture cannot be written with this extension",
                    "Use .png for one moment, or .gif for a clip.", {}, path);
    }
    const int largest = is_gif ? largest_gif_side : largest_png_side;
    const auto [shorter, longer] = std::minmax(options.width, options.height);
    require(shorter >= 1 && longer <= largest,
            fmt::format("a {} cannot be {} by {} pixels", extension, options.width, options.height),
            fmt::format("Give sides from 1 to {}.", largest));
    require(!options.moment.has_time() || !(is_gif || options.sheet > 0),
            "a GIF or a sheet shows a whole clip, not one moment",
            "Leave out the time or frame, or write a plain .png.");
    require(!is_gif || !(options.transparent || options.sheet > 0),
            "a GIF cannot be transparent or a sheet", "Write a .png.");
    require(options.sheet <= 1000 &&
                1.0 * options.sheet * options.width * options.height <= most_sheet_pixels,
            "the sheet would be too large", "Give fewer moments, or a smaller --size.");
    require(!options.bind_pose || !(options.moment.has_time() || options.moment.clip),
            "the bind pose is no moment of a clip", "Leave out the clip and the time.");
    require(options.joint.empty() || options.show == Show::weights || options.show == Show::shaded,
            "only weights are shown for one joint", "Give --show weights.");
    require(std::isfinite(options.camera.yaw) && std::abs(options.camera.pitch) <= 90,
            "the camera's angles are out of range", "Give a pitch from -90 to 90 degrees.");
}

Bytes encode_subjects(const GifSubject& subject, const GifSubject* other, Report& report) {
    const FramePlan plan = subject.shaded.plan(subject.seconds);
    if (plan.is_sped_up) {
        report.warn("gif-too-long", "the clip is too long for a GIF, which plays it faster");
    } else if (plan.has_fewer_frames) {
        const auto frames = static_cast<double>(plan.delays.size());
        report.warn("gif-frames-capped",
                    fmt::format("the GIF is limited to {} frames, so it shows {:.3g} a second",
                                plan.delays.size(), frames / subject.seconds));
    }
    return encode_gif(plan.delays, [&](std::size_t frame) {
        report.progress("drawing",
                        static_cast<double>(frame) / static_cast<double>(plan.delays.size()));
        return subject.shaded.with_legend(draw_both(subject, other, plan.phases[frame]));
    });
}

Bytes encode_picture(const Character& character, const Character* left,
                     const std::filesystem::path& path, Report& report,
                     const PictureOptions& options) {
    check_request(path, options);
    require_more_than_weights(character);
    if (left != nullptr) require_more_than_weights(*left);
    const bool is_gif = extension_of(path) == ".gif";
    if (!is_gif && options.sheet == 0) {
        const Bitmap still = make_still(character, options, report);
        return encode_png(left == nullptr ? still
                                          : beside(make_still(*left, options, report), still));
    }
    const GifSubject subject(character, options, report);
    const auto other =
        left == nullptr ? nullptr : std::make_unique<GifSubject>(*left, options, report);
    return is_gif ? encode_subjects(subject, other.get(), report)
                  : encode_png(make_sheet(subject, other.get(), options, report));
}

}  // namespace

Bytes make_gif(const Character& character, const PictureOptions& options, Report& report) {
    return encode_subjects(GifSubject(character, options, report), nullptr, report);
}

void write_picture(const Character& character, const std::filesystem::path& path, Report& report,
                   const PictureOptions& options) {
    write_file(path, encode_picture(character, nullptr, path, report, options),
               character.origin.files);
}

Bytes picture_bytes(const Character& character, const std::string& name, Report& report,
                    const PictureOptions& options) {
    return encode_picture(character, nullptr, text_path(name), report, options);
}

void write_side_by_side(const Character& left, const Character& right,
                        const std::filesystem::path& path, Report& report,
                        const PictureOptions& options) {
    std::vector<std::filesystem::path> inputs = right.origin.files;
    std::ranges::copy(left.origin.files, std::back_inserter(inputs));
    write_file(path, encode_picture(right, &left, path, report, options), inputs);
}

}  // namespace sinew
