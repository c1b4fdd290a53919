#include "formats/gltf/channels.hpp"
#include "formats/gltf/write.hpp"

namespace sinew::gltf {
namespace {

using nlohmann::json;

/// `nodes_of_mesh` gives the nodes on which each mesh is placed.
std::vector<Channel> make_channels(const Character& character, const Clip& clip,
                                   std::span<const std::vector<Index>> nodes_of_mesh,
                                   Report& report) {
    std::vector<Channel> channels;
    for (const NodeTrack& track : clip.node_tracks) {
        for (Channel& channel : node_channels(track, clip.duration)) {
            channels.push_back(std::move(channel));
        }
    }
    std::map<Index, std::vector<const MorphTrack*>> tracks_of_mesh;
    for (const MorphTrack& track : clip.morph_tracks) {
        if (nodes_of_mesh[track.mesh].empty()) {
            report.note("skipped-track", "morph tracks of meshes that nothing shows are left out");
        } else if (!track.weight.empty()) {
            tracks_of_mesh[track.mesh].push_back(&track);
        }
    }
    for (const auto& [mesh, tracks] : tracks_of_mesh) {
        channels.push_back(weights_channel(character.meshes[mesh], tracks, clip.duration));
        channels.back().nodes = nodes_of_mesh[mesh];
    }
    return channels;
}

/// A track that changes nothing, on a node that is not a skinned mesh's.
NodeTrack still_track(Arrangement& arrangement) {
    std::vector<bool> skinned(arrangement.nodes.size() + 1);
    for (const Placement& placement : arrangement.placements) {
        skinned[placement.instance.node] = !placement.joints.empty();
    }
    NodeTrack track{
        static_cast<Index>(std::find(skinned.begin(), skinned.end(), false) - skinned.begin())};
    if (track.node == arrangement.nodes.size()) {
        arrangement.nodes.push_back({"clips", no_index, {}, NodeKind::helper});
    }
    track.translation.times = {0};
    track.translation.values = {arrangement.nodes[track.node].local.translation};
    return track;
}

void add_channel(const Channel& channel, json& animation, Asset& asset) {
    json& samplers = animation["samplers"];
    for (const Index node : channel.nodes) {
        animation["channels"].push_back(
            {{"sampler", samplers.size()}, {"target", {{"node", node}, {"path", channel.path}}}});
    }
    json sampler{{"interpolation", word_for(channel.interpolation, interpolation_words)}};
    sampler["input"] = asset.add_floats_once(channel.times, 1, Use::times);
    sampler["output"] = asset.add_floats(channel.output, channel.width, Use::other);
    samplers.push_back(std::move(sampler));
}

}  // namespace

void write_clips(const Character& character, Arrangement& arrangement, Asset& asset,
                 Report& report) {
    std::vector<std::vector<Index>> nodes_of_mesh(character.meshes.size());
    for (const Placement& placement : arrangement.placements) {
        nodes_of_mesh[placement.instance.mesh].push_back(placement.instance.node);
    }
    std::optional<NodeTrack> still;
    for (const Clip& clip : character.clips) {
        std::vector<Channel> channels = make_channels(character, clip, nodes_of_mesh, report);
        if (channels.empty()) {
            if (!still) still = still_track(arrangement);
            channels = node_channels(*still, clip.duration);
        }
        hold_until(channels, clip.duration);

        json animation = named(clip.name);
        animation["extras"]["sinew"] = {{"rate", clip.rate}, {"duration", clip.duration}};
        for (const Channel& channel : channels) add_channel(channel, animation, asset);
        asset.add("animations", std::move(animation));
    }
}

}  // namespace sinew::gltf
