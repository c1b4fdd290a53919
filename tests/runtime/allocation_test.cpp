#include <cstdlib>
#include <new>

#include "playing.hpp"
#include "posing.hpp"
#include "sinew/runtime/animator.hpp"
#include "sinew/runtime/ik.hpp"
#include "sinew/runtime/mixer.hpp"
#include "sinew/runtime/springs.hpp"

namespace {

thread_local std::size_t allocations = 0;

}  // namespace

// The forms for arrays call these.
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    ++allocations;
    return std::malloc(size == 0 ? 1 : size);
}

void* operator new(std::size_t size) {
    if (void* memory = operator new(size, std::nothrow)) return memory;
    throw std::bad_alloc();
}

void operator delete(void* memory) noexcept {
    std::free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}

// The byte before an aligned block says how far it is from the start of its memory.
void* operator new(std::size_t size, std::align_val_t alignment) {
    const auto step = static_cast<std::size_t>(alignment);
    auto* memory = static_cast<std::uint8_t*>(operator new(size + step));
    const std::size_t offset = step - reinterpret_cast<std::uintptr_t>(memory) % step;
    memory[offset - 1] = static_cast<std::uint8_t>(offset - 1);
    return memory + offset;
}

void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
    auto* block = static_cast<std::uint8_t*>(memory);
    if (block != nullptr) std::free(block - block[-1] - 1);
}

void operator delete(void* memory, std::size_t /*size*/, std::align_val_t alignment) noexcept {
    operator delete(memory, alignment);
}

namespace sinew::test {
namespace {

TEST(Allocation, HappensWhenAPlayerIsMadeAndNeverWhilePlaying) {
    // The fixture has morphs, and both linear and dual-quaternion skinning.
    const std::string text = read_text(project_file("tests/data/arm-v1.sinew"));
    const Bytes file(text.begin(), text.end());

    std::size_t before = allocations;
    const runtime::Asset* asset = runtime::open(file).asset;
    EXPECT_EQ(allocations - before, 0U);
    ASSERT_NE(asset, nullptr);

    before = allocations;
    runtime::Player player(*asset, {.node = 0});
    EXPECT_GT(allocations - before, 0U);
    Skins skins(*asset);
    PoseArrays layer(*asset);
    PoseArrays mixed(*asset);
    std::vector<float> mask(asset->parents.size());
    std::vector<runtime::Matrix> model(asset->parents.size());

    before = allocations;
    bool all_ran = true;
    for (std::size_t frame = 0; frame < 200; ++frame) {
        // Fades come faster than they end, so the player runs out of voices too.
        if (frame % 7 == 0) player.cross_fade(asset->clips[frame % 2], 1);
        if (frame == 150) player.play(*runtime::find_clip(*asset, "wag"));
        player.advance(1 / 60.0F);

        const runtime::Layer layers[] = {{player.pose()}, {layer.view(), 2, mask}};
        all_ran = all_ran && runtime::sample(*asset, asset->clips[0], 0.4F, layer.view()) &&
                  runtime::mask_subtree(*asset, 1, 1, mask) &&
                  runtime::blend(*asset, layers, mixed.view()) &&
                  runtime::subtract(*asset, layer.view(), player.pose(), layer.view()) &&
                  runtime::add(*asset, {layer.view(), 0.5F}, mixed.view()) &&
                  runtime::local_to_model(*asset, mixed.locals, model) &&
                  skins.update(mixed.view(), model);
    }
    EXPECT_EQ(allocations - before, 0U);
    EXPECT_TRUE(all_ran);
}

TEST(Allocation, HappensWhenAnAnimatorIsMadeAndNeverWhileAnimating) {
    const Bytes file = read_file(project_file("tests/data/library-v2.sinew"));
    const runtime::Asset& asset = *runtime::open(file).asset;
    const runtime::Binding retargeted(asset, asset, {runtime::Retarget::always});
    const runtime::BoundClip clips[] = {runtime::Binding(asset).bind("walk"),
                                        retargeted.bind("run"), retargeted.bind("wave")};
    const runtime::BlendSpace space({{clips[0], {0, 0}}, {clips[1], {1, 0}}, {clips[2], {0, 1}}});
    runtime::Animator original(asset, {0});
    const std::vector<float> mask(asset.parents.size(), 0.5F);
    for (const auto mode : {runtime::LayerMode::additive, runtime::LayerMode::model_space})
        original.add_layer({mode, mask});

    std::size_t before = allocations;
    runtime::Animator animator = original;
    EXPECT_GT(allocations - before, 0U);

    before = allocations;
    std::size_t events = 0;
    for (std::uint32_t frame = 0; frame < 300; ++frame) {
        // Fades come faster than they end, so every layer fills up.
        const std::uint32_t layer = frame % 3;
        if (frame % 2 == 0) animator.play(layer, space, {.fade_seconds = 9});
        if (frame % 37 == 0)
            animator.play(layer, clips[frame % 2], {0.2F, runtime::Transition::inertialized});
        if (frame % 53 == 0) animator.stop(layer, 0.1F);
        animator.set_parameter(layer, {0.3F, 0.3F});
        animator.advance(frame % 50 == 0 ? 3 : 1 / 60.0F);
        while (animator.next_event()) ++events;
    }
    EXPECT_EQ(allocations - before, 0U);
    EXPECT_GT(events, 100U);
}

TEST(Allocation, HappensWhenAMixerIsMadeAndNeverAsItMeetsClips) {
    const std::string text = read_text(project_file("tests/data/arm-v1.sinew"));
    const Bytes file(text.begin(), text.end());
    const runtime::Asset& asset = *runtime::open(file).asset;
    const runtime::Binding binding(asset);
    const runtime::BoundClip clips[] = {binding.bind(asset.clips[0]), binding.bind(asset.clips[1])};
    std::vector<runtime::ClipLayer> layers;
    for (std::size_t at = 0; at < 10; ++at) layers.push_back({&clips[at / 5], 0.3F});
    std::vector<runtime::Matrix> palette(2 * asset.meshes[asset.instances[0].mesh].joints.size());
    const float both[] = {0.2F, 0.7F};

    std::size_t before = allocations;
    runtime::Mixer mixer(asset);
    runtime::CrowdMixer crowd(asset);
    EXPECT_GT(allocations - before, 0U);

    before = allocations;
    bool all_ran = true;
    for (std::size_t count = 0; count <= layers.size(); ++count) {
        all_ran = all_ran && mixer.mix(std::span(layers).first(count)) &&
                  mixer.skinning_matrices(0, palette) &&
                  crowd.mix({{{&clips[count % 2], both, both}}}, 2) &&
                  crowd.skinning_matrices(0, palette);
    }
    EXPECT_EQ(allocations - before, 0U);
    EXPECT_TRUE(all_ran);
}

TEST(Allocation, HappensWhenSpringsAreMadeAndNeverInThemOrInIk) {
    SolverRig rig(node_chain(std::vector<Vec3>(6, {0, -0.2, 0})));
    const runtime::SpringChain chains[] = {{3}};
    const runtime::SpringCollider colliders[] = {{.node = 0, .radius = 0.1F, .end_node = 1}};
    const runtime::AimJoint neck[] = {{0}, {1}};
    const runtime::Foot feet[] = {{{1, 2, 3}}};

    std::size_t before = allocations;
    runtime::Springs springs(rig.asset, chains, colliders);
    EXPECT_GT(allocations - before, 0U);

    before = allocations;
    bool all_ran = true;
    for (int frame = 0; frame < 100; ++frame) {
        if (frame == 50) springs.reset();
        rig.restore();
        const runtime::Float3 target{0.01F * static_cast<float>(frame), 0, 1};
        all_ran = all_ran && place_feet(rig.asset, 0, feet, rig.pose, rig.model) &&
                  solve_two_bone(rig.asset, {1, 2, 3}, target, rig.pose, rig.model) &&
                  aim(rig.asset, neck, target, rig.pose, rig.model) &&
                  springs.advance(1 / 60.0F, runtime::identity_matrix, rig.pose, rig.model);
    }
    EXPECT_EQ(allocations - before, 0U);
    EXPECT_TRUE(all_ran);
}

}  // namespace
}  // namespace sinew::test
