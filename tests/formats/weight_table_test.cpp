#include "sinew/pipeline/weight_edits.hpp"
#include "support/support.hpp"

namespace sinew::test {
namespace {

using WeightTable = FileTest;

TEST_F(WeightTable, ReadsTheSameAsSpreadsheetsSaveIt) {
    for (const char* text :
         {"mesh,point,joint,weight\narm,0,a,0.25\narm,0,b,0.75\narm,1,b,1\n",
          "\xEF\xBB\xBFsep=;\r\nMesh;Point;Joint;Weight\r\narm;0;a;0,25\r\narm;0;b;0,75\r\narm;1;b;"
          "1\r\n;;;\r\n",
          "Weights of the "
          "arm\n\njoint\tweight\tvertex\tmesh\na\t25%\t0\tarm\nb\t7.5E-1\t0\tarm\nb\t1\t1.0\tarm",
          "mesh, point, joint, weight,\r\"arm\",0, a ,\"0,25\",\rarm,0,b,\"0,75\"\rarm,1,b,1"}) {
        SCOPED_TRACE(text);
        const WeightSet set = read("w.csv", text).weight_sets.at(0);
        EXPECT_EQ(set.mesh, "arm");
        EXPECT_EQ(set.joints, (std::vector<std::string>{"a", "b"}));
        EXPECT_EQ(set.weights, Rows<Influence>::adopt({2, 3}, {{0, 0.25}, {1, 0.75}, {1, 1}}));
    }
}

TEST_F(WeightTable, NamesTheLineOfABadRecord) {
    for (const char* record : {"0,b,0,75", "0,b,heavy", "0,b,nan", "-1,b,1", "0,a,1", "0,,1",
                               "0,b,", "\"1,000\",b,1", "0,\"b,1"}) {
        const Error error =
            error_from([&] { read("w.csv", std::string("point,joint,weight\n0,a,1\n") + record); });
        EXPECT_EQ(error.place().line, 3U) << record;
    }
}

TEST_F(WeightTable, KeepsNamesAsTextAndBringsTheWeightsBack) {
    for (const auto& [name, cell] :
         std::map<std::string, std::string>{{"=1+1", ",'=1+1,"},
                                            {"007", ",'007,"},
                                            {"Mar1", ",'Mar1,"},
                                            {"'a", ",''a,"},
                                            {"a;\"b\"", ",\"a;\"\"b\"\"\","},
                                            {"肘", ",肘,"}}) {
        Character arm = bending_arm();
        arm.nodes[1].name = name;
        write_character(arm, path("arm.csv"), report);
        EXPECT_TRUE(contains(read_text(path("arm.csv")), cell));

        for (Influence& influence : arm.meshes[0].skin->weights.items())
            influence.weight = 0.3 + influence.joint;
        write_character(arm, path("arm.glb"), report);
        const Character back = load(std::vector{path("arm.glb"), path("arm.csv")}, report);
        EXPECT_TRUE(diff(bending_arm(), back).max_mm < 0.01) << name;
    }
}

TEST_F(WeightTable, MapsJointsFromLinesColumnsOrJson) {
    for (const char* text :
         {"# notes\nBip01 Head = head\n", "from;to\r\nBip01 Head;head\r\n", "Bip01 Head -> head",
          "Bip01 Head\thead", R"({"Bip01 Head": "head"})"}) {
        const std::vector<JointMapping> mappings = read_joint_mappings(put("map.txt", text));
        ASSERT_EQ(mappings.size(), 1U) << text;
        EXPECT_EQ(mappings[0].from + '/' + mappings[0].to, "Bip01 Head/head");
    }
    const Error error =
        error_from([&] { std::ignore = read_joint_mappings(put("m", "a = b\nc\n")); });
    EXPECT_EQ(error.place().line, 2U);
}

}  // namespace
}  // namespace sinew::test
