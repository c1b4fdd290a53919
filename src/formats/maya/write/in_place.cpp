#include "formats/maya/write/in_place.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/messages.hpp"
#include "formats/maya/binary/chunks.hpp"
#include "formats/maya/write/change_hashes.hpp"
#include "formats/maya/write/skin_edit.hpp"
#include "model/math.hpp"
#include "model/weight_rows.hpp"

namespace sinew::maya {
namespace {

/// The number of the influence that a joint of the new skin was read as, or `no_index`. A skin may
/// have one node twice, so the place in the list is tried first.
Index old_number(const OriginalSkin& original, std::size_t place, const Joint& joint) {
    if (place < original.joints.size() && original.joints[place].node == joint.node)
        return original.joints[place].source_number;
    const auto found = std::ranges::find(original.joints, joint.node, &Joint::node);
    return found == original.joints.end() ? no_index : found->source_number;
}

bool has_other_binds(const OriginalSkin& original, const Skin& skin) {
    return std::ranges::any_of(skin.joints, [&](const Joint& joint) {
        bool is_old = false;
        for (const Joint& old : original.joints) {
            if (old.node != joint.node) continue;
            if (max_difference(old.inverse_bind, joint.inverse_bind) < 1e-6) return false;
            is_old = true;
        }
        return is_old;
    });
}

/// Maya does not usually divide by the total, so these drift there. Rounding is allowed for.
std::size_t count_new_totals(const OriginalSkin& original, const Skin& skin) {
    std::size_t count = 0;
    for (std::size_t point = 0; point < skin.weights.size(); ++point) {
        const double total = total_weight(skin.weights[point]);
        const double change =
            std::min(std::abs(total - 1), std::abs(total - original.weight_totals.at(point)));
        if (total > negligible_weight && change > 0.005) ++count;
    }
    return count;
}

Index add_influence(const OriginalScene& scene, const Character& character, const Joint& joint,
                    SkinEdit& edit) {
    const OriginalSkin& original = *edit.original;
    const OriginalNode& node = scene.nodes.at(joint.node);
    if (node.path.empty() || is_singular(original.geom_matrix)) {
        throw Error(ErrorCode::mismatch,
                    fmt::format("{} cannot be added to the skin {}: {}",
                                in_quotes(character.nodes[joint.node].name),
                                in_quotes(character.meshes[original.mesh].skin->name),
                                node.path.empty() ? "it is instanced, or is not in the file"
                                                  : "its mesh was bound with a scale of zero"),
                    "Add it in Maya (Skin > Edit Influences > Add Influence), and save the scene.");
    }
    const Mat4 in_file = glm::inverse(scene.into_model) * joint.inverse_bind * scene.into_model;
    edit.added.push_back({&node, original.free_number + static_cast<Index>(edit.added.size()),
                          in_file * glm::inverse(original.geom_matrix)});
    return edit.added.back().number;
}

SkinEdit plan_edit(const OriginalScene& scene, const OriginalSkin& original,
                   const Character& character) {
    const Skin& skin = *character.meshes[original.mesh].skin;
    if (!original.cluster.offset) {
        throw Error(ErrorCode::mismatch,
                    fmt::format("the skin {} is in a referenced file", in_quotes(skin.name)),
                    "Put the weights into that file instead.");
    }
    std::vector<bool> is_used(skin.joints.size());
    for (const Influence& influence : skin.weights.items()) is_used[influence.joint] = true;

    SkinEdit edit{&original};
    std::vector<Index> numbers;
    for (const Joint& joint : skin.joints) {
        const Index number = old_number(original, numbers.size(), joint);
        const bool is_new = number == no_index && is_used[numbers.size()];
        numbers.push_back(is_new ? add_influence(scene, character, joint, edit) : number);
    }
    std::vector<Influence> row;
    for (std::size_t point = 0; point < skin.weights.size(); ++point) {
        row.clear();
        for (const auto& [joint, weight] : skin.weights[point])
            row.push_back({numbers[joint], weight});
        std::ranges::sort(row, {}, &Influence::joint);
        edit.weights.push_back(row);
    }
    return edit;
}

}  // namespace

bool differs_only_in_skins(const OriginalScene& original, const Character& character) {
    return hash_all_but_weights(character) == original.rest_hash &&
           std::ranges::equal(character.meshes, original.normal_hashes, {}, hash_normals);
}

Bytes replace_weights(const OriginalScene& original, const Character& character, Report& report) {
    std::vector<SkinEdit> edits;
    for (const OriginalSkin& old : original.skins) {
        const Skin& skin = *character.meshes[old.mesh].skin;
        if (hash_method(skin) != old.method_hash) {
            report.warn(
                "method-not-kept",
                fmt::format("only the weights of {} are replaced: set its skinning method in Maya",
                            in_quotes(skin.name)));
        }
        if (has_other_binds(old, skin)) {
            report.warn("binds-not-kept",
                        fmt::format("only the weights of {} are replaced, and not its bind "
                                    "matrices: bind it again in Maya",
                                    in_quotes(skin.name)));
        }
        if (hash_weights(skin) == old.weights_hash) continue;
        report.warn("weights-not-normalized",
                    "points have weights that do not total 1, and may drift in Maya: run `sinew "
                    "weights normalize`",
                    count_new_totals(old, skin));
        // A cluster that two shapes share is replaced once.
        std::erase_if(edits, [&](const SkinEdit& edit) {
            return edit.original->cluster.offset == old.cluster.offset;
        });
        edits.push_back(plan_edit(original, old, character));
    }

    const ByteView old = *original.bytes;
    std::vector<Splice> splices =
        is_binary_scene(old) ? splice_chunks(old, edits) : splice_statements(as_text(old), edits);
    // What is inserted at an offset goes before what is replaced there.
    std::ranges::stable_sort(
        splices, {}, [](const Splice& splice) { return std::pair(splice.offset, splice.size); });
    Bytes bytes;
    if (original.had_byte_order_mark) bytes = {0xEF, 0xBB, 0xBF};
    std::size_t copied = 0;
    for (const auto& [offset, size, replacement] : splices) {
        append_bytes(bytes, old.subspan(copied, offset - copied));
        append_bytes(bytes, as_bytes(replacement));
        copied = offset + size;
    }
    append_bytes(bytes, old.subspan(copied));
    return bytes;
}

}  // namespace sinew::maya
