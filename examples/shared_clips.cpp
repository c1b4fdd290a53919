// Plays one library of clips on any number of humanoids, each converted with --humanoid. They speed
// up from a walk to a run along a slope, wave, and look at a point. Frames are written as OBJ.
#include <cstdio>
#include <fstream>
#include <iterator>
#include <string>

#include <sinew/runtime/animator.hpp>
#include <sinew/runtime/ik.hpp>
#include <sinew/runtime/math.hpp>
#include <sinew/runtime/metadata.hpp>
#include <sinew/runtime/skinning.hpp>

using namespace sinew::runtime;

namespace {

constexpr Float3 slope_normal{-0.25F, 1, -0.15F};

/// A game would cast a ray here.
Float3 ground_under(const Float3& point) {
    return {point.x, -slope_normal.x * point.x - slope_normal.z * point.z, point.z};
}

const Asset* load(const char* path, std::vector<std::uint8_t>& bytes) {
    std::ifstream file(path, std::ios::binary);
    bytes.assign(std::istreambuf_iterator<char>(file), {});
    const Opened opened = open(bytes);
    if (opened.asset == nullptr) std::printf("%s: %s\n", path, describe(opened.status));
    return opened.asset;
}

struct Actor {
    Actor(const Asset& character, const Binding& binding, float x)
        : asset(character),
          animator(asset, {.node = find_role(asset, "hips"), .turns = false}),
          position{x, 0, 0} {
        animator.play(0,
                      BlendSpace({{binding.bind("walk"), {0, 0}}, {binding.bind("run"), {1, 0}}}));
        std::vector<float> mask(asset.parents.size());
        mask_subtree(asset, find_role(asset, "leftUpperArm"), 1, mask);
        upper_body = animator.add_layer({.mode = LayerMode::model_space, .node_mask = mask});
        wave = binding.bind("wave");
    }

    Foot foot(const char* thigh, const char* shin, const char* ankle) {
        const Limb leg{find_role(asset, thigh), find_role(asset, shin), find_role(asset, ankle)};
        const Float3 place = position + position_of(animator.model()[leg.end]);
        return {leg, {ground_under(place) - position, slope_normal}};
    }

    /// Nothing here allocates.
    void update(float now, float seconds, const Float3& sight) {
        animator.set_parameter(0, {now / 2 - 0.5F, 0});
        animator.advance(seconds);
        position = ground_under(position + animator.motion().travel);
        while (const std::optional<PlayedEvent> played = animator.next_event()) {
            const std::string_view name = played->event->name.view();
            std::printf("%.*s at %.2f s\n", static_cast<int>(name.size()), name.data(), now);
        }

        const Foot feet[] = {foot("leftUpperLeg", "leftLowerLeg", "leftFoot"),
                             foot("rightUpperLeg", "rightLowerLeg", "rightFoot")};
        place_feet(asset, find_role(asset, "hips"), feet, animator.pose(), animator.model());
        const AimJoint neck[] = {{find_role(asset, "spine"), 1}, {find_role(asset, "head"), 4}};
        aim(asset, neck, sight - position, animator.pose(), animator.model(), {.max_angle = 1.2F});
    }

    void write(std::ostream& obj) {
        for (const Instance& instance : asset.instances) {
            const Mesh& mesh = asset.meshes[instance.mesh];
            std::vector<Float3> points(mesh.positions.size());
            Skinner skinner(mesh);
            skinner.pose(animator.model(), instance.node, animator.pose().morph_weights);
            skinner.skin({points});
            for (const Float3& point : points) {
                const auto [x, y, z] = position + point;
                obj << "v " << x << ' ' << y << ' ' << z << '\n';
            }
            for (std::size_t at = 0; at < mesh.indices.size(); ++at)
                obj << (at % 3 == 0 ? "f -" : "-") << points.size() - mesh.indices[at]
                    << (at % 3 == 2 ? '\n' : ' ');
        }
        for (const Float3& corner : {Float3{-1, 0, -1}, {-1, 0, 1}, {1, 0, 1}, {1, 0, -1}}) {
            const auto [x, y, z] = ground_under(position + corner);
            obj << "v " << x << ' ' << y << ' ' << z << '\n';
        }
        obj << "f -4 -3 -2 -1\n";
    }

    const Asset& asset;
    Animator animator;
    Float3 position;
    std::uint32_t upper_body = 0;
    BoundClip wave;
};

}  // namespace

int main(int argc, char** argv) {
    if (argc < 4) return std::puts("usage: shared_clips FRAME_PREFIX LIBRARY CHARACTER..."), 2;
    std::vector<std::vector<std::uint8_t>> files(static_cast<std::size_t>(argc));
    const Asset* library = load(argv[2], files[2]);
    std::vector<Actor> actors;
    for (int at = 3; at < argc; ++at) {
        const Asset* character = load(argv[at], files[static_cast<std::size_t>(at)]);
        if (library == nullptr || character == nullptr) return 1;
        const Binding binding(*character, *library);
        if (binding.status() != BindStatus::ok) return std::puts(describe(binding.status())), 1;
        if (find_role(*character, "hips") == no_index) return std::puts("it has no roles"), 1;
        actors.emplace_back(*character, binding, 2 * static_cast<float>(at - 3));
    }

    for (int frame = 1; frame <= 120; ++frame) {
        for (Actor& actor : actors) {
            if (frame == 20)
                actor.animator.play(actor.upper_body, actor.wave, {.fade_seconds = 0.3F});
            if (frame == 75) actor.animator.stop(actor.upper_body, 0.3F, Transition::inertialized);
            actor.update(static_cast<float>(frame) / 30, 1 / 30.0F, {-3, 1.5F, 5});
        }
        if (frame % 10 != 0) continue;
        std::ofstream obj(argv[1] + std::to_string(frame) + ".obj");
        for (Actor& actor : actors) actor.write(obj);
    }
    for (const Actor& actor : actors) std::printf("travelled %.1f m\n", actor.position.z);
}
