#include <numeric>

#include <fmt/format.h>

#include "animation/frame_rate.hpp"
#include "formats/gltf/accessors.hpp"
#include "formats/gltf/extras.hpp"
#include "formats/gltf/read.hpp"
#include "io/json_events.hpp"
#include "io/text.hpp"
#include "model/math.hpp"

namespace sinew::gltf {
namespace {

/// A sampler's keys, put in order.
struct Timeline {
    Interpolation interpolation = Interpolation::linear;
    std::size_t stored_count = 0;
    std::vector<double> times;         ///< Strictly ascending.
    std::vector<std::size_t> sources;  ///< For each time, the key's place in the file.

    /// A cubic key is stored as its in slope, its value and its out slope.
    [[nodiscard]] std::size_t parts() const {
        return interpolation == Interpolation::cubic ? 3 : 1;
    }
};

std::vector<double> read_times(Document& document, const Json& sampler) {
    const Json accessor = document.follow(sampler["input"], "accessors");
    Elements input = read_accessor(document, accessor, 1);
    require_finite(input, accessor);
    return std::move(input.numbers);
}

Json sampler_of(const Json& animation, const Json& channel) {
    const Json samplers = animation["samplers"];
    return samplers.item(channel["sampler"].index_in(samplers));
}

/// 0, or the first key's time if that is earlier. glTF forbids that, but exporters write it.
double find_start(Document& document, const Json& animation) {
    double start = 0;
    std::set<std::size_t> seen;
    for (const Json& channel : animation["channels"].items()) {
        const Json sampler = sampler_of(animation, channel);
        if (!seen.insert(sampler["input"].whole()).second) continue;
        for (const double time : read_times(document, sampler)) start = std::min(start, time);
    }
    return start;
}

Timeline read_timeline(Document& document, const Json& sampler, double start) {
    std::vector<double> stored = read_times(document, sampler);
    for (double& time : stored) time -= start;
    std::vector<std::size_t> order(stored.size());
    std::iota(order.begin(), order.end(), 0);
    if (!std::is_sorted(stored.begin(), stored.end())) {
        document.report().warn("unsorted-keys", "keys that were out of order are sorted by time");
        std::stable_sort(order.begin(), order.end(),
                         [&](std::size_t a, std::size_t b) { return stored[a] < stored[b]; });
    }

    Timeline line{sampler["interpolation"].choice(interpolation_words, Interpolation::linear),
                  stored.size()};
    for (std::size_t i = 0; i < order.size(); ++i) {
        double time = stored[order[i]];
        // Keys at one time are a jump, from the first, just before, to the last.
        if (i + 1 < order.size() && stored[order[i + 1]] == time) {
            if (i == 0 || stored[order[i - 1]] == time) continue;
            time = std::nextafter(time, stored[order[i - 1]]);
        }
        line.times.push_back(time);
        line.sources.push_back(order[i]);
    }
    return line;
}

/// `per_key` elements of `width` numbers make one value.
Elements read_output(Document& document, const Json& sampler, const Timeline& line,
                     std::size_t width, std::size_t per_key = 1) {
    const Json accessor = document.follow(sampler["output"], "accessors");
    Elements output = read_accessor(document, accessor, width);
    require_finite(output, accessor);
    const std::size_t needed = line.stored_count * line.parts() * per_key;
    if (output.size() != needed) {
        sampler.fail(fmt::format("its {} keys need {} values, but {} has {}", line.stored_count,
                                 needed, accessor.path(), output.size()));
    }
    document.budget().spend(needed, sizeof(double), "keys");
    return output;
}

/// `value_at(n)` is the nth value or slope as stored.
template <class Getter>
auto make_keys(const Timeline& line, const Getter& value_at) {
    Keys<decltype(value_at(0))> keys{line.interpolation, line.times};
    keys.values.reserve(line.sources.size());
    for (const std::size_t key : line.sources) {
        if (line.interpolation == Interpolation::cubic) {
            keys.in_slopes.push_back(value_at(3 * key));
            keys.values.push_back(value_at(3 * key + 1));
            keys.out_slopes.push_back(value_at(3 * key + 2));
        } else {
            keys.values.push_back(value_at(key));
        }
    }
    return keys;
}

Keys<Vec3> read_vectors(Document& document, const Json& sampler, const Timeline& line) {
    const Elements output = read_output(document, sampler, line, 3);
    return make_keys(line, [&](std::size_t i) { return output.get<Vec3>(i); });
}

Keys<Quat> read_rotations(Document& document, const Json& sampler, const Timeline& line) {
    const Elements output = read_output(document, sampler, line, 4);
    Keys<Quat> keys = make_keys(line, [&](std::size_t i) {
        const auto q = output.get<glm::dvec4>(i);
        return Quat(q.w, q.x, q.y, q.z);
    });
    for (std::size_t i = 0; i < keys.values.size(); ++i) {
        const double length = glm::length(keys.values[i]);
        keys.values[i] = unit_or(keys.values[i], no_rotation);
        if (keys.interpolation == Interpolation::cubic && length > 1e-6) {
            keys.in_slopes[i] /= length;
            keys.out_slopes[i] /= length;
        }
    }
    return keys;
}

/// Removes `<prefix><number>` and a slash from the start of `path`, if the number is below `count`.
std::optional<Index> take_index(std::string_view& path, std::string_view prefix,
                                std::size_t count) {
    if (!path.starts_with(prefix)) return {};
    const std::size_t end = std::min(path.find('/', prefix.size()), path.size());
    const std::int64_t index =
        parse_integer(path.substr(prefix.size(), end - prefix.size())).value_or(-1);
    if (index < 0 || static_cast<std::size_t>(index) >= count) return {};
    path.remove_prefix(std::min(end + 1, path.size()));
    return static_cast<Index>(index);
}

class ClipReader {
public:
    ClipReader(Document& document, std::span<const NodeLink> links, const Character& character)
        : document_(document), links_(links), character_(character) {}

    Clip read(const Json& animation) {
        start_ = find_start(document_, animation);
        if (start_ < -1e-6) {
            document_.report().note("negative-times",
                                    "clips with keys before time 0 start at their first key");
        }
        for (const Json& channel : animation["channels"].items()) {
            read_channel(channel["target"], sampler_of(animation, channel));
        }
        // Extras that are no object leave no room for Sinew's.
        const Json own = animation.extra("sinew") ? animation : animation["samplers"].item(0);
        Clip clip;
        clip.name = document_.name(animation["name"]);
        const double rate = own.own_extra("rate").number(0);
        clip.rate = rate > 0 ? rate : estimate_rate(std::move(gaps_));
        // The stated duration only restores the digits that single precision lost.
        const double duration = own.own_extra("duration").number(end_);
        clip.duration = std::abs(duration - end_) <= 1e-6 * end_ ? std::max(duration, end_) : end_;
        for (auto& [node, track] : node_tracks_) clip.node_tracks.push_back(std::move(track));
        for (auto& [morph, track] : morph_tracks_) clip.morph_tracks.push_back(std::move(track));
        clip.visibility_tracks =
            inherit_visibility(visibility_, links_, character_, document_.budget());
        clip.source_start = own.own_extra("start").number(0) + start_;
        clip.loops = own.own_extra("loop").flag();
        clip.events = read_events(own.own_extra("events"), start_);
        clip.properties = read_extras(animation, document_.budget());
        return clip;
    }

private:
    void read_channel(const Json& target, const Json& sampler) {
        const Timeline line = read_timeline(document_, sampler, start_);
        if (line.times.empty()) return;
        end_ = std::max(end_, line.times.back());
        for (std::size_t i = 1; i < line.times.size(); ++i) {
            const double gap = line.times[i] - line.times[i - 1];
            if (gap > 1e-4) gaps_.push_back(gap);
        }

        if (const Json pointer = target.extension(pointer_extension)["pointer"]) {
            read_pointer(pointer.text(), sampler, line);
        } else if (target["node"]) {
            read_property(links_[target["node"].index_in(document_.root()["nodes"])],
                          target["path"].text(), sampler, line);
        } else {
            report_other_target();
        }
    }

    void read_pointer(std::string_view path, const Json& sampler, const Timeline& line) {
        if (const auto node = take_index(path, "/nodes/", links_.size())) {
            read_property(links_[*node], path, sampler, line);
            return;
        }
        const auto mesh = take_index(path, "/meshes/", document_.root()["meshes"].size());
        if (!mesh || !path.starts_with("weights")) {
            report_other_target();
            return;
        }
        // A mesh's weights are those of each node that has none of its own.
        document_.budget().spend(links_.size(), sizeof(Json), "channels");
        for (std::size_t i = 0; i < links_.size(); ++i) {
            const Json node = document_.root()["nodes"].item(i);
            if (node["mesh"].whole(no_index) == *mesh && !node["weights"])
                read_property(links_[i], path, sampler, line);
        }
    }

    void read_property(const NodeLink& link, std::string_view path, const Json& sampler,
                       const Timeline& line) {
        if (path == "translation") {
            set(track_of(link).translation, read_vectors(document_, sampler, line));
        } else if (path == "rotation") {
            set(track_of(link).rotation, read_rotations(document_, sampler, line));
        } else if (path == "scale") {
            set(track_of(link).scale, read_vectors(document_, sampler, line));
        } else if (path == visibility_path) {
            read_visibility(link, sampler, line);
        } else if (path == "weights" && morph_count(link) > 0) {
            read_weights(link, 0, morph_count(link), sampler, line);
        } else if (const auto morph = take_index(path, "weights/", morph_count(link))) {
            read_weights(link, *morph, 1, sampler, line);
        } else if (path.starts_with("weights")) {
            document_.report().note("skipped-channel", "channels of no placed morph are left out");
        } else if (path.starts_with("matrix") || path.starts_with("translation/") ||
                   path.starts_with("rotation/") || path.starts_with("scale/")) {
            document_.report().lose(
                "skipped-channel",
                "channels of a node's matrix, or of one component of its transform, are left out");
        } else {
            report_other_target();
        }
    }

    void report_other_target() {
        document_.report().warn(
            "skipped-channel",
            "channels that move no node and no morph, such as those of materials, are left out");
    }

    void read_visibility(const NodeLink& link, const Json& sampler, const Timeline& line) {
        const Elements output = read_output(document_, sampler, line, 1);
        Keys<double> keys =
            make_keys(line, [&](std::size_t i) { return output.numbers[i] != 0 ? 1.0 : 0.0; });
        set(visibility_[link.node],
            {Interpolation::step, std::move(keys.times), std::move(keys.values)});
    }

    void read_weights(const NodeLink& link, Index first, std::size_t count, const Json& sampler,
                      const Timeline& line) {
        const Elements output = read_output(document_, sampler, line, 1, count);
        document_.budget().spend(count, sizeof(MorphTrack), "morph tracks");
        for (Index at = 0; at < count; ++at) {
            const Index morph = first + at;
            const std::pair key(link.mesh, morph);
            MorphTrack& track =
                morph_tracks_.try_emplace(key, MorphTrack{link.mesh, morph, {}}).first->second;
            set(track.weight,
                make_keys(line, [&](std::size_t i) { return output.numbers[i * count + at]; }));
        }
    }

    [[nodiscard]] std::size_t morph_count(const NodeLink& link) const {
        return link.mesh == no_index ? 0 : character_.meshes[link.mesh].morphs.size();
    }

    NodeTrack& track_of(const NodeLink& link) {
        return node_tracks_.try_emplace(link.node, NodeTrack{link.node}).first->second;
    }

    template <class Value>
    void set(Keys<Value>& place, Keys<Value> keys) {
        if (!place.empty() && (place.times != keys.times || place.values != keys.values)) {
            document_.report().lose("repeated-channel",
                                    "of two channels with one target, the later is kept");
        }
        place = std::move(keys);
    }

    Document& document_;
    std::span<const NodeLink> links_;
    const Character& character_;
    std::map<Index, NodeTrack> node_tracks_;
    std::map<std::pair<Index, Index>, MorphTrack> morph_tracks_;
    std::map<Index, Keys<double>> visibility_;
    std::vector<double> gaps_;
    double start_ = 0;
    double end_ = 0;
};

}  // namespace

Clip read_clip(Document& document, const Json& animation, std::span<const NodeLink> links,
               const Character& character) {
    return ClipReader(document, links, character).read(animation);
}

}  // namespace sinew::gltf
