#include "io/text.hpp"

#include <algorithm>

#include "collada_text.hpp"

namespace sinew::test {
namespace {

std::string with_prefix(const std::string& text) {
    std::string result;
    for (std::size_t at = 0; at < text.size(); ++at) {
        result += text[at];
        const bool opens = text[at] == '<' && text[at + 1] != '/' && text[at + 1] != '?';
        if (opens || (text[at] == '/' && text[at - 1] == '<')) result += "dae:";
    }
    return result;
}

std::string as_utf16(const std::string& text) {
    std::string result = "\xFF\xFE";
    for (const char32_t code : code_points(text))
        result += {static_cast<char>(code), static_cast<char>(code >> 8U)};
    return result;
}

TEST_F(Collada, ItReadsTheSameHoweverItWasSaved) {
    const Character plain = read("a.dae", arm);
    const std::string latin =
        replaced(replaced(replaced(arm, "utf-8", "ISO-8859-1"), "côté", "c\xF4t\xE9"), "ë", "\xEB");
    for (const std::string& text :
         {"\xEF\xBB\xBF" + arm, as_utf16(arm), replaced(arm, "\n", "\r\n"),
          replaced(arm, "  ", "\t"), latin, replaced(arm, "  ", " <!-- 1 2 --> "),
          replaced(arm, "0 90<", "<![CDATA[0 90]]><"), with_prefix(arm),
          replaced(replaced(arm, "0.5", "0,5"), ".25", ",25")}) {
        const Character character = read("a.dae", text);
        EXPECT_TRUE(near(posed_points(character, 0, 0.3), posed_points(plain, 0, 0.3), 1e-12));
        EXPECT_EQ(character.nodes.at(1).name, "côté");
        EXPECT_EQ(character.copyright, "Zoë");
    }
    EXPECT_TRUE(report.entries().empty());
}

TEST_F(Collada, ADeclaredEncodingIsHeeded) {
    const std::string text =
        R"(<?xml version="1.0" encoding="Shift_JIS"?>)" + document("", node("\x93\xAA", ""));
    EXPECT_EQ(read("a.dae", text).nodes.at(0).name, "頭");
}

TEST_F(Collada, DamageIsAnErrorWithItsLine) {
    const std::tuple<const char*, const char*, const char*> faults[]{
        {"<p>0 0 1 1 2 1 3 0", "<p>0 0 1 1 2 1 4 0", "position that is not there"},
        {"<p>0 0 1 1 2 1 3 0", "<p>0 0 1 1 2 1 3", "within a corner"},
        {R"(slot" count="1")", R"(slot" count="2")", "corners that it counts"},
        {"0 0.5 0</float", "0</float", "10 of its 12"},
        {"0 0.5 0</float", "0 nan 0</float", "not finite"},
        {"0 0.5 0</float", "0,0.5,0</float", "0,0.5,0"},
        {"<v>0 0 1", "<v>0 0 2", "joint or a weight"},
        {"<translate>1 0 0", "<translate>1 0", "2 of its 3"},
        {R"(source="#bend")", R"(source="#gone")", "#gone"},
        {"Y_UP", "UP", "Z_UP"},
        {"<data>89", "<data>8x", "hexadecimal"},
        {"  <library_nodes>", "<<<<<<< ours", "merge conflict"}};
    for (const auto& [from, to, cause] : faults) {
        const Error error = refusal(replaced(arm, from, to));
        EXPECT_EQ(error.code(), ErrorCode::damaged) << to;
        EXPECT_TRUE(contains(error.cause(), cause));
        const std::string before = arm.substr(0, arm.find(from));
        EXPECT_EQ(error.place().line, 1 + std::count(before.begin(), before.end(), '\n')) << to;
    }
}

TEST_F(Collada, ACutFileIsRefusedAndNothingIsWritten) {
    for (std::size_t size = 60; size < arm.size() - 2; size += 37)
        EXPECT_TRUE(refusal(arm.substr(0, size)).place().line) << size;
    EXPECT_EQ(run_sinew({"convert", path("a.dae"), "-o", path("b.glb")}).status, 3);
    EXPECT_EQ(listing(), std::vector<std::string>{"a.dae"});
}

TEST_F(Collada, AConversionIsVerifiedOnlyIfNothingWasLost) {
    const auto converted = [&](const std::string& text) {
        return run_sinew({"convert", put("a.dae", text), "-o", path("b.glb")}).out;
    };
    EXPECT_TRUE(contains(converted(arm), "\nverified"));
    EXPECT_TRUE(contains(converted(replaced(arm, "BEZIER", "BSPLINE")), "not verified"));
}

TEST_F(Collada, ASettingThatIsNoNumberTakesItsDefault) {
    std::string text =
        replaced(arm, "<diffuse>", "<shininess><float>-1.#IND00</float></shininess><diffuse>");
    text = replaced(text, R"(texcoord="uv"/>)",
                    "><extra><technique><repeatU/></technique></extra></texture>");
    text = replaced(
        text, "</visual_scene>",
        "<extra><technique><frame_rate>NaN</frame_rate></technique></extra></visual_scene>");
    const Character character = read("a.dae", text);
    EXPECT_EQ(character.materials.at(0).roughness, 1);
    EXPECT_EQ(character.materials[0].textures.at(0).uv_scale.x, 1);
    EXPECT_EQ(character.clips.at(0).rate, 30);
}

}  // namespace
}  // namespace sinew::test
