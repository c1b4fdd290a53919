#pragma once

#include <array>
#include <vector>

#include "sinew/runtime/animation.hpp"

namespace sinew::runtime {

struct Playback {
    bool loop = true;  ///< If not, the clip holds its last pose.
    float speed = 1;   ///< Below 0, it plays backwards from its end.
};

/// Plays clips on one character. It allocates when it is made or copied, and never otherwise.
/// The asset must outlive it, and it ignores a clip of any other. For those, see `Animator`.
class Player {
public:
    /// Starts in the stored pose. Given a root, it takes that node's motion out of the pose and
    /// reports it through `motion`.
    explicit Player(const Asset& asset, const Root& root = {});

    /// Cuts to the start of `clip`.
    void play(const Clip& clip, const Playback& playback = {});

    /// Starts `clip`, and fades it in evenly over `seconds`. What was playing goes on beneath it,
    /// unfinished fades included, so the pose never jumps.
    void cross_fade(const Clip& clip, float seconds, const Playback& playback = {});

    /// Lets time pass. Speed scales it for clips, but not for fades.
    void advance(float seconds);

    /// Jumps to a time of the newest clip, with no root motion.
    void seek(double seconds);
    void set_speed(float speed);

    /// The newest clip, or null before the first.
    [[nodiscard]] const Clip* clip() const { return newest().clip; }
    /// From 0 to its duration.
    [[nodiscard]] double time() const { return newest().time; }
    [[nodiscard]] float speed() const { return newest().playback.speed; }
    [[nodiscard]] bool fading() const { return voice_count_ > 1; }
    /// Whether the newest clip does not loop and has reached the end that it was heading for.
    [[nodiscard]] bool finished() const;

    /// The root's step during the last `advance`.
    [[nodiscard]] const Motion& motion() const { return motion_; }
    [[nodiscard]] ConstPose pose() const { return {pose_.locals, pose_.morph_weights}; }
    /// For each node, the matrix from its space to the model's.
    [[nodiscard]] std::span<const Matrix> model() const { return model_; }

private:
    /// A clip in play. Each fades in over the mix of those before it.
    struct Voice {
        const Clip* clip = nullptr;  ///< Null stands for the held pose.
        Playback playback;
        double time = 0;
        float fade_seconds = 0;
        float share = 1;
    };

    struct OwnedPose {
        explicit OwnedPose(const Asset& asset);
        Pose view() { return {locals, morph_weights}; }

        std::vector<Transform> locals;
        std::vector<float> morph_weights;
    };

    [[nodiscard]] const Voice& newest() const { return voices_[voice_count_ - 1]; }
    [[nodiscard]] Voice& newest() { return voices_[voice_count_ - 1]; }
    Motion move_on(Voice& voice, double seconds) const;
    void sample_voice(const Voice& voice, OwnedPose& pose) const;
    void mix_voices(std::size_t count);
    void drop_oldest(std::size_t count);
    void update();

    const Asset* asset_;
    Root root_;
    /// When a fade needs one more, the oldest two become the held pose.
    std::array<Voice, 4> voices_;
    std::size_t voice_count_ = 1;
    Motion motion_;
    OwnedPose held_;
    OwnedPose scratch_;
    OwnedPose pose_;
    std::vector<Matrix> model_;
};

}  // namespace sinew::runtime
