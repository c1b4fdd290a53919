#include <cstring>

#include "c/fixture.hpp"

namespace sinew::test {
namespace {

struct Handles {
    sinew_asset* asset = nullptr;
    sinew_conversion* conversion = nullptr;
    sinew_bound_clip* clip = nullptr;
    sinew_blend_space* space = nullptr;
    sinew_animator* animator = nullptr;
    sinew_skinner* skinner = nullptr;
};

template <class Result, class... Arguments>
void expect_refused(auto function, Arguments... arguments) {
    Result result;
    std::memset(static_cast<void*>(&result), 0xFF, sizeof(Result));  // NOLINT(bugprone-sizeof-*)
    EXPECT_EQ(function(arguments..., &result), SINEW_USAGE);
    EXPECT_EQ(*reinterpret_cast<const unsigned char*>(&result), 0);
}

/// Calls every function that takes a handle, with a bad one in each place.
void expect_all_refused(const Handles& bad, const Playing& good) {
    expect_refused<const sinew_conversion_info*>(sinew_conversion_get_info, bad.conversion);
    expect_refused<const sinew_asset_info*>(sinew_asset_get_info, bad.asset);
    for (const auto find : {sinew_find_node, sinew_find_role, sinew_find_clip})
        expect_refused<std::uint32_t>(find, bad.asset, "hips");
    expect_refused<std::uint32_t>(sinew_find_morph, bad.asset, "smile", 0);
    expect_refused<sinew_bound_clip*>(sinew_bind, bad.asset, good.asset, 0);
    expect_refused<sinew_bound_clip*>(sinew_bind, good.asset, bad.asset, 0);
    const sinew_blend_point point{bad.clip, {0, 0}};
    expect_refused<sinew_blend_space*>(sinew_blend_space_create, &point, 1);
    expect_refused<sinew_animator*>(sinew_animator_create, bad.asset, nullptr);
    expect_refused<std::uint32_t>(sinew_animator_add_layer, bad.animator, nullptr);
    expect_refused<double>(sinew_animator_time, bad.animator, 0);
    expect_refused<std::uint32_t>(sinew_animator_finished, bad.animator, 0);
    expect_refused<sinew_played_event>(sinew_animator_next_event, bad.animator);
    expect_refused<const sinew_pose*>(sinew_animator_pose, bad.animator);
    expect_refused<sinew_skinner*>(sinew_skinner_create, bad.asset, 0, 0);
    expect_refused<const sinew_palette*>(sinew_skinner_pose, bad.skinner, good.animator);
    expect_refused<const sinew_palette*>(sinew_skinner_pose, good.skinner, bad.animator);
    const Vec3f target(1);
    for (const sinew_status status : {
             sinew_animator_play(bad.animator, 0, good.clip, nullptr),
             sinew_animator_play(good.animator, 0, bad.clip, nullptr),
             sinew_animator_play_blend_space(bad.animator, 0, good.space, nullptr),
             sinew_animator_play_blend_space(good.animator, 0, bad.space, nullptr),
             sinew_animator_stop(bad.animator, 0, 0, 0),
             sinew_animator_set_weight(bad.animator, 0, 1),
             sinew_animator_set_parameter(bad.animator, 0, 1, 1),
             sinew_animator_set_speed(bad.animator, 0, 1),
             sinew_animator_advance(bad.animator, 1),
             sinew_animator_update_model(bad.animator),
             sinew_solve_two_bone(bad.animator, 0, 1, 2, &target.x, nullptr),
             sinew_aim(bad.animator, 0, &target.x, nullptr),
             sinew_skinner_skin(bad.skinner, nullptr, nullptr, nullptr, nullptr),
         })
        EXPECT_EQ(status, SINEW_USAGE);
    EXPECT_TRUE(contains(sinew_last_error()->message, "null, destroyed or of another kind"));

    sinew_asset_destroy(bad.asset);
    sinew_conversion_destroy(bad.conversion);
    sinew_bound_clip_destroy(bad.clip);
    sinew_blend_space_destroy(bad.space);
    sinew_animator_destroy(bad.animator);
    sinew_skinner_destroy(bad.skinner);
    ASSERT_OK(sinew_animator_advance(good.animator, 1));
    EXPECT_LT(distance_to(good.skinned(), {1, 1, 0}), 1e-4);
}

constexpr std::string_view triangle_text = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
constexpr sinew_memory_file triangle_file{"a.obj", triangle_text.data(), triangle_text.size()};

TEST(CArguments, NullHandlesAreRefused) {
    expect_all_refused({}, Playing(opened(bending_arm())));
}

TEST(CArguments, DestroyedHandlesAreRefusedEvenAfterOthersAreMade) {
    const Playing old(opened(bending_arm()));
    auto* conversion =
        got<sinew_conversion*>(sinew_convert_bytes, &triangle_file, 1, "a.glb", nullptr);
    old.destroy();
    sinew_conversion_destroy(conversion);
    expect_all_refused({old.asset, conversion, old.clip, old.space, old.animator, old.skinner},
                       Playing(opened(bending_arm())));
}

TEST(CArguments, HandlesOfAnotherKindAreRefused) {
    const Playing arm(opened(bending_arm()));
    expect_all_refused({reinterpret_cast<sinew_asset*>(arm.animator),
                        reinterpret_cast<sinew_conversion*>(arm.asset),
                        reinterpret_cast<sinew_bound_clip*>(arm.space),
                        reinterpret_cast<sinew_blend_space*>(arm.clip),
                        reinterpret_cast<sinew_animator*>(arm.skinner),
                        reinterpret_cast<sinew_skinner*>(arm.asset)},
                       arm);
}

TEST(CArguments, AnAnimatorAndASkinnerOutliveTheirAsset) {
    const Playing arm(opened(bending_arm()));
    sinew_asset_destroy(arm.asset);
    sinew_bound_clip_destroy(arm.clip);
    sinew_blend_space_destroy(arm.space);
    ASSERT_OK(sinew_animator_advance(arm.animator, 1));
    EXPECT_LT(distance_to(arm.skinned(), {1, 1, 0}), 1e-4);
}

TEST(CArguments, NullPointersAreRefused) {
    const Playing arm(opened(bending_arm()));
    const char* no_path = nullptr;
    const sinew_memory_file no_name{nullptr, "", 0};
    const sinew_memory_file no_bytes{"a.obj", nullptr, 9};
    const sinew_options no_clips{.struct_size = sizeof no_clips, .clip_count = 1};
    expect_refused<sinew_asset*>(sinew_load, nullptr, 0, nullptr);
    expect_refused<sinew_asset*>(sinew_load, nullptr, 1, nullptr);
    expect_refused<sinew_asset*>(sinew_load, &no_path, 1, nullptr);
    expect_refused<sinew_asset*>(sinew_load_bytes, &no_name, 1, nullptr);
    expect_refused<sinew_asset*>(sinew_load_bytes, &no_bytes, 1, nullptr);
    expect_refused<sinew_asset*>(sinew_load_bytes, &triangle_file, 1, &no_clips);
    expect_refused<sinew_asset*>(sinew_open, nullptr, 9);
    expect_refused<sinew_conversion*>(sinew_convert, nullptr, 0, "a.glb", nullptr);
    expect_refused<sinew_conversion*>(sinew_convert_bytes, &triangle_file, 1, nullptr, nullptr);
    expect_refused<std::uint32_t>(sinew_find_node, arm.asset, nullptr);
    expect_refused<sinew_blend_space*>(sinew_blend_space_create, nullptr, 1);
    const sinew_stream no_room{nullptr, 6, 0};
    EXPECT_EQ(sinew_skinner_skin(arm.skinner, &no_room, nullptr, nullptr, nullptr), SINEW_USAGE);
    EXPECT_EQ(sinew_aim(arm.animator, 0, nullptr, nullptr), SINEW_USAGE);
    EXPECT_EQ(sinew_load_bytes(&triangle_file, 1, nullptr, nullptr), SINEW_USAGE);
    EXPECT_EQ(sinew_animator_pose(arm.animator, nullptr), SINEW_USAGE);
}

TEST(CArguments, NumbersOutOfRangeAndHandlesOfAnotherAssetAreRefused) {
    const Playing arm(opened(bending_arm()));
    const Playing other(opened(bending_arm()));
    std::array<float, 18> room{};
    const sinew_options axis{.struct_size = sizeof axis, .input_up = 7};
    const sinew_animator_options root{.struct_size = sizeof root, .has_root = 1, .root_node = 3};
    const sinew_layer_options mask{
        .struct_size = sizeof mask, .node_mask = room.data(), .node_mask_count = 1};
    expect_refused<sinew_asset*>(sinew_load_bytes, &triangle_file, 1, &axis);
    expect_refused<sinew_bound_clip*>(sinew_bind, arm.asset, arm.asset, SINEW_NO_INDEX);
    expect_refused<sinew_animator*>(sinew_animator_create, arm.asset, &root);
    expect_refused<std::uint32_t>(sinew_animator_add_layer, arm.animator, &mask);
    expect_refused<sinew_skinner*>(sinew_skinner_create, arm.asset, 1, 0);
    expect_refused<sinew_skinner*>(sinew_skinner_create, arm.asset, 0, 1);
    for (const sinew_stream stream : {sinew_stream{room.data(), 5, 0}, {room.data(), 6, 4}})
        EXPECT_EQ(sinew_skinner_skin(arm.skinner, &stream, nullptr, nullptr, nullptr), SINEW_USAGE);
    EXPECT_EQ(sinew_animator_play(arm.animator, 1, arm.clip, nullptr), SINEW_USAGE);
    EXPECT_EQ(sinew_animator_stop(arm.animator, 0, 0, 2), SINEW_USAGE);
    EXPECT_EQ(sinew_aim(arm.animator, 3, room.data(), nullptr), SINEW_USAGE);
    EXPECT_EQ(sinew_animator_play(arm.animator, 0, other.clip, nullptr), SINEW_USAGE);
    EXPECT_EQ(sinew_skinner_pose(arm.skinner, other.animator, nullptr), SINEW_USAGE);
}

TEST(CArguments, ALongMessageIsCutBetweenCharacters) {
    std::string name;
    for (int count = 0; count < 3000; ++count) name += "é";
    const sinew_memory_file empty{name.c_str(), "", 0};
    sinew_asset* asset = nullptr;
    EXPECT_EQ(sinew_load_bytes(&empty, 1, nullptr, &asset), SINEW_DAMAGED);
    EXPECT_EQ(sinew_last_error()->file, name.substr(0, 4094));
}

TEST(CArguments, OptionsOfAnOlderOrNewerProgramAreReadByTheirSize) {
    const auto status_with = [](const void* options) {
        sinew_asset* asset = nullptr;
        const sinew_status status =
            sinew_load_bytes(&triangle_file, 1, static_cast<const sinew_options*>(options), &asset);
        sinew_asset_destroy(asset);
        return status;
    };
    const auto oldest = std::make_unique<std::size_t>(sizeof(std::size_t));
    EXPECT_EQ(status_with(oldest.get()), SINEW_OK);

    struct {
        sinew_options known;
        std::uint64_t added;
    } newer{};
    EXPECT_EQ(status_with(&newer), SINEW_USAGE);
    newer.known.struct_size = sizeof newer;
    EXPECT_EQ(status_with(&newer), SINEW_OK);
    newer.added = 1;
    EXPECT_EQ(status_with(&newer), SINEW_UNSUPPORTED);
}

}  // namespace
}  // namespace sinew::test
