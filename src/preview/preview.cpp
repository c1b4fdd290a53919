#include "sinew/pipeline/preview.hpp"

#include <algorithm>
#include <set>

#include "image/system_fonts.hpp"
#include "model/math.hpp"
#include "pack/pack.hpp"
#include "preview/camera_setup.hpp"
#include "preview/clip_playback.hpp"
#include "render/draw.hpp"
#include "runtime/blend_space.hpp"
#include "skeleton/bind_pose.hpp"
#include "weights/matching/extract.hpp"

namespace sinew {
namespace {

render::Camera camera_of(const Orbit& orbit, int width, int height) {
    render::Camera camera =
        render::Framing(width, height, {orbit.angles.yaw, orbit.angles.pitch}).camera();
    camera.eye = orbit.target + glm::transpose(camera.world_to_view)[2] * orbit.distance;
    camera.near_distance = orbit.distance / 100;
    return camera;
}

template <class Item>
Index index_named(const std::vector<Item>& items, const std::string& name) {
    const auto found = std::ranges::find(items, name, &Item::name);
    return found == items.end() ? no_index : static_cast<Index>(found - items.begin());
}

Show show_for(std::string_view rule) {
    if (rule == "influences") return Show::influences;
    if (rule == "uv-overlap") return Show::checker;
    if (rule == "inside-out") return Show::normals;
    if (rule == "degenerate") return Show::wire;
    return rule.find("weight") != std::string_view::npos || rule == "seam-tear" ||
                   rule == "unbound-limb"
               ? Show::weights
               : Show::shaded;
}

/// Where a ray from the origin meets a triangle: how far along it, and the corner nearest to that.
std::optional<std::pair<double, int>> hit(const Vec3& ray, const Mat3& corners) {
    const Vec3 shares = glm::inverse(corners) * ray;
    if (!(shares.x >= 0 && shares.y >= 0 && shares.z >= 0)) return std::nullopt;
    const int corner = shares.x >= std::max(shares.y, shares.z) ? 0 : shares.y >= shares.z ? 1 : 2;
    return std::pair(1 / (shares.x + shares.y + shares.z), corner);
}

}  // namespace

Pose blend_poses(Pose from, const Pose& to, double share) {
    for (std::size_t node = 0; node < from.locals.size(); ++node) {
        Transform& own = from.locals[node];
        const Transform& other = to.locals[node];
        own = {glm::mix(own.translation, other.translation, share),
               glm::slerp(own.rotation, other.rotation, share),
               glm::mix(own.scale, other.scale, share)};
    }
    for (std::size_t mesh = 0; mesh < from.morph_weights.size(); ++mesh) {
        std::vector<double>& weights = from.morph_weights[mesh];
        for (std::size_t morph = 0; morph < weights.size(); ++morph)
            weights[morph] = std::lerp(weights[morph], to.morph_weights[mesh][morph], share);
    }
    return from;
}

double time_in_phase(const Clip& leader, const Clip& follower, double seconds) {
    Character timelines;
    for (const Clip* clip : {&leader, &follower})
        timelines.clips.push_back({.duration = clip->duration, .events = clip->events});
    Report discarded;
    const Bytes file = pack_character(timelines, discarded);
    const runtime::Asset& asset = pack::open_asset(file);
    const runtime::Binding binding(asset);
    const runtime::BlendSpace space(
        {{binding.bind(asset.clips[0]), {0, 0}}, {binding.bind(asset.clips[1]), {1, 0}}});
    const std::vector<runtime::PhaseMap>& phases = runtime::BlendSpace::Data::of(space)->phases;
    if (phases[0].period() == 0 || phases[1].period() == 0) return seconds;
    return phases[1].time_at(phases[0].phase_at(seconds));
}

std::vector<std::pair<std::filesystem::path, std::u32string>> fonts_for(std::string_view utf8) {
    return choose_fonts(utf8);
}

Whereabouts locate(const Character& character, const Finding& finding) {
    const FindingPlace& place = finding.place;
    Whereabouts found{.seconds = place.seconds.value_or(0), .show = show_for(finding.rule)};
    if (!place.clip.empty() || place.seconds) found.clip = index_named(character.clips, place.clip);
    if (!place.node.empty()) found.node = index_named(character.nodes, place.node);
    for (Index at = 0; at < character.meshes.size() && !found.point; ++at) {
        const Mesh& mesh = character.meshes[at];
        if (mesh.name != place.mesh) continue;
        if (place.face.value_or(no_index) < mesh.faces.size())
            found.point = {at, mesh.faces[*place.face][0]};
        if (place.point.value_or(no_index) < mesh.points.size()) found.point = {at, *place.point};
    }
    if (found.show == Show::shaded && found.node != no_index && !found.point)
        found.show = Show::skeleton;
    return found;
}

void Orbit::pan(Vec2 pixels, int side) {
    const render::Camera camera = camera_of(*this, side, side);
    target +=
        Vec3(-pixels.x, pixels.y, 0) * camera.world_to_view * (distance / camera.focal_length);
}

struct Preview::State {
    State(const Character& source, Report& report)
        : character(source),
          playback(source, no_index, report),
          posed_scene(playback.posed_scene(0, Normals::compute)),
          shading(std::make_unique<DebugShading>(source, posed_scene, Show::shaded)),
          grid(drawn_bounds(posed_scene.scene)) {}

    const Character& character;
    ClipPlayback playback;
    PosedScene posed_scene;
    std::unique_ptr<DebugShading> shading;
    Grid grid;
    std::set<Index> hidden_meshes;
    std::optional<MeshPoint> marked_point;
    Index marked_node = no_index;
    render::Camera camera;
    Bitmap picture;
};

Preview::Preview(const Character& character, Report& report) {
    require_more_than_weights(character);
    state_ = std::make_unique<State>(character, report);
}

Preview::~Preview() = default;

void Preview::set_look(Show show, Index joint) {
    std::vector<bool> joints(joint == no_index ? 0 : state_->character.nodes.size());
    if (joint != no_index) joints[joint] = true;
    state_->shading =
        std::make_unique<DebugShading>(state_->character, state_->posed_scene, show, joints);
}

void Preview::set_pose(const Pose& pose, std::optional<SkinningMethod> method) {
    state_->posed_scene = state_->playback.posed_scene(pose, Normals::compute, method);
}

void Preview::set_hidden(Index mesh, bool is_hidden) {
    state_->hidden_meshes.erase(mesh);
    if (is_hidden) state_->hidden_meshes.insert(mesh);
}

void Preview::mark(std::optional<MeshPoint> point, Index node) {
    state_->marked_point = point;
    state_->marked_node = node;
}

std::optional<Vec3> Preview::marked_place() const {
    const PosedScene& posed_scene = state_->posed_scene;
    const std::optional<MeshPoint>& point = state_->marked_point;
    for (std::size_t at = 0; point && at < posed_scene.instances.size(); ++at) {
        if (posed_scene.instances[at].mesh == point->mesh)
            return posed_scene.scene.drawables[at].points[point->point];
    }
    if (state_->marked_node == no_index) return std::nullopt;
    return Vec3(posed_scene.world[state_->marked_node][3]);
}

Orbit Preview::framed(ViewAngles angles, int width, int height) const {
    render::Framing framing(width, height, {angles.yaw, angles.pitch});
    add_points(state_->posed_scene.scene, framing);
    if (framing.box().empty()) return {angles};
    const render::Camera camera = framing.camera();
    const Vec3 back = glm::transpose(camera.world_to_view)[2];
    const double distance = glm::dot(camera.eye - framing.box().centre(), back);
    return {angles, camera.eye - back * distance, distance};
}

ByteView Preview::draw(const Orbit& orbit, int width, int height, bool with_grid) {
    State& state = *state_;
    state.camera = camera_of(orbit, width, height);
    PosedScene posed_scene = state.posed_scene;
    for (std::size_t at = 0; at < posed_scene.instances.size(); ++at) {
        if (state.hidden_meshes.contains(posed_scene.instances[at].mesh))
            posed_scene.scene.drawables[at].facets = {};
    }
    state.shading->apply(posed_scene);
    if (with_grid)
        posed_scene.scene.lines.insert(posed_scene.scene.lines.end(), state.grid.lines.begin(),
                                       state.grid.lines.end());
    render::draw(posed_scene.scene, state.camera, state.picture);
    if (with_grid) state.grid.label(state.picture, state.camera);
    render::draw_legend(state.picture, state.shading->legend());
    if (const std::optional<Vec3> place = marked_place())
        render::draw_ring(state.picture, state.camera, *place);
    return state.picture.rgba;
}

std::optional<MeshPoint> Preview::point_at(Vec2 place) const {
    const render::Camera& camera = state_->camera;
    const PosedScene& posed_scene = state_->posed_scene;
    const Vec3 ray(place.x - camera.width / 2.0, camera.height / 2.0 - place.y,
                   -camera.focal_length);
    std::optional<MeshPoint> found;
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t at = 0; at < posed_scene.instances.size(); ++at) {
        if (state_->hidden_meshes.contains(posed_scene.instances[at].mesh)) continue;
        const render::Drawable& drawable = posed_scene.scene.drawables[at];
        for (const render::DrawTriangle& facet : drawable.facets) {
            const auto [a, b, c] = drawable.points_of(facet);
            const auto met = hit(ray, {camera.to_view(a), camera.to_view(b), camera.to_view(c)});
            if (!met || !(met->first < least)) continue;
            least = met->first;
            found = {posed_scene.instances[at].mesh,
                     drawable.corner_points[facet.corners[met->second]]};
        }
    }
    return found;
}

Index Preview::joint_at(Vec2 place) const {
    const std::vector<Node> nodes = skeleton_of(state_->character);
    const bool has_bones = std::ranges::count(nodes, NodeKind::bone, &Node::kind) > 0;
    Index found = no_index;
    double least = 14;
    for (Index node = 0; node < nodes.size(); ++node) {
        const Vec3 view = state_->camera.to_view(Vec3(state_->posed_scene.world[node][3]));
        if ((has_bones && nodes[node].kind != NodeKind::bone) || !(view.z < -1)) continue;
        const double distance = glm::distance(state_->camera.to_pixels(view), place);
        if (distance >= least) continue;
        least = distance;
        found = node;
    }
    return found;
}

}  // namespace sinew
