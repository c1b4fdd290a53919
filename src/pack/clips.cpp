#include "pack/clips.hpp"

#include "base/messages.hpp"
#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "pack/fit_clip.hpp"
#include "pack/floats.hpp"

namespace sinew::pack {
namespace {

/// The rest is for the times between those measured.
constexpr double measured_share = 0.98;
/// Halfway between checks, half of that rest may be spent.
constexpr double halfway_share = (1 + measured_share) / 2;
/// The rest is for what the search's linear model of the error leaves out.
constexpr double searched_share = 0.99;
/// Of the distance from the origin: what single precision can promise, and what it takes itself.
constexpr double finest_tolerance = 1e-6;
constexpr double runtime_rounding = 3e-7;
/// Of the tolerance, what a key at every moment may leave: at the first attempt, and after it.
constexpr double bold_curve_share = 0.45;
constexpr double safe_curve_share = 0.2;
constexpr int most_caution = 5;
/// A fit that is within this many tolerances is first tried again with a slightly smaller one.
constexpr double near_miss = 1.1;
constexpr int most_near_misses = 2;
/// So many are sampled a track at a time, since all of a large skeleton's keys fit no cache.
constexpr std::size_t checks_in_block = 8;

struct CompressedClip {
    std::vector<runtime::Track> tracks;
    std::uint32_t rotation_tracks = 0;
    std::uint32_t node_tracks = 0;
    std::vector<runtime::Constant> constants;
    std::vector<float> moments;
    std::vector<runtime::SegmentKeys> segments;
    Bytes keys;
    double error = 0;
    BoundingBox extent;
};

class BitWriter {
public:
    [[nodiscard]] std::uint64_t size() const { return size_; }

    void write(std::uint32_t number, std::uint32_t width) {
        bytes_.resize((size_ + width + 7) / 8);
        std::uint64_t bits = std::uint64_t{number} << (size_ % 8);
        for (std::size_t at = size_ / 8; bits != 0; ++at, bits >>= 8U)
            bytes_[at] |= static_cast<std::uint8_t>(bits);
        size_ += width;
    }

    Bytes finish() {
        bytes_.resize(size_ / 8 + runtime::key_padding);
        return std::move(bytes_);
    }

private:
    Bytes bytes_;
    std::uint64_t size_ = 0;
};

class Compressor {
public:
    Compressor(const Character& character, const Shells& shells, const Clip& clip, double tolerance,
               const Report& report)
        : name_(clip.name),
          rate_(clip.rate),
          report_(report),
          metric_(character, shells, clip, report),
          rounding_(runtime_rounding * metric_.reach()),
          tolerance_(measured_share * std::max(tolerance, finest_tolerance * metric_.reach()) -
                     rounding_),
          searched_(searched_share * tolerance_) {}

    /// A joint can leave its children an error that they cannot undo, as under a shear. So the
    /// whole is measured, and fitted again with more caution for as long as that may help.
    CompressedClip run() {
        timeline_ = choose_timeline(metric_, rate_, tolerance_, bold_curve_share);
        int caution = 0;
        CompressedClip best = attempt(caution);
        double latest = best.error;
        for (int near_misses = 0; latest > tolerance_ && caution < most_caution;) {
            if (latest < near_miss * tolerance_ && near_misses++ < most_near_misses) {
                searched_ *= 0.96 * tolerance_ / latest;
            } else if (++caution == 1) {
                timeline_ = choose_timeline(metric_, rate_, tolerance_, safe_curve_share);
            }
            CompressedClip clip = attempt(caution);
            latest = clip.error;
            if (latest <= std::max(tolerance_, 0.9 * best.error)) {
                best = std::move(clip);
            } else if (caution > 1 && best.error > 2 * tolerance_) {
                break;
            }
        }
        best.error = (best.error + rounding_) / measured_share;
        return best;
    }

private:
    struct Measure {
        double error = 0;
        BoundingBox extent;
    };

    CompressedClip attempt(int caution) {
        tracks_ = fit_clip(metric_, timeline_, searched_, caution, report_);
        CompressedClip clip;
        measure(clip);
        encode(clip);
        return clip;
    }

    /// The whole pose, with no linear model: at each check, and halfway to the next, where the
    /// search has not looked.
    void measure(CompressedClip& clip) const {
        const std::vector<Check>& checks = timeline_.checks;
        std::vector<Measure> blocks((checks.size() - 1) / checks_in_block + 1);
        parallel_for(blocks.size(), [&](std::size_t block) {
            std::vector<Check> times;
            const std::size_t end = std::min((block + 1) * checks_in_block, checks.size());
            for (std::size_t at = block * checks_in_block; at < end; ++at)
                times.push_back(checks[at]);
            const std::size_t searched = times.size();
            for (std::size_t at = block * checks_in_block; at < end; ++at) {
                if (checks[at].is_before_jump) continue;
                times.push_back({(checks[at].time + checks[at + 1].time) / 2,
                                 (checks[at].source + checks[at + 1].source) / 2, 0,
                                 checks[at].moment});
            }
            blocks[block] = measure_block(times, searched);
        });
        for (const auto& [error, extent] : blocks) {
            clip.error = std::max(clip.error, error);
            clip.extent.add(extent);
        }
    }

    /// The first `searched` of `times` are the timeline's own.
    [[nodiscard]] Measure measure_block(std::span<const Check> times, std::size_t searched) const {
        throw_if_cancelled(report_);
        std::vector<std::vector<Value>> exact(times.size(), std::vector<Value>(tracks_.size()));
        std::vector<std::vector<Value>> played = exact;
        for (std::size_t track = 0; track < tracks_.size(); ++track) {
            for (std::size_t at = 0; at < times.size(); ++at) {
                exact[at][track] = metric_.value_at(track, times[at].source);
                played[at][track] = tracks_[track].play(timeline_, times[at]);
            }
        }
        Measure found;
        for (std::size_t at = 0; at < times.size(); ++at) {
            const ChannelPose pose = metric_.pose_of(std::move(exact[at]));
            const double error = metric_.worst_error(pose, metric_.pose_of(std::move(played[at])));
            found.error = std::max(
                found.error, at < searched ? error + times[at].margin : halfway_share * error);
            if (at < searched) found.extent.add(metric_.extent(pose));
        }
        return found;
    }

    /// Those that move, in the order of `runtime::Clip::tracks`.
    std::vector<const FittedTrack*> list_tracks(CompressedClip& clip) const {
        std::vector<const FittedTrack*> rotations;
        std::vector<const FittedTrack*> others;
        for (const FittedTrack& track : tracks_) {
            const Channel& channel = *track.channel;
            if (!track.keys.empty()) {
                (channel.kind == Channel::Kind::rotation ? rotations : others).push_back(&track);
                if (channel.kind != Channel::Kind::morph) ++clip.node_tracks;
            } else if (track.constant != channel.stored) {
                clip.constants.push_back({narrow(track.constant), channel.target});
            }
        }
        clip.rotation_tracks = static_cast<std::uint32_t>(rotations.size());
        rotations.insert(rotations.end(), others.begin(), others.end());
        return rotations;
    }

    void encode(CompressedClip& clip) const {
        const std::vector<const FittedTrack*> tracks = list_tracks(clip);
        if (tracks.empty()) return;

        BitWriter bits;
        clip.segments.resize(timeline_.segments() * tracks.size());
        for (const FittedTrack* track : tracks) {
            for (const Key& key : track->keys) {
                // A segment's last key is the next one's first, so the clip's last has no bit.
                if (&key != &track->keys.back()) {
                    runtime::SegmentKeys& segment =
                        clip.segments[key.moment / runtime::segment_length * tracks.size() +
                                      clip.tracks.size()];
                    if (segment.moments == 0)
                        segment.first_bit = static_cast<std::uint32_t>(bits.size());
                    segment.moments |= 1U << key.moment % runtime::segment_length;
                }
                for (int axis = 0; axis < 3; ++axis)
                    bits.write(key.numbers[axis], track->record.widths[axis]);
            }
            clip.tracks.push_back(track->record);
        }
        if (bits.size() >= runtime::no_index) {
            throw Error(ErrorCode::too_large, in_quotes(name_) + " has over 512 MiB of keys",
                        "Cut it into shorter clips, or give a larger --tolerance.");
        }
        clip.keys = bits.finish();
        for (const Index check : timeline_.moments)
            clip.moments.push_back(static_cast<float>(timeline_.checks[check].time));
    }

    const std::string& name_;
    double rate_;
    const Report& report_;
    ErrorMetric metric_;
    double rounding_;
    double tolerance_;
    double searched_;  ///< The tolerance that the search is given.
    Timeline timeline_;
    std::vector<FittedTrack> tracks_;  ///< For each channel.
};

runtime::Box bounds_of(const CompressedClip& clip) {
    if (clip.extent.empty()) return {};
    // An arc swings a little wide of the times at which it was measured.
    const Vec3 margin(clip.error + 0.01 * glm::length(clip.extent.half_sides()));
    return {narrow(clip.extent.low - margin), narrow(clip.extent.high + margin)};
}

}  // namespace

double default_tolerance(const Character& character, double metres_per_unit) {
    constexpr double usual = 1e-4;
    const double size = surface_size(character) * metres_per_unit;
    return size > 0 ? usual * std::min(size, 1.0) : usual;
}

void pack_clips(Builder& builder, const Character& character, double tolerance, bool is_given,
                double metres_per_unit, const Report& report) {
    const std::vector<Clip>& clips = character.clips;
    if (clips.empty()) return;
    const Shells shells = make_shells(character, metres_per_unit, is_given);
    std::vector<CompressedClip> compressed(clips.size());
    Progress progress(report, "compressing clips", clips.size());
    parallel_for(clips.size(), [&](std::size_t index) {
        compressed[index] = Compressor(character, shells, clips[index], tolerance, report).run();
        progress.step();
    });

    const std::span<runtime::Clip> records = builder.allocate(builder.asset().clips, clips.size());
    for (std::size_t index = 0; index < clips.size(); ++index) {
        const CompressedClip& clip = compressed[index];
        runtime::Clip& record = records[index];
        builder.store(record.name, clips[index].name);
        record.duration = static_cast<float>(clips[index].duration);
        record.rate = static_cast<float>(clips[index].rate);
        record.bounds = bounds_of(clip);
        record.error = static_cast<float>(clip.error);
        record.rotation_tracks = clip.rotation_tracks;
        record.node_tracks = clip.node_tracks;
        builder.store(record.tracks, clip.tracks);
        builder.store(record.constants, clip.constants);
        builder.store(record.moments, clip.moments);
        builder.store(record.segments, clip.segments);
        builder.store(record.keys, clip.keys);
    }
}

}  // namespace sinew::pack
