#include "sinew/runtime/player.hpp"

#include <limits>

#include "playing.hpp"
#include "support/random.hpp"
#include "support/simd.hpp"

namespace sinew::test {
namespace {

/// One node, which each clip moves along an axis of its own.
Character slider() {
    Character character{{{"hips", no_index, {{0, -2, 0}}}}};
    character.clips = {slide("east", Vec3(0), {1, 0, 0}), slide("north", Vec3(0), {0, 0, 8}, 2),
                       slide("high", {0, 4, 0}, {0, 4, 0})};
    return character;
}

testing::AssertionResult is_at(const runtime::Player& player, const Vec3& place) {
    return near(xyz(player.model()[0].columns[3]), place, 1e-4);
}

class Player : public testing::Test {
protected:
    Playable packed{slider()};
    const runtime::Clip& east = packed.asset.clips[0];
    const runtime::Clip& north = packed.asset.clips[1];
    const runtime::Clip& high = packed.asset.clips[2];
    runtime::Player player{packed.asset};
};

TEST_F(Player, StartsInTheStoredPoseAndFadesFromIt) {
    player.seek(1);
    player.advance(1);
    EXPECT_EQ(player.clip(), nullptr);
    EXPECT_FALSE(player.finished());
    EXPECT_TRUE(is_at(player, {0, -2, 0}));
    player.cross_fade(high, 1);
    player.advance(0.5F);
    EXPECT_TRUE(is_at(player, {0, 1, 0}));
    EXPECT_TRUE(near(xyz(player.pose().locals[0].translation), {0, 1, 0}, 1e-4));
}

TEST_F(Player, LoopsAtItsSpeedBothWays) {
    player.play(east, {.speed = 2});
    EXPECT_TRUE(is_at(player, {0, 0, 0}));
    player.advance(0.625F);
    EXPECT_TRUE(is_at(player, {0.25, 0, 0}));
    player.set_speed(-1);
    player.advance(0.5F);
    EXPECT_EQ(player.time(), 0.75);
    player.seek(-10.5);
    EXPECT_TRUE(is_at(player, {0.5, 0, 0}));
    EXPECT_FALSE(player.finished());
}

TEST_F(Player, HoldsTheEndOfAClipThatDoesNotLoop) {
    player.play(east, {.loop = false});
    player.advance(0.75F);
    EXPECT_FALSE(player.finished());
    player.advance(0.75F);
    EXPECT_TRUE(player.finished());
    EXPECT_TRUE(is_at(player, {1, 0, 0}));

    player.play(north, {.loop = false, .speed = -1});
    EXPECT_FALSE(player.finished());
    EXPECT_TRUE(is_at(player, {0, 0, 8}));
    player.advance(3);
    EXPECT_TRUE(player.finished());
    EXPECT_TRUE(is_at(player, {0, 0, 0}));
}

TEST_F(Player, KeepsEveryClipMovingThroughAnInterruptedFade) {
    player.play(east);
    player.cross_fade(north, 1);
    player.advance(0.25F);
    EXPECT_TRUE(is_at(player, {0.25 * 0.75, 0, 1 * 0.25}));
    player.cross_fade(high, 0.5F);
    player.advance(0.25F);
    EXPECT_TRUE(is_at(player, {0.5 * 0.25, 4 * 0.5, 2 * 0.25}));
    EXPECT_TRUE(player.fading());
    player.advance(0.25F);
    EXPECT_TRUE(is_at(player, {0, 4, 0}));
    EXPECT_FALSE(player.fading());
    EXPECT_EQ(player.clip(), &high);
}

TEST_F(Player, StandsStillForATimeThatIsNotANumber) {
    player.play(east);
    player.cross_fade(high, 1);
    player.advance(0.5F);
    player.advance(std::numeric_limits<float>::quiet_NaN());
    EXPECT_TRUE(is_at(player, {0.25, 2, 0}));
}

TEST_F(Player, ReportsRootMotionInsteadOfPosingIt) {
    player = runtime::Player(packed.asset, {.node = 0});
    player.play(east);
    player.advance(2.5F);
    EXPECT_TRUE(near(xyz(player.motion().travel), {2.5, 0, 0}, 1e-4));
    EXPECT_TRUE(is_at(player, {0, 0, 0}));

    // Half of each for the second of the fade, then the last second of the new clip.
    player.cross_fade(north, 1, {.loop = false});
    player.advance(2);
    EXPECT_TRUE(near(xyz(player.motion().travel), {0.5, 0, 6}, 1e-4));
    player.advance(1);
    EXPECT_TRUE(near(xyz(player.motion().travel), {0, 0, 0}, 1e-4));
}

TEST_F(Player, IsCopiedWithItsOwnPose) {
    player.play(east);
    runtime::Player copy = player;
    copy.advance(0.5F);
    EXPECT_TRUE(is_at(copy, {0.5, 0, 0}));
    EXPECT_TRUE(is_at(player, {0, 0, 0}));
}

RC_GTEST_FIXTURE_PROP(Player, NeverJumpsHoweverOftenFadesAreInterrupted, ()) {
    const auto clips = *rc::gen::container<std::vector<int>>(12, rc::gen::element(0, 1, 2));
    const auto frames = *rc::gen::container<std::vector<int>>(12, rc::gen::element(0, 1, 5, 30));
    for_each_simd_target([&] {
        runtime::Player fresh(packed.asset);
        for (std::size_t fade = 0; fade < clips.size(); ++fade) {
            Vec3 place = xyz(fresh.model()[0].columns[3]);
            fresh.cross_fade(packed.asset.clips[clips[fade]], 1, {.loop = false});
            RC_ASSERT(is_at(fresh, place));
            for (int frame = 0; frame < frames[fade]; ++frame) {
                fresh.advance(0.01F);
                // No clip is faster than 4 m/s, and three fades each cross at most 9 m a second.
                const Vec3 last = std::exchange(place, xyz(fresh.model()[0].columns[3]));
                RC_ASSERT(glm::distance(last, place) < 0.31);
            }
        }
    });
}

}  // namespace
}  // namespace sinew::test
