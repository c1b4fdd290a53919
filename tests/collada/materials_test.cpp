#include "collada_text.hpp"
#include "image/image.hpp"
#include "io/bytes.hpp"

namespace sinew::test {
namespace {

/// The material's id is the unit triangle's symbol.
std::string material_library(std::string_view shader, std::string_view parameters = "") {
    return fmt::format(
        R"(<library_materials><material id="slot"><instance_effect url="#e"/></material></library_materials>)"
        R"(<library_effects><effect id="e"><profile_COMMON>{}<technique><phong>{}</phong></technique>)"
        "</profile_COMMON></effect></library_effects>",
        parameters, shader);
}

std::string image_library(std::string_view from) {
    return fmt::format(
        R"(<library_images><image id="i"><init_from>{}</init_from></image></library_images>)",
        from);
}

const std::string names_image = R"(<diffuse><texture texture="i"/></diffuse>)";

TEST_F(Collada, EachOpaqueModeGivesItsOpacity) {
    const auto opacity = [&](std::string_view mode, const std::string& asset = "") {
        return one_node("",
                        asset + material_library(fmt::format(
                                    "<transparent {}><color>0.2 0.2 0.2 0.8</color></transparent>"
                                    "<transparency><float>0.5</float></transparency>",
                                    mode)))
            .materials.at(0)
            .base_color.a;
    };
    EXPECT_NEAR(opacity(""), 0.4, 1e-6);
    EXPECT_NEAR(opacity(R"(opaque="A_ZERO")"), 0.6, 1e-6);
    EXPECT_NEAR(opacity(R"(opaque="RGB_ZERO")"), 0.9, 1e-6);
    EXPECT_NEAR(opacity(R"(opaque="RGB_ONE")"), 0.1, 1e-6);
    EXPECT_NEAR(opacity("",
                        "<asset><contributor><authoring_tool>FBX COLLADA exporter"
                        "</authoring_tool></contributor></asset>"),
                0.9, 1e-6);
    EXPECT_EQ(one_node("", material_library("<transparency><float>0</float></transparency>"))
                  .materials.at(0)
                  .alpha_mode,
              AlphaMode::opaque);
}

TEST_F(Collada, AColourMayBeAParameter) {
    const Character character = one_node(
        "", material_library(R"(<diffuse><param ref="c"/></diffuse>)",
                             R"(<newparam sid="c"><float4>1 0.5 0 1</float4></newparam>)"));
    EXPECT_EQ(character.materials.at(0).base_color, Vec4f(1, 0.5, 0, 1));
}

TEST_F(Collada, ImagesAreFoundByUrlInsideTheFolderAlone) {
    put("model/maps/my skin.png", "picture");
    put("outside.png", "private");
    const auto image = [&](const std::string& url) {
        return std::string(
            as_text(read("model/a.dae", document(material_library(names_image) + image_library(url),
                                                 node("n", shows_triangle)))
                        .images.at(0)
                        .bytes));
    };
    EXPECT_EQ(image("file:///C:/Art/maps/my%20skin.png"), "picture");
    EXPECT_EQ(image("./maps\\my skin.png"), "picture");
    EXPECT_EQ(image("data:image/png;base64,cGljdHVyZQ=="), "picture");
    EXPECT_EQ(image("%2E%2E/outside.png"), "");
    EXPECT_EQ(image("file://" + path("outside.png").generic_string()), "");
}

TEST_F(Collada, ATextureIsReachedThroughItsSamplerInBothVersions) {
    const Character old = read("a.dae", arm);
    EXPECT_EQ(old.materials.at(0).textures.at(0).wrap_u, Wrap::clamp);
    EXPECT_EQ(decode_image(old.images.at(0).bytes).rgba, (Bytes{255, 0, 0, 255}));
    EXPECT_EQ(old.meshes[0].face_materials, (std::vector<Index>{0, no_index, no_index}));

    put("b.png", "picture");
    const std::string library = material_library(
        R"(<diffuse><texture texture="s"/></diffuse>)",
        R"(<newparam sid="s"><sampler2D><instance_image url="#i"/></sampler2D></newparam>)");
    for (const char* from : {"<ref>b.png</ref>", "<hex>7069 6374 757265</hex>"})
        EXPECT_EQ(as_text(one_node("", library + image_library(from)).images.at(0).bytes),
                  "picture");
}

TEST_F(Collada, ABindingChoosesTheUvSet) {
    const std::string two_sets =
        replaced(arm, R"( set="0"/>)",
                 R"( set="1"/><input semantic="TEXCOORD" source="#uvs" offset="1" set="4"/>)");
    const Character character = read(
        "a.dae",
        replaced(
            two_sets, R"(target="#paint"/>)",
            R"(target="#paint"><bind_vertex_input semantic="uv" input_set="4"/></instance_material>)"));
    EXPECT_EQ(character.materials.at(0).textures.at(0).uv_set, 1);
}

TEST_F(Collada, TheColourMapAsTransparencyMeansItsAlpha) {
    put("a.png", as_text(encode_png({1, 1, {9, 9, 9, 100}})));
    const Material material =
        one_node("", image_library("a.png") +
                         material_library(names_image +
                                          R"(<transparent><texture texture="i"/></transparent>)"))
            .materials.at(0);
    EXPECT_EQ(material.textures.size(), 1);
    EXPECT_EQ(material.alpha_mode, AlphaMode::blend);
}

}  // namespace
}  // namespace sinew::test
