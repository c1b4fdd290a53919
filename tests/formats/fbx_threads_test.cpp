#include <oneapi/tbb/global_control.h>

#include "support/fbx_text.hpp"
#include "support/support.hpp"

namespace sinew::test {
namespace {

/// Enough keys for the reader to use every core.
class FbxThreads : public FileTest {
protected:
    static constexpr int joint_count = 24;
    static constexpr int frames = 200;

    /// Joint `n` is at x = n + frame. A curve with a fault has its times in the wrong order.
    static std::string crowd(int first_faulty = joint_count) {
        FbxText fbx;
        const int layer = fbx.take("walk", 0, frames / 24.0);
        for (int joint = 0; joint < joint_count; ++joint) {
            FbxText::Numbers keys;
            for (int frame = 0; frame <= frames; ++frame)
                keys.insert(keys.end(), {frame / 24.0, static_cast<double>(joint + frame)});
            if (joint >= first_faulty) keys[0] = 5;
            fbx.animate(layer, fbx.model("joint"), "Lcl Translation", "X", keys, 0x108);
        }
        return fbx.text();
    }
};

TEST_F(FbxThreads, GivesEachNodeItsOwnKeysInOrder) {
    const Clip clip = read("crowd.fbx", crowd()).clips.at(0);
    ASSERT_EQ(clip.node_tracks.size(), std::size_t{joint_count});
    for (Index joint = 0; joint < joint_count; ++joint) {
        const NodeTrack& track = clip.node_tracks[joint];
        EXPECT_EQ(track.node, joint);
        ASSERT_EQ(track.translation.values.size(), std::size_t{frames + 1});
        for (Index frame = 0; frame <= frames; ++frame)
            EXPECT_EQ(track.translation.values[frame].x, joint + frame);
    }
}

TEST_F(FbxThreads, NamesTheFirstOfSeveralFaultsAsOneThreadDoes) {
    const std::string file = crowd(11);
    const auto faulty_line = [&] {
        return error_from([&] { read("crowd.fbx", file); }).place().line;
    };
    const auto on_all_threads = faulty_line();
    const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
    EXPECT_TRUE(on_all_threads.has_value());
    EXPECT_EQ(on_all_threads, faulty_line());
}

}  // namespace
}  // namespace sinew::test
