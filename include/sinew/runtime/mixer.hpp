#pragma once

#include "sinew/runtime/binding.hpp"

namespace sinew::runtime {

/// A clip at a time, and how much it counts. Unless `weight` is above 0, the clip is not looked at.
struct ClipLayer {
    const BoundClip* clip = nullptr;
    float seconds = 0;
    float weight = 1;
};

/// From clips straight to skinning matrices. It gives what `BoundClip::sample`, `blend`,
/// `local_to_model` and `skinning_matrices` give, within rounding, but works only on the nodes that
/// its clips have moved so far. It allocates when it is made, and never otherwise. One mixer can
/// serve a crowd, a character at a time, on one thread. The asset must outlive it.
class Mixer {
public:
    struct State;

    /// Starts in the stored pose. `node_mask` is a level of detail, as in `BindOptions`: a node
    /// with an entry of 0 keeps its stored transform, and so follows its parent rigidly.
    explicit Mixer(const Asset& character, std::span<const float> node_mask = {});
    Mixer(Mixer&& other) noexcept;
    Mixer& operator=(Mixer&& other) noexcept;
    ~Mixer();

    /// Takes the weighted mean of any number of layers. Returns false, and keeps the pose that it
    /// had, if the clip of one that counts is null, empty or bound to another character.
    bool mix(std::span<const ClipLayer> layers);

    /// The palette of `Asset::instances[instance]`. Returns false, and writes nothing, if there is
    /// no such instance or `palette` is too short.
    bool skinning_matrices(std::uint32_t instance,  // NOLINT(*-nodiscard)
                           std::span<Matrix> palette) const;

    /// From a node's space to the model's. A node that is not there gives the identity.
    [[nodiscard]] Matrix model_matrix(std::uint32_t node) const;

    /// As many as `Asset::stored_morph_weights`.
    [[nodiscard]] std::span<const float> morph_weights() const;

private:
    std::unique_ptr<State> state_;
};

/// A clip that a group of characters play, each at its own time and with its own weight.
struct CrowdLayer {
    const BoundClip* clip = nullptr;
    std::span<const float> seconds{};
    std::span<const float> weights{};  ///< One that is not above 0 counts as 0.
};

/// A `Mixer` for a group of characters at once, each in a SIMD lane. It is quicker where the group
/// is full and plays the same clips, since all pay for a clip that counts for any.
class CrowdMixer {
public:
    struct State;

    static constexpr std::size_t max_characters = 16;

    /// Starts with a group of none.
    explicit CrowdMixer(const Asset& character, std::span<const float> node_mask = {});
    CrowdMixer(CrowdMixer&& other) noexcept;
    CrowdMixer& operator=(CrowdMixer&& other) noexcept;
    ~CrowdMixer();

    /// For a group of `count`. Returns false, and keeps the group that it had, if that is too many
    /// or more than a span has, or if a clip is null, empty or bound to another character.
    bool mix(std::span<const CrowdLayer> layers, std::size_t count);

    /// The palettes of the whole group, end to end.
    bool skinning_matrices(std::uint32_t instance,  // NOLINT(*-nodiscard)
                           std::span<Matrix> palettes) const;

    /// A character that is not in the group gives the identity, and no weights.
    [[nodiscard]] Matrix model_matrix(std::size_t character, std::uint32_t node) const;
    [[nodiscard]] std::span<const float> morph_weights(std::size_t character) const;

private:
    std::unique_ptr<State> state_;
};

}  // namespace sinew::runtime
