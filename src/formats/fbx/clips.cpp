#include "formats/fbx/clips.hpp"

#include <algorithm>

#include "formats/fbx/animated.hpp"
#include "formats/fbx/model_transform.hpp"
#include "formats/fbx/parallel.hpp"

namespace sinew::fbx {
namespace {

struct NodeJob {
    const Object* model = nullptr;
    Index node = no_index;
    NodeTrack track;
};

struct MorphJob {
    PropertyId property;
    MorphTarget target;
    Keys<double> keys;
};

/// A property that moves nothing. Its curves are read to tell whether anything is lost.
struct IdleJob {
    PropertyId property;
    bool changes = false;
};

class ClipBaker {
public:
    ClipBaker(const Take& take, const Targets& targets) : take_(take) {
        for (const auto& [property, values] : take.values) {
            const auto& [object, name] = property;
            const auto node = targets.nodes.find(object);
            if (const auto morphs = targets.morphs.find(property); morphs != targets.morphs.end()) {
                for (const MorphTarget& target : morphs->second)
                    morphs_.push_back({property, target});
            } else if (node == targets.nodes.end() || !is_transform_property(name)) {
                idle_.push_back({property});
            } else if (nodes_.empty() || nodes_.back().model != object) {
                nodes_.push_back({object, node->second});
            }
        }
        std::ranges::sort(nodes_, {}, &NodeJob::node);
    }

    Clip bake(std::int64_t version, const Settings& settings, Input& input) {
        // Neighbours tend to have the same key times, which one reader unpacks once.
        constexpr std::size_t batch_size = 4;
        const std::size_t jobs = nodes_.size() + morphs_.size() + idle_.size();
        std::vector<KeyRange> ranges((jobs + batch_size - 1) / batch_size);
        run_jobs(ranges.size(), take_.key_numbers, input.budget(),
                 [&](std::size_t batch, const Spend& spend) {
                     CurveReader reader(version, settings);
                     const std::size_t end = std::min(jobs, (batch + 1) * batch_size);
                     for (std::size_t job = batch * batch_size; job < end; ++job)
                         run(job, reader, spend);
                     ranges[batch] = reader.range();
                 });
        report_losses(ranges, input.report());
        return collect();
    }

private:
    void run(std::size_t job, CurveReader& reader, const Spend& spend) {
        if (job < nodes_.size()) {
            nodes_[job].track = bake_transform(*nodes_[job].model, take_, reader, spend);
        } else if (job < nodes_.size() + morphs_.size()) {
            MorphJob& morph = morphs_[job - nodes_.size()];
            morph.keys = bake_weight(morph, reader, spend);
        } else {
            IdleJob& idle = idle_[job - nodes_.size() - morphs_.size()];
            idle.changes = changes(idle.property, reader);
        }
    }

    Keys<double> bake_weight(const MorphJob& job, CurveReader& reader, const Spend& spend) const {
        Animated percent(take_, job.property, reader, Vec3(job.target.stored_weight * 100));
        std::vector<const Curve*> curves;
        percent.list_curves(curves);
        Keys<double> keys;
        for (const double seconds : bake_times(curves, take_.timeline, spend)) {
            append_key(keys, seconds, percent.at(seconds).x / 100);
        }
        finish_keys(keys);
        return keys;
    }

    bool changes(const PropertyId& property, CurveReader& reader) const {
        bool found = false;
        for (const LayerValue& value : take_.values.at(property)) {
            for (const Record* record : value.curves) {
                const std::vector<CurveKey> keys = reader.read(record).keys;
                found = found || std::ranges::adjacent_find(keys, std::not_equal_to{},
                                                            &CurveKey::value) != keys.end();
            }
        }
        return found;
    }

    void report_losses(std::span<const KeyRange> ranges, Report& report) const {
        KeyRange keyed;
        for (const KeyRange& range : ranges) keyed.include(range);
        const Timeline& timeline = take_.timeline;
        const double frame = 1 / timeline.rate;
        if (keyed.first < timeline.start - frame || keyed.last > timeline.stop + frame) {
            report.note("keys-outside-take",
                        "cut clips to the range of their take, which the keys outlast");
        }
        report.note("skipped-animation",
                    "skipped the animation of visibility and of other properties that move nothing",
                    static_cast<std::size_t>(std::ranges::count_if(idle_, &IdleJob::changes)));
    }

    Clip collect() {
        Clip clip{take_.name, take_.timeline.rate, take_.timeline.stop - take_.timeline.start};
        clip.node_tracks.reserve(nodes_.size());
        for (NodeJob& job : nodes_) {
            job.track.node = job.node;
            clip.node_tracks.push_back(std::move(job.track));
        }
        std::map<std::pair<Index, Index>, Keys<double>> weights;
        for (MorphJob& job : morphs_) {
            const auto [slot, is_new] = weights.try_emplace({job.target.mesh, job.target.morph});
            // A channel's own curve wins over its geometry's copy of it.
            if (is_new || job.property.second == "DeformPercent")
                slot->second = std::move(job.keys);
        }
        for (auto& [morph, keys] : weights)
            clip.morph_tracks.push_back({morph.first, morph.second, std::move(keys)});
        return clip;
    }

    const Take& take_;
    std::vector<NodeJob> nodes_;
    std::vector<MorphJob> morphs_;
    std::vector<IdleJob> idle_;
};

}  // namespace

std::vector<Clip> read_clips(const Graph& graph, const Settings& settings, const Targets& targets,
                             Input& input) {
    TakeReader takes(graph, settings, input.budget(), input.report());
    std::vector<Clip> clips;
    for (std::size_t index = 0; index < takes.count(); ++index) {
        const Take take = takes.read(index);
        clips.push_back(ClipBaker(take, targets).bake(graph.version(), settings, input));
    }
    return clips;
}

}  // namespace sinew::fbx
