#include <gmock/gmock.h>

#include "image/image.hpp"
#include "io/bytes.hpp"
#include "sinew/pipeline/batch.hpp"
#include "support/gltf_file.hpp"
#include "support/support.hpp"

namespace sinew::test {
namespace {

/// 16 x 8 pixels, in columns of two colours by turns.
Bytes striped_png(const Bytes& one, const Bytes& other) {
    Bitmap bitmap{16, 8, {}};
    for (int at = 0; at < 128; ++at)
        std::ranges::copy(at % 2 == 0 ? one : other, std::back_inserter(bitmap.rgba));
    return encode_png(bitmap);
}

class Textures : public FileTest {
protected:
    Textures() {
        put("in/card.obj",
            "mtllib card.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nvt 1 1\n"
            "usemtl skin\nf 1/1 2/2 3/3\nusemtl cloth\nf 2/2 4/4 3/3\n");
        put("in/card.mtl", "newmtl skin\nmap_Kd old.png\nnewmtl cloth\nKd 1 0 0\n");
        write_file(path("in/old.png"), striped_png({0, 0, 0, 255}, {254, 254, 254, 255}));
        write_file(path("veil.png"), striped_png({200, 0, 0, 0}, {200, 0, 0, 254}));
        // 45 degrees to the left and to the right.
        write_file(path("ridges.png"), striped_png({37, 128, 218, 255}, {218, 128, 218, 255}));
    }

    void assign(TextureRole role, const std::string& file, const std::string& material = "") {
        textures.assignments.push_back({role, path(file), material});
    }

    Character converted(const std::string& output, const std::string& input = "in/card.obj") {
        conversion = convert(std::array{path(input)}, path(output), report, options);
        EXPECT_TRUE(conversion.verified);
        return read_character(path(output), report);
    }

    static const Bytes& map_of(const Character& character, TextureRole role, Index material = 0) {
        const Texture* texture = character.materials.at(material).texture(role);
        return character.images.at(texture == nullptr ? no_index : texture->image).bytes;
    }

    static Bytes first_texel(const Character& character, TextureRole role) {
        Bytes texels = decode_image(map_of(character, role)).rgba;
        texels.resize(4);
        return texels;
    }

    using enum TextureRole;
    ConvertOptions options;
    TextureOptions& textures = options.textures;
    Conversion conversion;
};

TEST_F(Textures, AreResizedAsEachRoleNeedsEvenFromOneImage) {
    assign(occlusion, "in/old.png", "skin");
    assign(normal, "ridges.png");
    textures.max_size = 8;
    for (const char* output : {"out.glb", "out.sinew"}) {
        const Character result = converted(output);
        EXPECT_EQ(first_texel(result, base_color), (Bytes{187, 187, 187, 255}));
        EXPECT_EQ(first_texel(result, occlusion), (Bytes{127, 127, 127, 255}));
        EXPECT_EQ(first_texel(result, normal), (Bytes{128, 128, 255, 255}));
        EXPECT_EQ(decode_image(map_of(result, normal)).height, 4);
    }
    EXPECT_EQ(report.count("texture-copied"), 2);
}

TEST_F(Textures, ThatAlreadyFitKeepTheirBytes) {
    textures = {.max_size = 16, .format = TextureFormat::png};
    EXPECT_EQ(map_of(converted("out.glb"), base_color), read_file(path("in/old.png")));
}

TEST_F(Textures, KeepAnAlphaThatIsUsedFromJpegAndReportItsHarmToNormals) {
    assign(base_color, "veil.png");
    assign(normal, "ridges.png");
    textures.format = TextureFormat::jpeg;
    EXPECT_EQ(image_format(map_of(converted("out.glb"), base_color)), ImageFormat::jpeg);
    EXPECT_EQ(report.count("alpha-dropped"), 1);
    EXPECT_EQ(report.count("lossy-normal-map"), 1);
    assign(opacity, "veil.png");
    EXPECT_EQ(map_of(converted("out.glb"), base_color), read_file(path("veil.png")));
    EXPECT_EQ(report.count("alpha-kept"), 1);
}

TEST_F(Textures, ThatGltfPacksAreWebpTooAndNormalsLoseNothing) {
    assign(opacity, "veil.png", "skin");
    assign(roughness, "ridges.png", "skin");
    assign(normal, "ridges.png", "skin");
    textures.format = TextureFormat::webp;
    const Character result = converted("out.gltf");
    for (const Image& image : result.images)
        EXPECT_EQ(image_format(image.bytes), ImageFormat::webp);
    EXPECT_EQ(first_texel(result, base_color)[3], 0);
    EXPECT_EQ(first_texel(result, metallic_roughness),
              (Bytes{255, (37 + 128 + 218) / 3, 255, 255}));
    EXPECT_EQ(first_texel(result, normal), (Bytes{37, 128, 218, 255}));
    EXPECT_THAT(nlohmann::json::parse(read_text(path("out.gltf")))["extensionsRequired"].dump(),
                testing::HasSubstr("EXT_texture_webp"));

    EXPECT_TRUE(contains(error_from([&] { converted("out.fbx"); }).cause(), "cannot read WebP"));
    textures = {.max_size = 100};
    EXPECT_EQ(image_format(map_of(converted("out.fbx", "out.gltf"), base_color)), ImageFormat::png);
}

TEST_F(Textures, ReplaceTheOldImageAndTheColorThatStoodInForOne) {
    assign(base_color, "veil.png", "cl*");
    const Character one = converted("out.sinew");
    EXPECT_EQ(map_of(one, base_color, 0), read_file(path("in/old.png")));
    EXPECT_EQ(map_of(one, base_color, 1), read_file(path("veil.png")));
    EXPECT_EQ(one.materials[1].base_color, Vec4f(1));
    EXPECT_THAT(conversion.files_read, testing::Contains(path("veil.png")));
    assign(base_color, "veil.png");
    EXPECT_EQ(converted("out.sinew").images.size(), 1);
}

TEST_F(Textures, ReplaceOneChannelOfAPackedMap) {
    assign(metallic_roughness, "ridges.png");
    assign(roughness, "veil.png");
    EXPECT_EQ(first_texel(converted("out.glb"), metallic_roughness),
              (Bytes{37, 200 / 3, 218, 255}));
}

TEST_F(Textures, ReplaceThoseThatAMayaSceneOrAGltfExtensionWouldKeep) {
    converted("scene.ma");
    GltfFile glossy = rich_gltf();
    glossy.root["materials"][1]["extensions"]["KHR_materials_pbrSpecularGlossiness"]
               ["diffuseTexture"]["index"] = 1;
    write_file(path("glossy.glb"), glossy.glb());
    assign(base_color, "ridges.png");
    EXPECT_EQ(map_of(converted("out.ma", "scene.ma"), base_color), read_file(path("ridges.png")));
    EXPECT_EQ(map_of(converted("out.glb", "glossy.glb"), base_color, 1),
              read_file(path("ridges.png")));
}

TEST_F(Textures, ErrorsListTheChoicesAndWriteNothing) {
    const auto complaint = [&](const std::string& flag, const std::string& value,
                               const std::string& output = "out.glb") {
        const Outcome outcome =
            run_sinew({"convert", path("in/card.obj"), "-o", path(output), flag, value});
        EXPECT_NE(outcome.status, 0);
        EXPECT_FALSE(std::filesystem::exists(path(output)));
        return outcome.err;
    };
    EXPECT_TRUE(contains(complaint("--texture", "bump=a.png"), "base_color, opacity, normal"));
    EXPECT_TRUE(contains(complaint("--texture", "a:b:normal=c:d=e.png"), R"("skin", "cloth")"));
    EXPECT_TRUE(
        contains(complaint("--texture", "normal=" + Word(path("in/card.mtl"))), "card.mtl"));
    EXPECT_TRUE(contains(complaint("--texture-size", "0"), "1 or more"));
    EXPECT_TRUE(contains(complaint("--texture-size", "8", "out.bvh"), "holds no textures"));
    EXPECT_TRUE(contains(complaint("--external-textures", "--tangents"), "always embeds"));
}

TEST_F(Textures, ComeFromTheInputsInMemory) {
    converted("card.glb");
    textures.assignments = {{emissive, "glow.png"}};
    const std::vector<MemoryFile> inputs{{"card.glb", read_file(path("card.glb"))},
                                         {"glow.png", read_file(path("veil.png"))}};
    const Conversion result = convert_bytes(inputs, "out.glb", report, options);
    EXPECT_EQ(map_of(read_bytes(result.outputs.at(0), report), emissive), inputs[1].bytes);
    EXPECT_EQ(error_from([&] {
                  std::ignore =
                      convert_bytes(std::span(inputs).first(1), "out.glb", report, options);
              }).code(),
              ErrorCode::cannot_read);
}

TEST_F(Textures, AndTheirOptionsMakeABatchConvertAgain) {
    const auto run = [&] {
        std::ignore =
            convert_batch(path("in"), path("out"), {.extension = "glb", .convert = options});
        return map_of(read_character(path("out/card.glb"), report), base_color);
    };
    assign(base_color, "veil.png");
    run();
    write_file(path("veil.png"), read_file(path("ridges.png")));
    EXPECT_EQ(run(), read_file(path("ridges.png")));
    textures.max_size = 2;
    EXPECT_EQ(decode_image(run()).width, 2);
}

TEST_F(Textures, OutsideASinewAreFoundAgainOnlyInItsFolderTree) {
    options.write.external_textures = true;
    EXPECT_EQ(map_of(converted("card.sinew"), base_color), read_file(path("in/old.png")));
    EXPECT_EQ(read_file(path("card.old.png")), read_file(path("in/old.png")));
    const std::string file = read_text(path("card.sinew"));
    EXPECT_EQ(file.find("IHDR"), std::string::npos);
    EXPECT_TRUE(map_of(read("moved/card.sinew", file), base_color).empty());
    EXPECT_EQ(report.count("missing-texture"), 1);
}

TEST_F(Textures, TangentsAreMadeWhenAskedOnTheNormalMapsUvsAndNeverReplaced) {
    Character card = converted("card.glb");
    Mesh& mesh = card.meshes.at(0);
    mesh.uv_sets.push_back(mesh.uv_sets[0]);
    for (Vec2f& uv : mesh.uv_sets[1].uvs) std::swap(uv.x, uv.y);
    card.materials[0].textures.push_back({normal, 0, 0});
    card.materials[1].textures.push_back({normal, 0, 1});
    write_character(card, path("mapped.glb"), report);
    EXPECT_TRUE(converted("out.glb", "mapped.glb").meshes[0].tangents.empty());

    textures.tangents = true;
    const std::vector<Vec4f> tangents = converted("out.glb", "mapped.glb").meshes[0].tangents;
    EXPECT_EQ(tangents.at(0), Vec4f(1, 0, 0, 1));
    EXPECT_EQ(tangents.at(5), Vec4f(0, 1, 0, -1));

    mesh.normals.assign(6, {0, 0, 1});
    mesh.tangents.assign(6, {-1, 0, 0, 1});
    write_character(card, path("own.glb"), report);
    EXPECT_EQ(converted("out.glb", "own.glb").meshes[0].tangents, mesh.tangents);

    EXPECT_TRUE(converted("out.glb").meshes[0].tangents.empty());
    textures.tangents = false;
    assign(normal, "ridges.png");
    EXPECT_EQ(converted("out.glb").meshes[0].tangents, std::vector(6, Vec4f(1, 0, 0, 1)));
}

}  // namespace
}  // namespace sinew::test
