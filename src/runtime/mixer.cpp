#include "runtime/mixer.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "runtime/palette.hpp"
#include "runtime/still_parts.hpp"
#include "sinew/runtime/math.hpp"

namespace sinew::runtime {
namespace {

/// Never for the joint that stands for an instance's own node.
bool is_bound_alike(const Joint& a, const Joint& b) {
    const auto bits = [](const Matrix& matrix) {
        return std::bit_cast<std::array<std::uint32_t, 16>>(matrix);
    };
    return a.node == b.node && a.node != no_index && bits(a.inverse_bind) == bits(b.inverse_bind);
}

}  // namespace

Mixer::State::State(const Asset& character, std::span<const float> node_mask)
    : asset(&character),
      unmasked(character.parents.size()),
      moved(character.parents.size()),
      anchors(character.parents.size()),
      vectors(2 * (character.parents.size() + PartArray::group_size)),
      places(targets_per_node * character.parents.size() + character.stored_morph_weights.size()),
      stored(places.size() + PartArray::group_size),
      poses(batch, stored),
      whole(character),
      model(character.parents.size() + 1, identity_matrix),
      morph_weights(whole.morph_weights) {
    for (std::uint32_t node = 0; node < character.parents.size(); ++node) {
        if (is_unmasked(node_mask, node)) unmasked.insert_node(node);
    }
    parents.reserve(character.parents.size());
    moving_vectors.reserve(2 * character.parents.size());
    find_palettes();
    assign_slots();
    mix({}, 0);
}

void Mixer::State::find_palettes() {
    // The parts of a character come together, and looking no further back bounds the time.
    constexpr std::size_t most_compared = 32;
    std::vector<bool> follows_instance;
    for (const Mesh& mesh : asset->meshes) {
        follows_instance.push_back(std::ranges::count(mesh.joints, no_index, &Joint::node) != 0);
        const auto recent = std::span(palettes).last(std::min(palettes.size(), most_compared));
        const auto twin = std::ranges::find_if(recent, [&](const Palette& palette) {
            return std::ranges::equal(mesh.joints, palette.mesh->joints, is_bound_alike);
        });
        if (twin == recent.end()) {
            palette_of.push_back(static_cast<std::uint32_t>(palettes.size()));
            palettes.push_back({&mesh, std::vector<Joint>(mesh.joints.size())});
        } else {
            palette_of.push_back(static_cast<std::uint32_t>(&*twin - palettes.data()));
            twin->shared.resize(mesh.joints.size());
        }
    }
    for (const Instance& instance : asset->instances)
        anchors[instance.node].owns_slot |= follows_instance[instance.mesh];
}

void Mixer::State::mix(std::span<const ClipLayer> layers, float total) {
    mix_slots(*this, layers, total);
    for (Palette& palette : palettes) {
        if (!palette.shared.empty())
            put_palette(palette.joints, model.data(), 0, palette.shared.data());
    }
}

// Slots are never given up, so a crowd that plays different clips soon stops adding any.
void Mixer::State::admit(const BoundClip::Data& clip) {
    std::uint64_t added = 0;
    for (std::size_t at = 0; at < moved.words.size(); ++at) {
        const std::uint64_t wanted = clip.moved.words[at] & unmasked.words[at];
        added |= wanted & ~moved.words[at];
        moved.words[at] |= wanted;
    }
    if (added != 0) assign_slots();
}

void Mixer::State::assign_slots() {
    for (std::size_t node = anchors.size(); node-- > 0;) {
        for (std::size_t part = 0; part < targets_per_node; ++part)
            anchors[node].owns_slot |= moved.contains(node * targets_per_node + part);
        if (anchors[node].owns_slot && asset->parents[node] != no_index)
            anchors[asset->parents[node]].owns_slot = true;
    }
    parents.clear();
    const Anchor origin{identity_matrix, static_cast<std::uint32_t>(model.size() - 1), false};
    for (std::size_t node = 0; node < anchors.size(); ++node) {
        const std::uint32_t parent = asset->parents[node];
        const Anchor& above = parent == no_index ? origin : anchors[parent];
        if (anchors[node].owns_slot) {
            anchors[node] = {identity_matrix, static_cast<std::uint32_t>(parents.size()), true};
            parents.push_back(parent == no_index ? no_index : above.slot);
        } else {
            anchors[node] = {product(above.offset, matrix_of(asset->stored_locals[node])),
                             above.slot, false};
        }
    }
    place_targets();
    anchor_palettes();
}

void Mixer::State::place_targets() {
    constexpr std::size_t group = PartArray::group_size;
    stride = (parents.size() + group - 1) / group * group;
    std::fill_n(stored.data(), stride, identity_rotation);
    std::ranges::fill(places, no_index);
    moving_vectors.clear();
    pose_size = stride;
    const auto append = [&](std::size_t target, const Float4& value) {
        places[target] = static_cast<std::uint32_t>(pose_size);
        stored.data()[pose_size++] = value;
    };
    const auto place_vector = [&](std::size_t target, const Float4& value, std::size_t at) {
        vectors.data()[at] = value;
        if (!moved.contains(target)) return;
        moving_vectors.push_back(static_cast<std::uint32_t>(at));
        append(target, value);
    };
    for (std::size_t node = 0; node < anchors.size(); ++node) {
        if (!anchors[node].owns_slot) continue;
        const std::uint32_t slot = anchors[node].slot;
        const std::size_t first = node * targets_per_node;
        const auto& [translation, rotation, scale] = asset->stored_locals[node];
        place_vector(first, translation, slot);
        place_vector(first + 2, scale, stride + slot);
        stored.data()[slot] = rotation;
        if (moved.contains(first + 1)) places[first + 1] = slot;
    }
    for (std::size_t morph = 0; morph < morph_weights.size(); ++morph)
        append(targets_per_node * anchors.size() + morph,
               {asset->stored_morph_weights[morph], 0, 0, 0});
    std::ranges::replace(places, no_index, static_cast<std::uint32_t>(pose_size));
}

void Mixer::State::anchor_palettes() {
    for (Palette& palette : palettes) {
        std::ranges::transform(
            palette.mesh->joints, palette.joints.begin(), [&](const Joint& joint) {
                if (joint.node == no_index) return joint;
                const Anchor& anchor = anchors[joint.node];
                return Joint{product(anchor.offset, joint.inverse_bind), anchor.slot, 0};
            });
    }
}

void Mixer::State::sample_whole(const ClipLayer& layer, Float4* pose) {
    layer.clip->sample(layer.seconds, whole);
    const std::size_t first_morph = targets_per_node * anchors.size();
    for (std::size_t target = 0; target < first_morph; ++target)
        pose[places[target]] = targets_of(whole)[target];
    for (std::size_t morph = 0; morph < morph_weights.size(); ++morph)
        pose[places[first_morph + morph]].x = whole.morph_weights[morph];
}

Mixer::Mixer(const Asset& character, std::span<const float> node_mask)
    : state_(std::make_unique<State>(character, node_mask)) {}

Mixer::Mixer(Mixer&& other) noexcept = default;
Mixer& Mixer::operator=(Mixer&& other) noexcept = default;
Mixer::~Mixer() = default;

bool Mixer::mix(std::span<const ClipLayer> layers) {
    float total = 0;
    for (const ClipLayer& layer : layers) {
        if (!(layer.weight > 0)) continue;
        if (layer.clip == nullptr || layer.clip->character() != state_->asset) return false;
        total += layer.weight;
    }
    for (const ClipLayer& layer : layers) {
        if (layer.weight > 0) state_->admit(*BoundClip::Data::of(*layer.clip));
    }
    state_->mix(layers, total);
    return true;
}

bool Mixer::skinning_matrices(std::uint32_t instance, std::span<Matrix> palette) const {
    const State& state = *state_;
    if (instance >= state.asset->instances.size()) return false;
    const Instance& placed = state.asset->instances[instance];
    const State::Palette& own = state.palettes[state.palette_of[placed.mesh]];
    if (palette.size() < own.joints.size()) return false;
    if (own.shared.empty()) {
        put_palette(own.joints, state.model.data(), state.anchors[placed.node].slot,
                    palette.data());
    } else {
        std::memcpy(palette.data(), own.shared.data(), own.shared.size() * sizeof(Matrix));
    }
    return true;
}

Matrix Mixer::model_matrix(std::uint32_t node) const {
    if (node >= state_->anchors.size()) return identity_matrix;
    const State::Anchor& anchor = state_->anchors[node];
    return product(state_->model[anchor.slot], anchor.offset);
}

std::span<const float> Mixer::morph_weights() const {
    return state_->morph_weights;
}

}  // namespace sinew::runtime
