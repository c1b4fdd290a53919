#include "avatar/expressions.hpp"

#include <algorithm>
#include <set>

#include <nlohmann/json.hpp>

#include "animation/bake.hpp"
#include "animation/clip_time.hpp"
#include "animation/tracks.hpp"
#include "base/messages.hpp"
#include "pose/clip_queries.hpp"
#include "sinew/pose/pose.hpp"

namespace sinew::avatar {
namespace {

/// Each preset, and the key by which other expressions override it.
constexpr std::array<std::pair<std::string_view, std::string_view>, 18> presets{
    {{"happy", ""},
     {"angry", ""},
     {"sad", ""},
     {"relaxed", ""},
     {"surprised", ""},
     {"neutral", ""},
     {"aa", "overrideMouth"},
     {"ih", "overrideMouth"},
     {"ou", "overrideMouth"},
     {"ee", "overrideMouth"},
     {"oh", "overrideMouth"},
     {"blink", "overrideBlink"},
     {"blinkLeft", "overrideBlink"},
     {"blinkRight", "overrideBlink"},
     {"lookUp", "overrideLookAt"},
     {"lookDown", "overrideLookAt"},
     {"lookLeft", "overrideLookAt"},
     {"lookRight", "overrideLookAt"}}};

auto find_preset(std::string_view name) {
    return std::ranges::find(presets, name, [](const auto& preset) { return preset.first; });
}

/// Of a mesh and its morph.
using MorphPlace = std::pair<Index, Index>;

std::map<MorphPlace, double> morphs_of(const Character& character, const Json& expression,
                                       const MorphFinder& finder, const Settings& settings) {
    std::map<MorphPlace, double> weights;
    for (const Json& bind : expression["morphTargetBinds"].items()) {
        std::set<MorphPlace> seen;
        for (const auto& [instance, morph, weight] : finder.find(bind, settings)) {
            const MorphPlace place(character.instances[instance].mesh, morph);
            if (seen.insert(place).second) weights[place] += weight;
        }
    }
    return weights;
}

struct PlayedExpression {
    const Keys<double>* keys = nullptr;
    bool is_binary = false;
    std::string_view overridden_by;
    /// By the key of what it overrides: whether it blocks that, or else blends it out.
    std::map<std::string_view, bool> overrides;
    std::map<MorphPlace, double> morphs;

    [[nodiscard]] double weight_at(double seconds) const {
        const double weight = std::clamp(sample(*keys, seconds), 0.0, 1.0);
        return is_binary ? static_cast<double>(weight > 0.5) : weight;
    }
};

PlayedExpression read_rules(const std::string& name, const Json& source) {
    PlayedExpression played{.is_binary = source["isBinary"].flag()};
    if (const auto preset = find_preset(name); preset != presets.end())
        played.overridden_by = preset->second;
    for (const char* key : {"overrideMouth", "overrideBlink", "overrideLookAt"}) {
        const std::string_view how = source[key].text("none");
        if (how != "none" && key != played.overridden_by) played.overrides[key] = how == "block";
    }
    return played;
}

std::map<MorphPlace, double> mix_expressions(std::span<const PlayedExpression> all,
                                             double seconds) {
    std::map<std::string_view, double> overridden;
    for (const PlayedExpression& one : all) {
        const double weight = one.weight_at(seconds);
        for (const auto& [key, blocks] : one.overrides)
            overridden[key] += blocks ? std::ceil(weight) : weight;
    }
    std::map<MorphPlace, double> weights;
    for (const PlayedExpression& one : all) {
        const double left = std::max(0.0, 1 - overridden[one.overridden_by]);
        const double weight = one.weight_at(seconds) * (one.is_binary ? std::floor(left) : left);
        for (const auto& [place, share] : one.morphs) weights[place] += share * weight;
    }
    return weights;
}

}  // namespace

MorphFinder::MorphFinder(const Character& character) : character_(character) {
    for (Index instance = 0; instance < character.instances.size(); ++instance) {
        Index morph = 0;
        for (const std::string& label :
             labels_of(character.meshes[character.instances[instance].mesh].morphs))
            by_label_[label].push_back({instance, morph++});
    }
}

std::span<const MorphBind> MorphFinder::labelled(std::string_view label) const {
    const auto found = by_label_.find(label);
    return found == by_label_.end() ? std::span<const MorphBind>() : found->second;
}

std::vector<MorphBind> MorphFinder::find(const Json& bind, const Settings& settings) const {
    const Index node = settings.node(bind["node"]);
    std::vector<MorphBind> found;
    for (const auto& [instance, morph, unit] : labelled(bind["morph"].text())) {
        if (!bind["node"] || character_.instances[instance].node == node)
            found.push_back({instance, morph, bind["weight"].number(1)});
    }
    return found;
}

const char* expression_group(std::string_view name) {
    return find_preset(name) == presets.end() ? "custom" : "preset";
}

std::map<std::string, Json> list_expressions(const Json& expressions) {
    std::map<std::string, Json> all;
    for (const Json& group : {expressions["preset"], expressions["custom"]}) {
        for (const std::string& name : group.keys()) all.try_emplace(name, group[name]);
    }
    return all;
}

std::set<Index> nodes_with_own_mesh_settings(const Character& character) {
    const Settings settings(character);
    std::set<Index> nodes;
    for (const auto& [name, source] : list_expressions(settings.main()["expressions"])) {
        for (const Json& bind : source["morphTargetBinds"].items())
            nodes.insert(settings.node(bind["node"]));
    }
    for (const Json& note : settings.main()["firstPerson"]["meshAnnotations"].items()) {
        if (note["type"].raw() != "auto") nodes.insert(settings.node(note["node"]));
    }
    return nodes;
}

void check_expressions(const Character& character, const Settings& settings) {
    const MorphFinder finder(character);
    for (const auto& [name, source] : list_expressions(settings.main()["expressions"])) {
        read_rules(name, source);
        morphs_of(character, source, finder, settings);
        std::ignore = settings.node(source["node"]);
    }
}

nlohmann::json expressions_for_morphs(const Character& character) {
    nlohmann::json expressions;
    for (const Instance& instance : character.instances) {
        for (const std::string& label : labels_of(character.meshes[instance.mesh].morphs)) {
            expressions[expression_group(label)][label]["morphTargetBinds"] =
                nlohmann::json::array({{{"morph", label}, {"weight", 1.0}}});
        }
    }
    return expressions;
}

void play_expressions(const Character& character, const ExpressionKeys& keys, Clip& clip,
                      Report& report) {
    if (keys.empty()) return;
    const Settings settings(character);
    const Json by_morph = Json::parse(expressions_for_morphs(character).dump(), {});
    const std::map<std::string, Json> known =
        list_expressions(settings.root() ? settings.main()["expressions"] : by_morph);
    const MorphFinder finder(character);
    std::vector<PlayedExpression> played;
    std::vector<std::string> unshown;
    std::vector<double> times = posing_times(clip);
    for (const auto& [name, own] : keys) {
        const auto found = known.find(name);
        bool is_shown = false;
        if (found != known.end()) {
            const Json& source = found->second;
            PlayedExpression& one = played.emplace_back(read_rules(name, source));
            one.keys = &own;
            one.morphs = morphs_of(character, source, finder, settings);
            times.insert(times.end(), own.times.begin(), own.times.end());
            is_shown = !one.morphs.empty() && source["materialColorBinds"].raw().empty() &&
                       source["textureTransformBinds"].raw().empty();
        }
        if (!is_shown && std::ranges::max(own.values) > 0) unshown.push_back(name);
    }
    report.warn("expression-left-out",
                "only morphs are played, and the character's do not show all of the expressions " +
                    list_names(unshown),
                unshown.size());

    sort_moments(times);
    std::map<MorphPlace, Keys<double>> tracks;
    for (const double seconds : times) {
        for (const auto& [place, weight] : mix_expressions(played, seconds))
            append_key(tracks[place], seconds, weight);
    }
    std::erase_if(clip.morph_tracks, [&](const MorphTrack& track) {
        return tracks.contains({track.mesh, track.morph});
    });
    for (auto& [place, weights] : tracks) {
        finish_keys(weights);
        clip.morph_tracks.push_back({place.first, place.second, std::move(weights)});
    }
}

ExpressionKeys expressions_in(const Character& character, const Clip& clip, Report& report) {
    std::map<MorphPlace, const Keys<double>*> left;
    for (const MorphTrack& track : clip.morph_tracks) {
        if (std::ranges::any_of(track.weight.values, [](double weight) { return weight != 0; }))
            left[{track.mesh, track.morph}] = &track.weight;
    }
    const Settings settings(character);
    const MorphFinder finder(character);
    std::vector<std::pair<std::string, std::map<MorphPlace, double>>> candidates;
    for (const auto& [name, source] : list_expressions(settings.main()["expressions"])) {
        auto morphs = morphs_of(character, source, finder, settings);
        std::erase_if(morphs, [](const auto& bind) { return bind.second < 1e-6; });
        if (!morphs.empty()) candidates.emplace_back(name, std::move(morphs));
    }
    // A blink of both eyes goes before that of each.
    std::ranges::stable_sort(candidates, std::greater(),
                             [](const auto& candidate) { return candidate.second.size(); });

    const std::vector<double> times = posing_times(clip);
    ExpressionKeys found;
    for (const auto& [name, morphs] : candidates) {
        const auto lead = left.find(morphs.begin()->first);
        if (lead == left.end()) continue;
        Keys<double> keys = *lead->second;
        change_keys(keys, [share = morphs.begin()->second](double key) { return key / share; });
        const auto follows = [&](const auto& bind) {
            const auto track = left.find(bind.first);
            return track != left.end() && std::ranges::all_of(times, [&](double seconds) {
                       const double weight = std::clamp(sample(keys, seconds), 0.0, 1.0);
                       return std::abs(sample(*track->second, seconds) - weight * bind.second) <
                              1e-3;
                   });
        };
        if (!std::ranges::all_of(morphs, follows)) continue;
        for (const auto& bind : morphs) left.erase(bind.first);
        found[name] = std::move(keys);
    }
    report.warn("morph-keys-left-out", "left out the keys of morphs that no expression gives",
                left.size());
    return found;
}

}  // namespace sinew::avatar
