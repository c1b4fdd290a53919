#include "sinew/pipeline/pictures.hpp"

#include <algorithm>
#include <functional>
#include <numbers>

#include <fmt/core.h>

#include "edit/clips.hpp"
#include "io/files.hpp"
#include "io/gif.hpp"
#include "io/image.hpp"
#include "model/math.hpp"
#include "model/messages.hpp"
#include "pipeline/frame_plan.hpp"
#include "pipeline/performance.hpp"
#include "render/draw.hpp"
#include "weights/extract.hpp"

namespace sinew {
namespace {

constexpr int largest_png_side = 4096;
constexpr int largest_gif_side = 2048;
constexpr double turntable_seconds = 4;

/// The scene at a phase, from 0 to 1, of some motion.
using Motion = std::function<render::Scene(double phase, Normals)>;

/// A point that no face uses does not count.
template <class Bounds>
void add_points(const render::Scene& scene, Bounds& bounds) {
    for (const render::Drawable& drawable : scene.drawables) {
        std::vector<bool> added(drawable.points.size());
        for (const Index point : drawable.corner_points) {
            if (!added[point]) bounds.add(drawable.points[point]);
            added[point] = true;
        }
    }
}

/// Places the camera and the ground, once, to suit every scene that it will draw.
class Studio {
public:
    explicit Studio(const PictureOptions& options) : framing_(options.width, options.height) {}

    void make_room_for(const render::Scene& scene) {
        add_points(scene, framing_);
        render::Box box;
        add_points(scene, box);
        subject_size_ = std::max(subject_size_, box.size());
    }

    void make_room_for(const Motion& motion, const FramePlan& plan) {
        for (const double phase : plan.phases) make_room_for(motion(phase, Normals::skip));
        make_room_for(motion(1, Normals::skip));
    }

    [[nodiscard]] Bitmap draw(render::Scene scene) const {
        scene.ground = {framing_.box().low.y, subject_size_};
        return render::draw(scene, framing_.camera());
    }

private:
    render::Framing framing_;
    double subject_size_ = 0;
};

Motion playing(const Performance& performance, double seconds) {
    return [&performance, seconds](double phase, Normals normals) {
        return performance.scene(phase * seconds, normals);
    };
}

Motion turning(render::Scene still) {
    render::Box box;
    add_points(still, box);
    return [still = std::move(still), centre = box.centre()](double phase, Normals) {
        const Mat3 turn =
            glm::mat3_cast(glm::angleAxis(2 * std::numbers::pi * phase, Vec3(0, 1, 0)));
        render::Scene scene = still;
        for (render::Drawable& drawable : scene.drawables) {
            for (Vec3& point : drawable.points) point = turn * (point - centre);
            for (Vec3f& normal : drawable.normals) normal = Vec3f(turn * Vec3(normal));
        }
        return scene;
    };
}

/// Bounds the time and memory that a GIF takes, whatever the clip's length.
std::size_t most_frames(const Performance& performance, const PictureOptions& options) {
    const std::size_t pixels = static_cast<std::size_t>(options.width) * options.height;
    const std::size_t elements = std::max<std::size_t>(performance.element_count(), 1);
    return std::clamp<std::size_t>(std::min(100'000'000 / pixels, 15'000'000 / elements), 12, 250);
}

Bytes make_png(const Character& character, const PictureOptions& options, Report& report) {
    const auto [clip, seconds] = find_instant(character, options.moment, report);
    const Performance performance(character, clip, report);
    render::Scene scene = performance.scene(seconds, Normals::compute);
    Studio studio(options);
    studio.make_room_for(scene);
    if (clip != no_index) {
        const double duration = character.clips[clip].duration;
        studio.make_room_for(playing(performance, duration),
                             plan_frames(duration, most_frames(performance, options)));
    }
    return encode_png(studio.draw(std::move(scene)));
}

Bytes film(const Motion& motion, double seconds, const Performance& performance,
           const PictureOptions& options, Report& report) {
    const FramePlan plan = plan_frames(seconds, most_frames(performance, options));
    if (plan.hurried) {
        report.warn("gif-too-long", "the clip is too long for a GIF, which plays it faster");
    } else if (plan.thinned) {
        const auto frames = static_cast<double>(plan.delays.size());
        report.warn("gif-frames-capped",
                    fmt::format("the GIF is limited to {} frames, so it shows {:.3g} a second",
                                plan.delays.size(), frames / seconds));
    }
    Studio studio(options);
    studio.make_room_for(motion, plan);
    return encode_gif(plan.delays, [&](std::size_t frame) {
        return studio.draw(motion(plan.phases[frame], Normals::compute));
    });
}

Index clip_to_film(const Character& character, const PictureOptions& options, Report& report) {
    const std::vector<Clip>& clips = character.clips;
    if (options.moment.clip) return find_clip(character, *options.moment.clip);
    const auto first = std::find_if(clips.begin(), clips.end(), moves);
    if (first == clips.end()) return no_index;
    if (clips.size() > 1) {
        report.note("clip-chosen", fmt::format("the GIF shows {}, the first of {} clips to move",
                                               in_quotes(first->name), clips.size()));
    }
    return static_cast<Index>(first - clips.begin());
}

Bytes make_gif(const Character& character, const PictureOptions& options, Report& report) {
    const Index clip = clip_to_film(character, options, report);
    const Performance performance(character, clip, report);
    if (clip != no_index && moves(character.clips[clip])) {
        const double duration = character.clips[clip].duration;
        return film(playing(performance, duration), duration, performance, options, report);
    }
    report.note("turntable", "nothing moves, so the GIF shows a turntable");
    return film(turning(performance.scene(0, Normals::compute)), turntable_seconds, performance,
                options, report);
}

void check_request(const std::filesystem::path& path, const PictureOptions& options) {
    const std::string extension = extension_of(path);
    if (extension != ".png" && extension != ".gif") {
        throw Error(ErrorCode::usage, "a picture cannot be written with this extension",
                    "Use .png for one moment, or .gif for a clip.", {}, path);
    }
    const int largest = extension == ".gif" ? largest_gif_side : largest_png_side;
    const auto [shorter, longer] = std::minmax(options.width, options.height);
    if (shorter < 1 || longer > largest) {
        throw Error(
            ErrorCode::usage,
            fmt::format("a {} cannot be {} by {} pixels", extension, options.width, options.height),
            fmt::format("Give sides from 1 to {}.", largest));
    }
    if (extension == ".gif" && (options.moment.seconds || options.moment.frame)) {
        throw Error(ErrorCode::usage, "a GIF shows a whole clip, not one moment",
                    "Leave out the time or frame, or write a .png.");
    }
}

}  // namespace

void write_picture(const Character& character, const std::filesystem::path& path, Report& report,
                   const PictureOptions& options) {
    check_request(path, options);
    require_more_than_weights(character);
    write_file(path,
               extension_of(path) == ".gif" ? make_gif(character, options, report)
                                            : make_png(character, options, report),
               character.origin.files);
}

}  // namespace sinew
