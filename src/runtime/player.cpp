#include "sinew/runtime/player.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/fades.hpp"
#include "runtime/hierarchy.hpp"
#include "runtime/laps.hpp"

namespace sinew::runtime {
namespace {

double time_within(const Clip& clip, bool loop, double seconds) {
    if (loop) return lap_time(clip.duration, seconds).seconds;
    return seconds > 0 ? std::min(seconds, double{clip.duration}) : 0;
}

}  // namespace

Player::OwnedPose::OwnedPose(const Asset& asset)
    : locals(asset.stored_locals.begin(), asset.stored_locals.end()),
      morph_weights(asset.stored_morph_weights.begin(), asset.stored_morph_weights.end()) {}

Player::Player(const Asset& asset, const Root& root)
    : asset_(&asset),
      root_(root),
      held_(asset),
      scratch_(asset),
      pose_(asset),
      model_(asset.parents.size()) {
    update();
}

void Player::play(const Clip& clip, const Playback& playback) {
    cross_fade(clip, 0, playback);
}

void Player::cross_fade(const Clip& clip, float seconds, const Playback& playback) {
    if (!owns(*asset_, clip)) return;
    const bool fades = seconds > 0;
    if (!fades) {
        voice_count_ = 0;
    } else if (voice_count_ == voices_.size()) {
        mix_voices(2);
        held_ = pose_;
        drop_oldest(1);
        voices_[0] = {};
    }
    const double start = playback.speed < 0 ? clip.duration : 0;
    voices_[voice_count_++] = {&clip, playback, start, seconds, fades ? 0.0F : 1.0F};
    update();
}

void Player::advance(float seconds) {
    if (!std::isfinite(seconds)) seconds = 0;
    motion_ = move_on(voices_[0], seconds);
    std::size_t hidden = 0;
    for (std::size_t index = 1; index < voice_count_; ++index) {
        Voice& voice = voices_[index];
        const float rise = std::abs(seconds) / voice.fade_seconds;
        motion_ = mixed(motion_, move_on(voice, seconds), mean_share(voice.share, rise));
        voice.share = std::min(voice.share + rise, 1.0F);
        if (voice.share == 1) hidden = index;
    }
    drop_oldest(hidden);
    update();
}

void Player::seek(double seconds) {
    Voice& voice = newest();
    if (voice.clip == nullptr) return;
    voice.time = time_within(*voice.clip, voice.playback.loop, seconds);
    update();
}

void Player::set_speed(float speed) {
    newest().playback.speed = speed;
}

bool Player::finished() const {
    const Voice& voice = newest();
    if (voice.clip == nullptr || voice.playback.loop) return false;
    return voice.playback.speed < 0 ? voice.time <= 0 : voice.time >= voice.clip->duration;
}

Motion Player::move_on(Voice& voice, double seconds) const {
    const double from = voice.time;
    const double to = from + seconds * voice.playback.speed;
    if (voice.clip == nullptr || !std::isfinite(to)) return {};
    voice.time = time_within(*voice.clip, voice.playback.loop, to);
    return root_motion(*asset_, *voice.clip, root_, from, voice.playback.loop ? to : voice.time);
}

void Player::sample_voice(const Voice& voice, OwnedPose& pose) const {
    if (voice.clip == nullptr) {
        pose = held_;
        return;
    }
    const auto seconds = static_cast<float>(voice.time);
    sample(*asset_, *voice.clip, seconds, pose.view());
    remove_root_motion(*asset_, *voice.clip, root_, seconds, pose.view());
}

/// Leaves the mix of the oldest `count` in `pose_`.
void Player::mix_voices(std::size_t count) {
    sample_voice(voices_[0], pose_);
    for (const Voice& voice : std::span(voices_).subspan(1, count - 1)) {
        sample_voice(voice, scratch_);
        const Layer layers[] = {{pose_.view(), 1 - voice.share}, {scratch_.view(), voice.share}};
        blend(*asset_, layers, pose_.view());
    }
}

void Player::drop_oldest(std::size_t count) {
    std::shift_left(voices_.begin(), voices_.end(), static_cast<std::ptrdiff_t>(count));
    voice_count_ -= count;
}

void Player::update() {
    mix_voices(voice_count_);
    local_to_model(*asset_, pose_.locals, model_);
}

}  // namespace sinew::runtime
