#include <algorithm>
#include <array>
#include <sstream>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <nlohmann/json.hpp>

#include "support/support.hpp"

// Poses real files and compares them with what other programs computed.
namespace sinew::test {
namespace {

std::vector<Vec3> read_reference(const std::filesystem::path& file) {
    std::istringstream text(read_text(file));
    std::vector<Vec3> points;
    for (std::string line; std::getline(text, line);) {
        Vec3& point = points.emplace_back();
        std::istringstream(line) >> point.x >> point.y >> point.z;
    }
    return points;
}

/// The posed points that a face uses.
std::vector<Vec3> surface_points(const Character& character, const Pose& pose) {
    const std::vector<Mat4> world = world_matrices(character, pose);
    std::vector<Vec3> points;
    for (const Instance& instance : character.instances) {
        Surface surface = pose_surface(character, instance, pose, world, Normals::skip);
        std::vector<bool> is_used(surface.points.size());
        for (const Index point : character.meshes[instance.mesh].faces.items()) {
            if (!is_used[point]) points.push_back(surface.points[point]);
            is_used[point] = true;
        }
    }
    return points;
}

std::size_t count_unmatched(const std::vector<Vec3>& wanted, std::vector<Vec3> offered,
                            double reach) {
    const auto along = [](const Vec3& point) {
        return point.x * 0.48 + point.y * 0.6 + point.z * 0.64;
    };
    std::sort(offered.begin(), offered.end(),
              [&](const Vec3& a, const Vec3& b) { return along(a) < along(b); });
    return std::ranges::count_if(wanted, [&](const Vec3& point) {
        auto other = std::ranges::lower_bound(offered, along(point) - reach, {}, along);
        for (; other != offered.end() && along(*other) <= along(point) + reach; ++other) {
            if (glm::distance(*other, point) <= reach) return false;
        }
        return true;
    });
}

double diagonal(const std::vector<Vec3>& points) {
    Vec3 low = points.at(0);
    Vec3 high = low;
    for (const Vec3& point : points) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    }
    return glm::distance(low, high);
}

struct Route {
    std::string suite;
    std::string via;  ///< An extension to convert to first, or empty.
};

std::ostream& operator<<(std::ostream& stream, const Route& route) {
    return stream << route.suite << (route.via.empty() ? "" : "_via_" + route.via);
}

class Corpus : public FileTest, public testing::WithParamInterface<Route> {
protected:
    /// A `.sinew` is posed by the runtime, and any other file by the exact evaluator.
    std::vector<Vec3> points_of(const std::string& file, const Moment& moment) {
        const Character& character = character_of(file);
        if (GetParam().via != "sinew")
            return surface_points(character, pose_at(character, moment, report));
        write_pose(std::array{path("converted.sinew")}, moment, path("posed.obj"), report);
        const Character posed = read_character(path("posed.obj"), report);
        return surface_points(posed, stored_pose(posed));
    }

private:
    const Character& character_of(const std::string& file) {
        if (file == loaded_file_) return loaded_;
        loaded_file_ = file;
        loaded_ = read_character(corpus_file(GetParam().suite) / file, report);
        if (GetParam().via.empty()) return loaded_;
        const auto converted = path("converted." + GetParam().via);
        write_character(loaded_, converted, report);
        return loaded_ = read_character(converted, report);
    }

    std::string loaded_file_;
    Character loaded_;
};

TEST_P(Corpus, PosesAsOtherProgramsDo) {
    SKIP_WITHOUT_CORPUS();
    const auto suite = corpus_file(GetParam().suite);
    const auto cases = nlohmann::json::parse(read_text(suite / "cases.json"));
    ASSERT_FALSE(cases.empty());
    for (const auto& item : cases) {
        SCOPED_TRACE(item.dump());
        Moment moment;
        if (!item["clip"].is_null()) {
            moment = {
                item["clip"].is_string() ? item["clip"].get<std::string>() : item["clip"].dump(),
                item["time"].get<double>()};
        }
        const std::vector<Vec3> posed = points_of(item["file"], moment);
        const std::vector<Vec3> reference = read_reference(suite / item["ref"].get<std::string>());
        const double reach = 1e-3 * item.value("size", diagonal(reference));
        EXPECT_EQ(count_unmatched(reference, posed, reach), 0U);
        if (item.value("subset", false)) continue;
        EXPECT_EQ(count_unmatched(posed, reference, reach), 0U);
    }
}

INSTANTIATE_TEST_SUITE_P(, Corpus,
                         testing::Values(Route{"fbx"}, Route{"fbx", "glb"}, Route{"fbx", "sinew"},
                                         Route{"book"}, Route{"gltf"}, Route{"gltf", "gltf"},
                                         Route{"gltf", "sinew"}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace sinew::test
