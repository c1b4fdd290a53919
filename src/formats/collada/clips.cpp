#include "formats/collada/clips.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/messages.hpp"

namespace sinew::collada {
namespace {

/// In the file's order, so those of one animation and of all in it stand together.
std::vector<Element> list_channels(const Document& document) {
    std::vector<Element> channels;
    for (const Element animation : document.all("animation")) {
        for (const Element channel : animation.children("channel")) channels.push_back(channel);
    }
    std::ranges::sort(channels, {}, &Element::offset_debug);
    return channels;
}

/// The numbers of the channels that an `<animation_clip>` plays. One that names none plays all.
std::set<std::size_t> channels_of_clip(const Document& document, Element clip,
                                       std::span<const Element> channels) {
    std::set<std::size_t> numbers;
    const auto add_within = [&](Element outer) {
        Element last = outer;
        while (!last.last_child().empty()) last = last.last_child();
        for (auto channel = std::ranges::lower_bound(channels, outer.offset_debug(), {},
                                                     &Element::offset_debug);
             channel != channels.end() && channel->offset_debug() <= last.offset_debug();
             ++channel) {
            document.input.budget().spend(1, 64, "the clips");
            numbers.insert(static_cast<std::size_t>(channel - channels.begin()));
        }
    };
    for (const Element instance : clip.children("instance_animation")) {
        if (const Element animation = document.instanced(instance, "animation"))
            add_within(animation);
    }
    if (!clip.child("instance_animation")) add_within(document.root);
    return numbers;
}

/// The ends of a clip and the curve's keys between them, from the clip's start.
std::vector<double> key_times(const Curve& curve, const Clip& clip, Budget& budget) {
    std::vector<double> times{0, clip.duration};
    for (const CurveKey& key : curve.keys)
        times.push_back(std::clamp(key.time - clip.source_start, 0.0, clip.duration));
    sort_moments(times);
    budget.spend(1, curve.keys.size() + std::uint64_t{sizeof(Mat4)} * times.size(), "the keys");
    return times;
}

}  // namespace

ClipBaker::ClipBaker(Document& document, const Scene& scene, double rate, std::vector<Clip>& clips)
    : document_(document), rate_(rate), clips_(clips) {
    const std::vector<Element> elements = list_channels(document);
    const TargetFinder finder(document, scene, elements);
    std::vector<Channel> channels;
    for (const Element element : elements) {
        const Element source = document.follow(element, "source", "sampler");
        const bool are_weights = finder.is_for_morph(element);
        const Sampler& sampler =
            samplers_.try_emplace({source, are_weights}, document, source, rate, are_weights)
                .first->second;
        channels.push_back({&sampler});
        if (sampler.width() > 0) channels.back().targets = finder.find(element, sampler.width());
    }
    add_clips(elements, channels);
}

void ClipBaker::add_clips(std::span<const Element> elements, std::span<const Channel> channels) {
    std::vector<bool> is_in_clip(channels.size());
    for (const Element clip : document_.all("animation_clip")) {
        std::vector<const Channel*> own;
        for (const std::size_t number : channels_of_clip(document_, clip, elements)) {
            is_in_clip[number] = true;
            own.push_back(&channels[number]);
        }
        add_clip(clip, name_of(clip), own);
    }

    // Blender writes several actions with no clips, so a target's second channel starts another.
    std::vector<std::vector<const Channel*>> unlisted;
    std::map<std::string_view, std::size_t> uses;
    for (std::size_t number = 0; number < channels.size(); ++number) {
        if (is_in_clip[number] || channels[number].targets.empty()) continue;
        const std::size_t clip = uses[elements[number].attribute("target").value()]++;
        if (clip == unlisted.size()) unlisted.emplace_back();
        unlisted[clip].push_back(&channels[number]);
    }
    const std::string stem = path_text(document_.input.path().stem());
    for (std::size_t clip = 0; clip < unlisted.size(); ++clip)
        add_clip({}, clip == 0 ? stem : fmt::format("{}_{}", stem, clip + 1), unlisted[clip]);
    document_.input.report().warn(
        "repeated-channel",
        "channels repeat their targets, and were sorted into clips by their order",
        unlisted.size() > 1 ? 1 : 0);
}

/// With no `element`, the clip runs on the file's own time from 0, or from an earlier key.
void ClipBaker::add_clip(Element element, std::string name,
                         std::span<const Channel* const> channels) {
    const auto clip = static_cast<Index>(clips_.size());
    double start = 0;
    double end = 0;
    std::set<std::pair<Subject, std::size_t>> taken;
    for (const Channel* channel : channels) {
        document_.input.budget().spend(channel->targets.size(), 256, "the clips");
        for (const auto& [subject, first] : channel->targets) {
            drivers_[subject][clip].push_back({channel->sampler, first});
            start = std::min(start, channel->sampler->curves()[0].keys.front().time);
            end = std::max(end, channel->sampler->curves()[0].keys.back().time);
            if (taken.emplace(subject, first).second) continue;
            document_.input.report().lose("repeated-channel",
                                          "of a clip's channels with one target, kept the last");
        }
    }
    if (const pugi::xml_attribute stated = element.attribute("start"))
        start = document_.number(element, stated.value());
    if (const pugi::xml_attribute stated = element.attribute("end"))
        end = document_.number(element, stated.value());
    clips_.push_back({.name = std::move(name),
                      .rate = rate_,
                      .duration = std::max(end - start, 0.0),
                      .source_start = start});
}

const ClipBaker::Drivers& ClipBaker::drivers_of(const Subject& subject) const {
    static const Drivers none;
    const auto found = drivers_.find(subject);
    return found == drivers_.end() ? none : found->second;
}

std::vector<double> ClipBaker::times_for(std::span<const Driver> drivers, Index clip) const {
    Budget& budget = document_.input.budget();
    std::vector<const Curve*> curves;
    for (const Driver& driver : drivers) {
        for (const Curve& curve : driver.sampler->curves()) {
            budget.spend(curve.keys.size(), 1, "baking the animation");
            curves.push_back(&curve);
        }
    }
    const double start = clips_[clip].source_start;
    std::vector<double> times =
        bake_times(curves, {start, start + clips_[clip].duration, rate_}, budget);
    budget.spend(times.size(), curves.size(), "baking the animation");
    return times;
}

std::vector<MatrixKeys> ClipBaker::bake_transform(Index node, const TransformStack& stack) const {
    Budget& budget = document_.input.budget();
    std::vector<MatrixKeys> motions;
    for (const auto& [clip, drivers] : drivers_of({Subject::Kind::transform, node})) {
        // The model blends its keys in the same way, so a lone matrix needs none between its own.
        const Sampler& last = *drivers.back().sampler;
        const bool is_lone_matrix = stack.steps.size() == 1 && last.only_blends_matrices();
        MatrixKeys& keys = motions.emplace_back(
            MatrixKeys{clip, is_lone_matrix ? key_times(last.curves()[0], clips_[clip], budget)
                                            : times_for(drivers, clip)});
        budget.spend(keys.times.size(), stack.steps.size() + drivers.size(),
                     "baking the animation");
        std::vector<double> numbers = stack.numbers;
        for (const double time : keys.times) {
            for (const auto& [sampler, first] : drivers)
                sampler->evaluate(clips_[clip].source_start + time,
                                  std::span(numbers).subspan(first));
            keys.matrices.push_back(stack.matrix(numbers));
        }
    }
    return motions;
}

void ClipBaker::add_morph_tracks(Element morph, Index mesh, std::size_t morph_count) const {
    for (const auto& [clip, drivers] : drivers_of({Subject::Kind::morph, no_index, morph})) {
        std::map<std::size_t, Keys<double>> tracks;
        for (const Driver& driver : drivers) {
            const std::size_t width = driver.sampler->width();
            if (driver.first >= morph_count || width > morph_count - driver.first) {
                document_.input.report().lose("skipped-channel",
                                              "left out keys for no morph target");
                continue;
            }
            const std::vector<double> times = times_for({&driver, 1}, clip);
            document_.input.budget().spend(times.size(), 16 * width, "baking the animation");
            std::vector<double> weights(width);
            for (std::size_t part = 0; part < width; ++part) tracks[driver.first + part] = {};
            for (const double time : times) {
                driver.sampler->evaluate(clips_[clip].source_start + time, weights);
                for (std::size_t part = 0; part < width; ++part)
                    append_key(tracks[driver.first + part], time, weights[part]);
            }
        }
        for (auto& [target, keys] : tracks) {
            finish_keys(keys);
            clips_[clip].morph_tracks.push_back(
                {mesh, static_cast<Index>(target), std::move(keys)});
        }
    }
}

bool ClipBaker::add_visibility_tracks(const Scene& scene, Index node, Index instance) const {
    Drivers keyed;
    std::map<Index, std::size_t> hidden_but_keyed;
    std::size_t hidden = 0;
    for (; node != no_index; node = scene.nodes()[node].parent) {
        const Drivers& own = drivers_of({Subject::Kind::visibility, node});
        document_.input.budget().spend(1 + 64 * own.size(), 1, "placing the nodes");
        const std::size_t is_hidden = scene.nodes()[node].source->is_visible ? 0 : 1;
        hidden += is_hidden;
        for (const auto& [clip, drivers] : own) {
            keyed[clip].push_back(drivers.back());
            hidden_but_keyed[clip] += is_hidden;
        }
    }
    const double stored = hidden == 0 ? 1 : 0;
    for (const auto& [clip, drivers] : keyed) {
        if (hidden_but_keyed[clip] < hidden) continue;
        Keys<double> keys{Interpolation::step};
        const double start = clips_[clip].source_start;
        for (const double time : times_for(drivers, clip)) {
            const auto shows = [&](const Driver& driver) {
                return driver.sampler->curves()[0].at(start + time) > 0;
            };
            const double value = std::ranges::all_of(drivers, shows) ? 1 : 0;
            if (keys.empty() || keys.values.back() != value) append_key(keys, time, value);
        }
        // Exporters that bake give keys to every node.
        if (keys.values != std::vector{stored})
            clips_[clip].visibility_tracks.push_back({instance, std::move(keys)});
    }
    return hidden == 0;
}

}  // namespace sinew::collada
