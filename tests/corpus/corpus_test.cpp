#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include <nlohmann/json.hpp>

#include "support/references.hpp"

// Poses real files and compares them with what other programs computed.
namespace sinew::test {
namespace {

/// A character, on one of the engine's 24 frames a second, with no morph or dual quaternion. Its
/// whole-percent weights are allowed five times the usual error.
bool book_can_play(const nlohmann::json& item) {
    const auto tags = item.value("tags", std::set<std::string>());
    return tags.contains("character") && !tags.contains("morph") &&
           !tags.contains("dual-quaternion") && !item["clip"].is_null() &&
           std::abs(std::remainder(item["time"].get<double>() * 24, 1)) <= 1e-4;
}

struct Route {
    std::string suite;
    std::string via;  ///< An extension to convert to first, or empty.
};

std::ostream& operator<<(std::ostream& stream, const Route& route) {
    std::string name = route.suite;
    std::ranges::replace(name, '-', '_');
    return stream << name << (route.via.empty() ? "" : "_via_" + route.via);
}

class Corpus : public FileTest, public testing::WithParamInterface<Route> {
protected:
    /// A `.sinew` is posed by the runtime, and any other file by the exact evaluator.
    std::vector<Vec3> points_of(const std::string& file, Moment moment) {
        // These have one timeline, or no name for their first clip.
        const bool takes_one_clip =
            moment.clip && (GetParam().via == "ma" || GetParam().via == "mesh");
        const Character& character =
            character_of(file, takes_one_clip ? std::exchange(moment.clip, "0") : std::nullopt);
        if (GetParam().via != "sinew")
            return surface_points(character, pose_at(character, moment, report));
        write_pose(std::array{path("converted.sinew")}, moment, path("posed.obj"), report);
        const Character posed = read_character(path("posed.obj"), report);
        return surface_points(posed, stored_pose(posed));
    }

private:
    const Character& character_of(const std::string& file,
                                  const std::optional<std::string>& only_clip) {
        if (file == loaded_file_ && only_clip == loaded_clip_) return loaded_;
        loaded_file_ = file;
        loaded_clip_ = only_clip;
        loaded_ = read_character(corpus_file(GetParam().suite) / file, report);
        if (GetParam().via.empty()) return loaded_;
        if (only_clip) loaded_.clips = {loaded_.clips[find_clip(loaded_, *only_clip)]};
        const auto converted = path("converted." + GetParam().via);
        write_character(loaded_, converted, report);
        return loaded_ = read_character(converted, report);
    }

    std::string loaded_file_;
    std::optional<std::string> loaded_clip_;
    Character loaded_;
};

TEST_P(Corpus, PosesAsOtherProgramsDo) {
    SKIP_WITHOUT_CORPUS();
    const auto suite = corpus_file(GetParam().suite);
    const auto cases = nlohmann::json::parse(read_text(suite / "cases.json"));
    const bool is_book = GetParam().via == "mesh";
    std::size_t count = 0;
    for (const auto& item : cases) {
        if (is_book && !book_can_play(item)) continue;
        ++count;
        SCOPED_TRACE(item.dump());
        Moment moment;
        if (!item["clip"].is_null()) {
            moment = {
                item["clip"].is_string() ? item["clip"].get<std::string>() : item["clip"].dump(),
                item["time"].get<double>()};
        }
        const std::vector<Vec3> posed = points_of(item["file"], moment);
        const std::vector<Vec3> reference = read_reference(suite / item["ref"].get<std::string>());
        const double reach = (is_book ? 5e-3 : 1e-3) * item.value("size", diagonal(reference));
        EXPECT_EQ(count_unmatched(reference, posed, reach), 0U);
        if (item.value("subset", false)) continue;
        EXPECT_EQ(count_unmatched(posed, reference, reach), 0U);
    }
    EXPECT_GT(count, 0U);
}

TEST(Released, FilesOpenWholeAndMoveAsTheirSourcesDo) {
    SKIP_WITHOUT_CORPUS();
    for (const char* source : {"gltf/files/khronos/Fox.glb", "fbx/files/walk.fbx",
                               "fbx/files/maya_blend_inbetween_7500_binary.fbx",
                               "fbx/files/maya_dq_weights_7500_binary.fbx",
                               "fbx/files/maya_kenney_character_7700_binary.fbx"}) {
        Report report;
        const auto packed =
            corpus_file("released") / corpus_file(source).filename().replace_extension(".sinew");
        const Diff found = diff(read_character(corpus_file(source), report),
                                read_character(packed, report), {.quick = true});
        EXPECT_TRUE(found.is_same()) << source << describe(found);
    }
}

INSTANTIATE_TEST_SUITE_P(, Corpus,
                         testing::Values(Route{"fbx"}, Route{"fbx", "glb"}, Route{"fbx", "sinew"},
                                         Route{"book"}, Route{"gltf"}, Route{"gltf", "gltf"},
                                         Route{"gltf", "sinew"}, Route{"fbx", "fbx"},
                                         Route{"gltf", "fbx"}, Route{"fbx", "ma"},
                                         Route{"gltf", "ma"}, Route{"fbx", "mesh"},
                                         Route{"gltf", "mesh"}, Route{"maya-binary"},
                                         Route{"collada"}, Route{"collada", "glb"}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace sinew::test
