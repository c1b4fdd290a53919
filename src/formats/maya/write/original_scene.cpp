#include "formats/maya/write/original_scene.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "formats/maya/graph/skin_weights.hpp"
#include "formats/maya/write/change_hashes.hpp"
#include "model/weight_rows.hpp"

namespace sinew::maya {
namespace {

class OriginalRecorder {
public:
    explicit OriginalRecorder(const Graph& graph) : graph_(graph) {
        for (const SceneNode& node : graph.nodes()) ++namesakes_[node.name];
    }

    [[nodiscard]] OriginalNode node_of(const SceneNode& node) const {
        OriginalNode original{namesakes_.at(node.name) > 1 ? path_of(node) : spelling_of(node)};
        if (node.creation.source == &graph_.main_source())
            original.offset = graph_.main_source().offset_of(node.creation.text.data());
        original.has_lock = std::ranges::any_of(
            node.added, [](const AddedAttribute& added) { return added.name == "liw"; });
        return original;
    }

    [[nodiscard]] OriginalSkin skin_of(const SceneNode& cluster, const Skin& skin) const {
        OriginalSkin original{.cluster = node_of(cluster),
                              .joints = skin.joints,
                              .geom_matrix = read_geom_matrix(graph_, cluster),
                              .weights_hash = hash_weights(skin),
                              .method_hash = hash_method(skin)};
        for (std::size_t point = 0; point < skin.weights.size(); ++point)
            original.weight_totals.push_back(total_weight(skin.weights[point]));
        if (namesakes_.at(cluster.name) > 1) original.cluster.path = spelling_of(cluster);
        for (const Run& run : cluster.runs) {
            if (weight_list == run.attribute && run.source == &graph_.main_source() &&
                !run.source->is_binary())
                original.weight_runs.push_back(run.text);
        }
        // A removed influence leaves elements behind, so its number is not used again.
        const auto pass = [&](const Plug::Step& step) {
            if (step.has_index)
                original.free_number = std::max(original.free_number, step.last + 1);
        };
        for (const Name& array :
             {Name{"ma", "matrix"}, Name{"pm", "bindPreMatrix"}, locks, colors}) {
            graph_.for_settings(cluster, array, [&](const Setting& set) { pass(set.plug[0]); });
            for (const Wire& wire : cluster.inputs) {
                if (const Plug plug(wire.own_plug); array == plug[0].name) pass(plug[0]);
            }
        }
        original.has_locks = graph_.driver_of(cluster, {locks}) != nullptr;
        original.has_colors = graph_.driver_of(cluster, {colors}) != nullptr;
        return original;
    }

private:
    static constexpr Name locks{"lw", "lockWeights"};
    static constexpr Name colors{"ifcl", "influenceColor"};

    [[nodiscard]] std::string path_of(const SceneNode& node) const {
        std::vector<std::string> names;
        for (const SceneNode* at = &node; at != nullptr;
             at = at->parents.empty() ? nullptr : at->parents[0]) {
            names.push_back(spelling_of(*at));
            graph_.spend(sizeof(std::string) + names.back().size());
        }
        return fmt::format("|{}", fmt::join(names.rbegin(), names.rend(), "|"));
    }

    /// The name in the file's own code page, which `SceneNode::name` is decoded from.
    [[nodiscard]] std::string spelling_of(const SceneNode& node) const {
        if (node.creation.source != &graph_.main_source()) return node.name;
        for (Words words(*node.creation.source, node.creation.text); !words.empty();) {
            if (Name{"-n", "-name"} == words.word()) return std::string(words.word());
        }
        return node.name;
    }

    const Graph& graph_;
    std::unordered_map<std::string_view, std::size_t> namesakes_;
};

}  // namespace

OriginalScene record_original(const Graph& graph, const Character& character,
                              std::span<const SceneNode* const> sources,
                              std::span<const SceneNode* const> clusters, const Mat4& into_model) {
    OriginalScene original{.bytes = graph.input().shared_bytes(),
                           .had_byte_order_mark = graph.input().had_byte_order_mark(),
                           .into_model = into_model,
                           .rest_hash = hash_all_but_weights(character)};
    const OriginalRecorder recorder(graph);
    for (Index mesh = 0; mesh < clusters.size(); ++mesh) {
        if (clusters[mesh] == nullptr) continue;
        original.skins.push_back(recorder.skin_of(*clusters[mesh], *character.meshes[mesh].skin));
        original.skins.back().mesh = mesh;
    }
    if (original.skins.empty()) return original;
    for (const SceneNode* source : sources)
        original.nodes.push_back(source == nullptr ? OriginalNode() : recorder.node_of(*source));
    return original;
}

}  // namespace sinew::maya
