#include <nlohmann/json.hpp>

#include "openusd.hpp"
#include "support/references.hpp"

namespace sinew::test {
namespace {

class UsdCorpus : public FileTest {
protected:
    void SetUp() override {
        SKIP_WITHOUT_CORPUS();
        SKIP_WITHOUT_OPENUSD();
    }

    static nlohmann::json cases_of(const std::string& suite) {
        return nlohmann::json::parse(read_text(corpus_file(suite + "/cases.json")));
    }
    static std::filesystem::path file_of(const std::string& suite, const nlohmann::json& name) {
        return corpus_file(suite) / name.get<std::string>();
    }

    /// Within a thousandth of its size.
    static void expect_as_reference(const std::vector<Vec3>& posed, const std::string& suite,
                                    const nlohmann::json& item) {
        const std::vector<Vec3> reference = read_reference(file_of(suite, item["ref"]));
        const double reach = 1e-3 * item.value("size", diagonal(reference));
        EXPECT_EQ(count_unmatched(reference, posed, reach), 0U) << item;
        if (item.value("subset", false)) return;
        EXPECT_EQ(count_unmatched(posed, reference, reach), 0U) << item;
    }
};

TEST_F(UsdCorpus, IsReadAsOpenUsdPosesIt) {
    const nlohmann::json cases = cases_of("usd");
    EXPECT_FALSE(cases.empty());
    for (const auto& item : cases) {
        const Character character = read_character(file_of("usd", item["file"]), report);
        const Pose pose = item["clip"].is_null()
                              ? stored_pose(character)
                              : sample_pose(character, character.clips.at(0), item["time"]);
        expect_as_reference(surface_points(character, pose), "usd", item);
    }
}

TEST_F(UsdCorpus, CharactersAsPackagesPassTheCheckerAndOpenUsdPosesThem) {
    std::size_t count = 0;
    for (const std::string suite : {"fbx", "gltf"}) {
        for (const auto& item : cases_of(suite)) {
            // This file is no character, but has points that no face uses.
            if (item["file"] != "files/synthetic_vertex_gaps_7700_ascii.fbx" &&
                !item.value("tags", std::set<std::string>()).contains("character"))
                continue;
            ++count;
            Character character = read_character(file_of(suite, item["file"]), report);
            const nlohmann::json& clip = item["clip"];
            if (!clip.is_null()) {
                const Index index =
                    find_clip(character, clip.is_string() ? clip.get<std::string>() : clip.dump());
                character.clips = {character.clips[index]};
            }
            write_character(character, path("a.usdz"), report);
            expect_checker_passes(path("a.usdz"));
            const UsdTime time = clip.is_null() ? UsdTime() : item["time"].get<double>();
            expect_as_reference(openusd_points(path("a.usdz"), {time})[0], suite, item);
        }
    }
    EXPECT_GT(count, 1U);
}

}  // namespace
}  // namespace sinew::test
