#include "edit/encode_images.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "base/messages.hpp"
#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "model/math.hpp"

namespace sinew {
namespace {

enum class MapKind { color, data, normal };

/// The textures that can share one version of an image.
struct MapUse {
    std::vector<Texture*> textures;
    bool needs_alpha = false;
    Bytes bytes;  ///< The result. Empty if the source serves.
};

/// All that is done to one image. Jobs run in parallel, so each has its own report.
struct ImageJob {
    std::vector<std::pair<const Material*, Texture*>> users;
    std::map<MapKind, MapUse> uses;
    Report report;
};

MapKind kind_of_map(TextureRole role, bool is_translucent) {
    using enum TextureRole;
    // An opacity map that is read from its alpha can share a colour map's image.
    if (role == base_color || role == emissive || (role == opacity && is_translucent))
        return MapKind::color;
    return role == normal ? MapKind::normal : MapKind::data;
}

Vec3 normal_at(const Bitmap& map, std::size_t at) {
    return Vec3(map.rgba[at], map.rgba[at + 1], map.rgba[at + 2]) / 127.5 - 1.0;
}

/// The mean of unit vectors is shorter than they are.
void renormalize_map(Bitmap& map) {
    // A map with no blue stores X and Y alone, and its shader derives Z.
    bool has_z = false;
    for (std::size_t at = 2; at < map.rgba.size() && !has_z; at += 4) has_z = map.rgba[at] != 0;
    for (std::size_t at = 0; has_z && at < map.rgba.size(); at += 4) {
        const Vec3 mean = normal_at(map, at);
        // Where normals cancel, only rounding is left.
        const Vec3 unit = glm::length(mean) < 0.02 ? Vec3(0, 0, 1) : glm::normalize(mean);
        for (int axis = 0; axis < 3; ++axis)
            map.rgba[at + axis] = static_cast<std::uint8_t>(std::lround((unit[axis] + 1) * 127.5));
    }
}

void report_normal_error(const std::string& name, const Bitmap& before, const Bitmap& after,
                         Report& report) {
    double sum = 0;
    double largest = 0;
    for (std::size_t at = 0; at < before.rgba.size(); at += 4) {
        const Vec3 one = normal_at(before, at);
        const Vec3 other = normal_at(after, at);
        const double angle = std::atan2(glm::length(glm::cross(one, other)), glm::dot(one, other));
        sum += angle;
        largest = std::max(largest, angle);
    }
    report.warn(
        "lossy-normal-map",
        fmt::format("JPEG changes the normals of {} by {:.1f} degrees on average and {:.1f} at "
                    "most; PNG and WebP keep them",
                    in_quotes(name),
                    glm::degrees(sum) / static_cast<double>(before.width * before.height),
                    glm::degrees(largest)));
}

ImageFormat choose_image_format(const Image& image, bool needs_alpha, const ImageEncoding& encoding,
                                Report& report) {
    const ImageFormat format = encoding.format.value_or(image_format(image.bytes));
    if (format == ImageFormat::jpeg && needs_alpha) {
        report.note("alpha-kept",
                    fmt::format("{} is written as a PNG, since JPEG would lose its alpha",
                                in_quotes(image.name)));
        return ImageFormat::png;
    }
    if (format == ImageFormat::webp && !encoding.allows_webp) {
        report.note(
            "webp-replaced",
            fmt::format(
                "{} is written as a PNG, since the programs that open this format lack WebP",
                in_quotes(image.name)));
        return ImageFormat::png;
    }
    return format == ImageFormat::jpeg || format == ImageFormat::webp ? format : ImageFormat::png;
}

/// Empty if the image can stay as it is.
Bytes encode_map(const Image& image, const Bitmap& source, MapKind kind, bool needs_alpha,
                 const ImageEncoding& encoding, Report& report) {
    const ImageFormat own = image_format(image.bytes);
    const ImageFormat format = choose_image_format(image, needs_alpha, encoding, report);
    const bool is_large =
        encoding.max_size && std::max(source.width, source.height) > *encoding.max_size;
    if (!is_large && (format == own || (!encoding.format && own != ImageFormat::webp))) return {};

    const ImageContent content = kind == MapKind::color ? ImageContent::color : ImageContent::data;
    Bitmap smaller;
    if (is_large) {
        smaller = downscale(source, *encoding.max_size, content);
        if (kind == MapKind::normal) renormalize_map(smaller);
        report.note("texture-resized",
                    fmt::format("resized {} from {} x {} to {} x {}", in_quotes(image.name),
                                source.width, source.height, smaller.width, smaller.height));
    }
    const Bitmap& bitmap = is_large ? smaller : source;
    if (format == ImageFormat::png) return encode_png(bitmap);
    if (format == ImageFormat::webp) return encode_webp(bitmap, content);
    Bytes jpeg = encode_jpeg(bitmap, content);
    if (has_alpha(bitmap))
        report.note("alpha-dropped",
                    fmt::format("left out the alpha of {}, which its materials do not use",
                                in_quotes(image.name)));
    if (kind == MapKind::normal)
        report_normal_error(image.name, bitmap, decode_image(jpeg, encoding.limits), report);
    return jpeg;
}

void run_image_job(ImageJob& job, const Image& image, const ImageEncoding& encoding) {
    Bitmap bitmap;
    try {
        bitmap = decode_image(image.bytes, encoding.limits);
    } catch (const Error& error) {
        job.report.warn("texture-unchanged", fmt::format("{} is left as it is: {}",
                                                         in_quotes(image.name), error.cause()));
        return;
    }
    const bool is_translucent = has_alpha(bitmap);
    if (job.users.empty()) job.uses[MapKind::data].needs_alpha = is_translucent;
    for (const auto& [material, texture] : job.users) {
        MapUse& use = job.uses[kind_of_map(texture->role, is_translucent)];
        use.textures.push_back(texture);
        const bool shows_alpha =
            texture->role == TextureRole::opacity ||
            (texture->role == TextureRole::base_color && material->alpha_mode != AlphaMode::opaque);
        use.needs_alpha = use.needs_alpha || (is_translucent && shows_alpha);
    }
    for (auto& [kind, use] : job.uses)
        use.bytes = encode_map(image, bitmap, kind, use.needs_alpha, encoding, job.report);
}

/// The first version takes the image's place, and others that differ are appended.
void store_versions(ImageJob& job, Index index, std::vector<Image>& images, Report& report) {
    const Image source = images[index];
    std::vector<Index> versions;
    for (auto& [kind, use] : job.uses) {
        if (use.bytes.empty()) use.bytes = source.bytes;
        const auto same = std::ranges::find(
            versions, use.bytes, [&](Index at) -> const Bytes& { return images[at].bytes; });
        Index version = same != versions.end() ? *same : index;
        if (versions.empty()) {
            images[index].bytes = std::move(use.bytes);
        } else if (same == versions.end()) {
            version = static_cast<Index>(images.size());
            std::string name = source.name;
            name.insert(std::min(name.rfind('.'), name.size()),
                        kind == MapKind::data ? "_data" : "_normal");
            report.note(
                "texture-copied",
                fmt::format(
                    "{} serves in roles that are filtered differently, so {} is a copy of it",
                    in_quotes(source.name), in_quotes(name)));
            images.push_back({std::move(name), std::move(use.bytes)});
        }
        versions.push_back(version);
        for (Texture* texture : use.textures) texture->image = version;
    }
}

}  // namespace

void encode_images(Character& character, const ImageEncoding& encoding, Report& report) {
    std::vector<ImageJob> jobs(character.images.size());
    for (Material& material : character.materials) {
        for (Texture& texture : material.textures)
            jobs[texture.image].users.emplace_back(&material, &texture);
    }
    Progress progress(report, "encoding textures", jobs.size());
    parallel_for(jobs.size(), [&](std::size_t at) {
        const Image& image = character.images[at];
        const bool may_change =
            encoding.max_size || encoding.format ||
            (!encoding.allows_webp && image_format(image.bytes) == ImageFormat::webp);
        if (may_change && !image.bytes.empty()) run_image_job(jobs[at], image, encoding);
        progress.step();
    });
    for (Index at = 0; at < jobs.size(); ++at) {
        for (const Report::Entry& entry : jobs[at].report.entries()) {
            if (entry.severity == Severity::note) report.note(entry.id, entry.message);
            if (entry.severity == Severity::warning) report.warn(entry.id, entry.message);
        }
        store_versions(jobs[at], at, character.images, report);
    }
}

}  // namespace sinew
