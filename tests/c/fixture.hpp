#pragma once

#include <sinew.h>

#include "base/messages.hpp"
#include "sinew/pack/packing.hpp"
#include "support/support.hpp"

namespace sinew::test {

#define ASSERT_OK(call) ASSERT_EQ(call, SINEW_OK) << sinew_last_error()->message
#define EXPECT_OK(call) EXPECT_EQ(call, SINEW_OK) << sinew_last_error()->message

/// What a C function gives through its last argument.
template <class Result, class... Arguments>
Result got(auto function, Arguments... arguments) {
    Result result{};
    EXPECT_OK(function(arguments..., &result));
    return result;
}

inline sinew_asset* opened(const Character& character) {
    Report report;
    const Bytes bytes = pack_character(character, report, 1e-6);
    return got<sinew_asset*>(sinew_open, bytes.data(), bytes.size());
}

inline sinew_asset* loaded(const std::filesystem::path& path,
                           const sinew_options* options = nullptr) {
    const std::string text = path_text(path);
    const std::array inputs{text.c_str()};
    return got<sinew_asset*>(sinew_load, inputs.data(), inputs.size(), options);
}

inline const sinew_asset_info& info_of(const sinew_asset* asset) {
    const auto* info = got<const sinew_asset_info*>(sinew_asset_get_info, asset);
    if (info == nullptr) throw std::runtime_error("there is no asset");
    return *info;
}

/// One handle of each kind, for an asset whose first clip is playing.
struct Playing {
    explicit Playing(sinew_asset* own)
        : asset(own),
          clip(got<sinew_bound_clip*>(sinew_bind, asset, asset, 0)),
          animator(got<sinew_animator*>(sinew_animator_create, asset, nullptr)),
          skinner(got<sinew_skinner*>(sinew_skinner_create, asset, 0, 0)),
          vertex_count(info_of(asset).instances[0]->levels[0]->vertex_count) {
        const sinew_blend_point point{clip, {0, 0}};
        space = got<sinew_blend_space*>(sinew_blend_space_create, &point, 1);
        const sinew_play_options once{.struct_size = sizeof once, .no_loop = 1};
        EXPECT_OK(sinew_animator_play(animator, 0, clip, &once));
    }
    ~Playing() { destroy(); }
    Playing(const Playing&) = delete;
    Playing& operator=(const Playing&) = delete;

    void destroy() const {
        sinew_asset_destroy(asset);
        sinew_bound_clip_destroy(clip);
        sinew_blend_space_destroy(space);
        sinew_animator_destroy(animator);
        sinew_skinner_destroy(skinner);
    }

    [[nodiscard]] std::vector<Vec3> skinned() const {
        std::vector<Vec3f> room(vertex_count);
        const sinew_stream positions{&room[0].x, room.size(), 0};
        EXPECT_OK(sinew_skinner_pose(skinner, animator, nullptr));
        EXPECT_OK(sinew_skinner_skin(skinner, &positions, nullptr, nullptr));
        return {room.begin(), room.end()};
    }

    sinew_asset* asset;
    sinew_bound_clip* clip;
    sinew_blend_space* space = nullptr;
    sinew_animator* animator;
    sinew_skinner* skinner;
    std::size_t vertex_count;
};

/// The distance from `point` to the nearest of `points`.
inline double distance_to(const std::vector<Vec3>& points, const Vec3& point) {
    double least = 1e30;
    for (const Vec3& other : points) least = std::min(least, glm::distance(other, point));
    return least;
}

}  // namespace sinew::test
