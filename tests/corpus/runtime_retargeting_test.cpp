#include "support/runtime_retargeting.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "sinew/pack/packing.hpp"
#include "sinew/runtime/binding.hpp"
#include "support/support.hpp"

namespace sinew::test {
namespace {

TEST(CorpusRigs, RetargetAtRunTimeWithTheirLimbsAsInTheSource) {
    SKIP_WITHOUT_CORPUS();
    const auto list = nlohmann::json::parse(read_text(corpus_file("rigs/rigs.json")));
    const auto read_rig = [&](const std::string& name) {
        Report report;
        return read_character(corpus_file("rigs/" + list["rigs"][name]["file"].get<std::string>()),
                              report);
    };
    for (const nlohmann::json& pair : list["retarget"]) {
        const Character source = read_rig(pair["source"]);
        const Index clip = find_clip(source, pair["clip"].get<std::string>());
        const RuntimeRetargeting result =
            retarget_at_run_time(read_rig(pair["target"]), source, clip);
        const std::string row = fmt::format(
            "{}: limbs {:.2f} degrees, stretch {:.4f}, travel {:.4f}, root motion {:.4f}, ankle "
            "{:.3f}, feet and head {:.1f} degrees",
            pair["source"].get<std::string>() + " on " + pair["target"].get<std::string>(),
            result.limb_degrees, result.stretch, result.travel_error, result.root_motion_error,
            result.lowest_ankle, result.offline_degrees);
        fmt::print("{}\n", row);
        SCOPED_TRACE(row);
        EXPECT_LT(result.limb_degrees, 1);
        EXPECT_LT(result.stretch, 0.02);
        EXPECT_LT(result.travel_error, 0.01);
        EXPECT_LT(result.root_motion_error, 0.01);
        EXPECT_GT(result.lowest_ankle, -0.1);
        EXPECT_LT(result.offline_degrees, 1);
    }
}

TEST(CorpusRigs, BindByNameOnlyToTheirOwnSkeleton) {
    SKIP_WITHOUT_CORPUS();
    const auto packed = [](const std::string& name, bool has_meshes) {
        Report report;
        Character character = read_character(corpus_file(name), report);
        character.clips.resize(std::min<std::size_t>(character.clips.size(), 3));
        apply_edits(character, {.drop_meshes = !has_meshes}, report);
        return pack_character(character, report, 0.005);
    };
    const std::vector<std::string> names{"fbx/files/arnaud.fbx",
                                         "fbx/files/maya_kenney_character_7700_binary.fbx",
                                         "gltf/files/characters/KayKit_Knight.glb",
                                         "gltf/files/characters/Quaternius_Character.gltf",
                                         "rigs/files/Quaternius_Adventurer.glb",
                                         "rigs/files/mannequiny.glb"};
    std::vector<Bytes> libraries;
    for (const std::string& name : names) libraries.push_back(packed(name, false));
    libraries[0] = packed("fbx/files/walk.fbx", false);
    for (std::size_t own = 0; own < names.size(); ++own) {
        const Bytes character = packed(names[own], true);
        for (std::size_t other = 0; other < names.size(); ++other) {
            const runtime::Binding binding(*runtime::open(character).asset,
                                           *runtime::open(libraries[other]).asset);
            EXPECT_EQ(binding.status() == runtime::BindStatus::ok, own == other)
                << names[own] << " with " << names[other] << ": " << describe(binding.status())
                << ", at node " << binding.differing_node();
        }
    }
}

}  // namespace
}  // namespace sinew::test
