#include <cstdlib>
#include <new>

#include "playing.hpp"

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

}  // namespace
}  // namespace sinew::test
