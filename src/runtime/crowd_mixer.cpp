#include "runtime/crowd_mixer.hpp"

#include <algorithm>

#include "sinew/runtime/math.hpp"

namespace sinew::runtime {

CrowdMixer::State::State(const Asset& character, std::span<const float> node_mask)
    : plan(character, node_mask),
      sums(plan.places.size() + PartArray::group_size),
      tracked(sums.size()),
      model(plan.model.size()),
      morph_weights(max_characters * plan.morph_weights.size()) {
    for (std::size_t axis = 0; axis < 3; ++axis)
        std::ranges::fill(model.back().cells[axis][axis].numbers, 1.0F);
}

CrowdMixer::CrowdMixer(const Asset& character, std::span<const float> node_mask)
    : state_(std::make_unique<State>(character, node_mask)) {}

CrowdMixer::CrowdMixer(CrowdMixer&& other) noexcept = default;
CrowdMixer& CrowdMixer::operator=(CrowdMixer&& other) noexcept = default;
CrowdMixer::~CrowdMixer() = default;

bool CrowdMixer::mix(std::span<const CrowdLayer> layers, std::size_t count) {
    const auto is_playable = [&](const CrowdLayer& layer) {
        return layer.clip != nullptr && layer.clip->character() == state_->plan.asset &&
               layer.seconds.size() >= count && layer.weights.size() >= count;
    };
    if (count > max_characters || !std::ranges::all_of(layers, is_playable)) return false;
    for (const CrowdLayer& layer : layers) state_->plan.admit(*BoundClip::Data::of(*layer.clip));
    state_->count = count;
    mix_crowd(*state_, layers);
    return true;
}

bool CrowdMixer::skinning_matrices(std::uint32_t instance, std::span<Matrix> palettes) const {
    const Mixer::State& plan = state_->plan;
    if (instance >= plan.asset->instances.size()) return false;
    const Instance& placed = plan.asset->instances[instance];
    const std::vector<Joint>& joints = plan.palettes[plan.palette_of[placed.mesh]].joints;
    if (palettes.size() < state_->count * joints.size()) return false;
    put_crowd_palettes(*state_, joints, plan.anchors[placed.node].slot, palettes.data());
    return true;
}

Matrix CrowdMixer::model_matrix(std::size_t character, std::uint32_t node) const {
    if (character >= state_->count || node >= state_->plan.anchors.size()) return identity_matrix;
    const Mixer::State::Anchor& anchor = state_->plan.anchors[node];
    Matrix slot = identity_matrix;
    for (std::size_t column = 0; column < 4; ++column) {
        const auto& [x, y, z] = state_->model[anchor.slot].cells[column];
        slot.columns[column] = {x.numbers[character], y.numbers[character], z.numbers[character],
                                slot.columns[column].w};
    }
    return product(slot, anchor.offset);
}

std::span<const float> CrowdMixer::morph_weights(std::size_t character) const {
    if (character >= state_->count) return {};
    const std::size_t size = state_->plan.morph_weights.size();
    return std::span(state_->morph_weights).subspan(character * size, size);
}

}  // namespace sinew::runtime
