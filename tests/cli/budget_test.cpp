#include <sstream>

#include "edit/draws.hpp"
#include "support/bodies.hpp"
#include "support/support.hpp"

namespace sinew::test {
namespace {

class BudgetCommand : public FileTest {
protected:
    /// Two tubes of 228 triangles and one material, each with 12 joints and 3 on a point.
    void SetUp() override {
        Character pair = tentacle(20, 6, 12, 3);
        pair.meshes.push_back(pair.meshes[0]);
        pair.meshes[1].name = "twin";
        for (Vec3& point : pair.meshes[1].points) point.x += 0.5;
        pair.nodes.push_back({"twin"});
        pair.instances.push_back({node_named(pair, "twin"), 1});
        write_character(pair, path("pair.glb"), report);
    }

    Outcome check_file(const std::string& budget, const std::string& file = "pair.glb") {
        return run_sinew({"check", path(file), "--budget", budget});
    }

    /// Converts with the flags that the first finding names, and returns them.
    std::string follow_remedy(const std::string& budget) {
        const Outcome broken = check_file(budget);
        EXPECT_EQ(broken.status, 1);
        const std::size_t start = broken.out.find("`sinew convert ") + 15;
        std::string flags = broken.out.substr(start, broken.out.find('`', start) - start);
        std::vector<Word> words{"convert", path("pair.glb"), "-o", path("met.glb")};
        std::istringstream stream(flags);
        for (std::string word; stream >> word;) words.emplace_back(word);
        EXPECT_EQ(run_sinew(words).status, 0) << flags;
        EXPECT_FALSE(contains(check_file(budget, "met.glb").out, "budget-")) << flags;
        return flags;
    }
};

TEST_F(BudgetCommand, AFigureAtItsLimitPasses) {
    const std::string bytes = std::to_string(read_file(path("pair.glb")).size());
    EXPECT_EQ(check_file("triangles=456,joints=12,influences=3,draws=2,bytes=" + bytes).status, 0);
}

TEST_F(BudgetCommand, TheNamedFlagsMeetTheBudget) {
    EXPECT_EQ(follow_remedy("draws=1"), "--join-meshes");
    EXPECT_EQ(follow_remedy("influences=2"), "--max-influences 2");
    EXPECT_EQ(follow_remedy("joints=8"), "--max-joints 8");
    EXPECT_EQ(follow_remedy("joints=8,draws=2"), "--join-meshes --max-joints 8");
    EXPECT_EQ(follow_remedy("joints=2"), "--max-influences 1 --max-joints 2");
}

TEST_F(BudgetCommand, TheFlagsForBytesKeepTexturesAsLargeAsTheyCan) {
    ASSERT_EQ(
        run_sinew({"convert", project_file("samples/hero.fbx"), "-o", path("pair.glb")}).status, 0);
    for (const auto& [limit, flag] :
         {std::pair(200'000U, "--compress`"), {75'000U, "webp --texture-size 256`"}}) {
        const std::string budget = "bytes=" + std::to_string(limit);
        const std::string said = check_file(budget).out;
        ASSERT_TRUE(contains(said, flag));
        const std::size_t first = said.find("small.glb ") + 10;
        std::vector<std::string> words{"convert", Word(path("pair.glb")), "-o",
                                       Word(path("small.glb"))};
        std::istringstream flags(said.substr(first, said.find('`', first) - first));
        for (std::string word; flags >> word;) words.push_back(word);
        ASSERT_EQ(run_sinew(words).status, 0);
        EXPECT_LE(read_file(path("small.glb")).size(), limit);
    }
}

TEST_F(BudgetCommand, ItSaysWhenNoFlagWould) {
    EXPECT_TRUE(contains(check_file("joints=1").out, "No flag would meet it"));
    EXPECT_TRUE(contains(check_file("bytes=0.1kB").out, "No flag is sure"));
}

TEST_F(BudgetCommand, JsonAndHtmlHaveTheFigureTheLimitAndTheFlag) {
    const Outcome outcome = run_sinew({"check", path("pair.glb"), "--budget", "triangles=200",
                                       "--budget", "draws=1", "--json", "-o", path("r.html")});
    EXPECT_EQ(outcome.status, 1);
    for (const char* part :
         {R"("figure": 456)", R"("limit": 200)", R"("flags": "--lod 43% --lod-files")"})
        EXPECT_TRUE(contains(outcome.out, part));
    for (const char* part : {"2 draws, and the limit is 1", "--join-meshes"})
        EXPECT_TRUE(contains(read_text(path("r.html")), part));
}

TEST_F(BudgetCommand, NonsenseIsWrongUsage) {
    for (const char* budget : {"draws", "draws=0", "draws=1.5", "draws=2kB", "bytes=5kb/s",
                               "bones=3", "draws=1,", "bytes=1e99", "joints=-1"})
        EXPECT_EQ(check_file(budget).status, 2) << budget;
    const Word in = path("pair.glb");
    EXPECT_EQ(run_sinew({"convert", in, "-o", path("a.glb"), "--max-joints", "0"}).status, 2);
    EXPECT_EQ(run_sinew({"convert", in, "-o", path("a.csv"), "--join-meshes"}).status, 2);
}

TEST_F(BudgetCommand, EachWriterKeepsPalettesSmall) {
    for (const char* name : {"a.glb", "a.fbx", "a.sinew"}) {
        const Outcome outcome = run_sinew({"convert", path("pair.glb"), "-o", path(name),
                                           "--join-meshes", "--max-joints", "6", "--strict"});
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        const Character back = read_character(path(name), report);
        EXPECT_EQ(count_draws(back), 3U) << name;
        for (const Mesh& mesh : back.meshes) EXPECT_LE(palette_size(mesh), 6U) << name;
        EXPECT_EQ(run_sinew({"diff", path("pair.glb"), path(name)}).status, 0) << name;
    }
}

}  // namespace
}  // namespace sinew::test
