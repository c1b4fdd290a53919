#include "session.hpp"

#include <algorithm>
#include <utility>

#include <glm/gtc/quaternion.hpp>

namespace sinew::viewer {
namespace {

template <class Item>
Index namesake(const std::vector<Item>& before, Index index, const std::vector<Item>& after) {
    if (index == no_index) return no_index;
    const auto found = std::ranges::find(after, before[index].name, &Item::name);
    return found == after.end() ? no_index : static_cast<Index>(found - after.begin());
}

}  // namespace

void Session::take(std::unique_ptr<Document> loaded) {
    const Character& after = loaded->character;
    const bool is_again = document && document->character.origin.files[0] == after.origin.files[0];
    Posing kept{.now = {after.clips.empty() ? no_index : 0}, .method = posing.method};
    if (is_again)
        kept.now = {namesake(document->character.clips, posing.now.clip, after.clips),
                    posing.now.seconds, posing.now.loops,
                    namesake(document->character.clips, posing.now.blended, after.clips),
                    posing.now.blend};
    joint = is_again ? namesake(document->character.nodes, joint, after.nodes) : no_index;
    posing = kept;
    point.reset();
    wants_framing = !is_again;
    shown_posing_.reset();
    shown_shading_.reset();
    pose = stored_pose(after);
    document = std::move(loaded);
    if (!is_again) hidden_meshes.clear();
    for (Index mesh = 0; mesh < after.meshes.size(); ++mesh)
        document->preview.set_hidden(mesh, hidden_meshes.contains(mesh_label(after, mesh)));
}

void Session::set_hidden(Index mesh, bool is_hidden) {
    const std::string label = mesh_label(document->character, mesh);
    hidden_meshes.erase(label);
    if (is_hidden) hidden_meshes.insert(label);
    document->preview.set_hidden(mesh, is_hidden);
    has_changed = true;
}

std::string mesh_label(const Character& character, Index mesh) {
    const auto first = std::ranges::find(character.instances, mesh, &Instance::mesh);
    const std::string& name = first == character.instances.end()
                                  ? character.meshes[mesh].name
                                  : character.nodes[first->node].name;
    return std::to_string(mesh) + " " + name;
}

void Session::play(Index clip) {
    posing.fading = std::exchange(posing.now, {clip});
    playing = clip != no_index;
    posing.share = playing && fade_seconds > 0 ? 0 : 1;
    posing.in_bind_pose = false;
}

void Session::step(int frames) {
    if (posing.now.clip == no_index) return;
    const Clip& clip = document->character.clips[posing.now.clip];
    playing = false;
    posing.now.seconds = std::clamp(
        (std::round(posing.now.seconds * clip.rate) + frames) / clip.rate, 0.0, clip.duration);
}

void Session::advance(double seconds) {
    if (!is_moving()) return;
    posing.share = std::min(1.0, posing.share + seconds / std::max(fade_seconds, 1e-6F));
    for (Playhead* playhead : {&posing.now, &posing.fading}) {
        if (playhead->clip == no_index || !playing) continue;
        const double duration = document->character.clips[playhead->clip].duration;
        double& time = playhead->seconds;
        double step = seconds * speed;
        // A blend goes at a pace between those of its clips.
        if (playhead->blended != no_index && step != 0) {
            const double pace = (blended_time(*playhead, step) - blended_time(*playhead)) / step;
            step /= std::max(std::lerp(1.0, pace, double{playhead->blend}), 0.01);
        }
        time += step;
        const double passed = loops && duration > 0 ? std::floor(time / duration) : 0;
        playhead->loops += passed;
        time = std::clamp(time - passed * duration, 0.0, duration);
    }
}

void Session::pick_joint(Index node) {
    joint = node;
    point.reset();
    if (node != no_index) show = Show::weights;
    has_changed = true;
}

void Session::pick_point(std::optional<MeshPoint> picked) {
    point = picked;
    if (!picked) joint = no_index;
    has_changed = true;
}

void Session::go_to(const Finding& finding) {
    const Whereabouts where = locate(document->character, finding);
    posing = {{where.clip, where.seconds}};
    playing = false;
    show = where.show;
    joint = where.node;
    point = where.point;
    wants_framing = wants_centring = true;
}

double Session::blended_time(const Playhead& playhead, double later) const {
    const std::vector<Clip>& clips = document->character.clips;
    const Clip& first = clips[playhead.clip];
    return time_in_phase(first, clips[playhead.blended],
                         playhead.loops * first.duration + playhead.seconds + later);
}

Pose Session::pose_of(const Playhead& playhead) const {
    const Character& character = document->character;
    if (playhead.clip == no_index) return stored_pose(character);
    Pose first = sample_pose(character, character.clips[playhead.clip], playhead.seconds);
    if (playhead.blended == no_index) return first;
    const Clip& second = character.clips[playhead.blended];
    double time = blended_time(playhead);
    if (second.duration > 0) time -= std::floor(time / second.duration) * second.duration;
    return blend_poses(std::move(first), sample_pose(character, second, time), playhead.blend);
}

bool Session::update(int width, int height) {
    Preview& preview = document->preview;
    if (shown_posing_ != posing) {
        pose = posing.in_bind_pose ? bind_pose(document->character) : pose_of(posing.now);
        if (posing.share < 1) pose = blend_poses(pose_of(posing.fading), pose, posing.share);
        for (const auto& [node, degrees] : posing.turns)
            pose.locals[node].rotation *= Quat(glm::radians(Vec3(degrees)));
        for (const auto& [morph, weight] : posing.morphs)
            pose.morph_weights[morph.first][morph.second] = weight;
        preview.set_pose(pose, posing.method);
        shown_posing_ = posing;
        has_changed = true;
    }
    if (const std::pair shading(show, joint); shown_shading_ != shading) {
        preview.set_look(show, joint);
        shown_shading_ = shading;
        has_changed = true;
    }
    preview.mark(point, joint);
    if (std::exchange(wants_framing, false)) {
        orbit = preview.framed(orbit.angles, width, height);
        has_changed = true;
    }
    if (const auto place = preview.marked_place(); std::exchange(wants_centring, false) && place)
        orbit = {orbit.angles, *place, orbit.distance / 2};
    return std::exchange(has_changed, false);
}

}  // namespace sinew::viewer
