#include <cstdlib>
#include <cstring>
#include <random>

#include "playing.hpp"
#include "runtime/checksum.hpp"
#include "runtime/sections.hpp"
#include "sinew/runtime/compressed.hpp"
#include "sinew/runtime/metadata.hpp"
#include "support/animate_every_way.hpp"
#include "support/humanoids.hpp"
#include "support/simd.hpp"

namespace sinew::test {
namespace {

using runtime::Status;

const std::string fixture = "tests/data/arm-v1.sinew";

/// A chain of six joints, which all move each point of a strip by the blended method.
void add_tail(Character& character) {
    Mesh tail = character.meshes[0];
    tail.name = "tail";
    tail.skin = {.method = SkinningMethod::blended,
                 .dual_quaternion_share = {0, 0.2, 0.4, 0.6, 0.8, 1}};
    Clip wag{"wag", 30, 1.5};
    for (Index link = 0; link < 6; ++link) {
        const auto node = static_cast<Index>(character.nodes.size());
        character.nodes.push_back({"tail" + std::to_string(link), node - 1, {{0.3, 0, 0}}});
        tail.skin->joints.push_back({node, Transform{{-0.3 * (link + 1), 0, 0}}.matrix(), link});
        tail.skin->weights.push_back({{0, 1.0 + link}, {1, 2}, {2, 3}, {3, 3}, {4, 2}, {5, 1}});
        NodeTrack& track = wag.node_tracks.emplace_back(NodeTrack{node});
        for (int frame = 0; frame <= 45; ++frame) {
            const double wave = std::sin(frame / 5.0 + link);
            track.rotation.times.push_back(frame / 30.0);
            track.rotation.values.push_back(turn(20 * wave, {0, 0.6, 0.8}));
        }
        track.translation = {Interpolation::linear, {0, 1.5}, {{0.3, 0, 0}, {0.3, 0.05, 0}}};
    }
    wag.node_tracks[0].scale = {Interpolation::step, {0}, {Vec3(1.25)}};
    character.clips.push_back(wag);
    character.meshes.push_back(tail);
    character.instances.push_back({2, 1});
}

/// Something in every kind of record. The fixture holds this, so it must not change.
Character tailed_arm() {
    Character arm = bending_arm();
    add_tail(arm);
    Mesh& mesh = arm.meshes[0];
    mesh.tangents.assign(8, {1, 0, 0, -1});
    mesh.color_sets = {{"dirt", std::vector<Vec4f>(8, {0.5, 0.25, 1, 1})}};
    mesh.face_materials = {0, no_index};
    mesh.morphs = {{"flex",
                    0.25,
                    {{0.5, {4}, {{0, 0.1, 0.1}}, {{0, 0.1, 0}}},
                     {1, {1, 4}, {{0, -0.1, 0}, {0, 0.3, 0}}, {{0.1, 0, 0}, {0, 0.2, 0}}}}}};
    arm.clips[0].morph_tracks = {{0, 0, {Interpolation::linear, {0, 1}, {0, 1}}}};
    arm.images = {{"skin.png", {1, 2, 3}}};
    arm.materials = {{.name = "skin", .roughness = 0.5, .double_sided = true}};
    arm.materials[0].textures = {{.role = TextureRole::normal, .image = 0, .wrap_v = Wrap::mirror}};
    return arm;
}

Bytes packed_arm() {
    Report report;
    return pack_character(tailed_arm(), report);
}

void put_word(Bytes& file, std::size_t byte, std::uint32_t word) {
    std::memcpy(&file.at(byte), &word, sizeof word);
}

void repair_checksum(Bytes& file) {
    put_word(file, offsetof(runtime::Asset, checksum), runtime::checksum_of(file));
}

TEST(Version1, PlaysAsItsSourceMoves) {
    if (std::getenv("SINEW_REMAKE_FIXTURE") != nullptr)
        write_file(project_file(fixture), packed_arm());
    const std::string text = read_text(project_file(fixture));
    const Bytes file(text.begin(), text.end());
    const runtime::Asset* asset = runtime::open(file).asset;
    ASSERT_NE(asset, nullptr);
    EXPECT_EQ(asset->version, 1U);

    const Character source = tailed_arm();
    runtime::Player player(*asset);
    Skins skins(*asset);
    for (std::size_t clip = 0; clip < source.clips.size(); ++clip) {
        ASSERT_EQ(runtime::find_clip(*asset, source.clips[clip].name), &asset->clips[clip]);
        player.play(asset->clips[clip], {.loop = false});
        for (const double seconds : {0.0, 0.31, 0.75, 1.0, 1.27}) {
            player.seek(seconds);
            skins.update(player.pose(), player.model());
            EXPECT_TRUE(near(skins.points(), posed_points(source, clip, seconds), 1e-4));
        }
    }

    const Character back = unpack_character(file);
    EXPECT_EQ(back.nodes.at(8).name, "tail5");
    EXPECT_EQ(back.nodes.at(1).kind, NodeKind::bone);
    EXPECT_EQ(back.meshes.at(0).color_sets.at(0).colors.at(0), Vec4f(0.5, 0.25, 1, 1));
    EXPECT_EQ(back.meshes.at(0).tangents.at(0), Vec4f(1, 0, 0, -1));
    EXPECT_EQ(back.meshes.at(0).morphs.at(0).weight, 0.25);
    EXPECT_EQ(back.images.at(0).bytes, source.images[0].bytes);
    const Material& material = back.materials.at(0);
    EXPECT_EQ(material.roughness, 0.5);
    EXPECT_TRUE(material.double_sided);
    EXPECT_EQ(material.textures.at(0).role, TextureRole::normal);
    EXPECT_EQ(material.textures.at(0).wrap_v, Wrap::mirror);
}

TEST(Checksum, IsTheCrcOfZlib) {
    const Bytes digits{'1', '2', '3', '4', '5', '6', '7', '8', '9'};
    EXPECT_EQ(runtime::crc32(digits), 0xCBF43926U);
}

TEST(Opening, UsesTheBytesInPlaceAndIgnoresWhatFollows) {
    Bytes file = packed_arm();
    file.resize(file.size() + 5, 0xAB);
    EXPECT_EQ(static_cast<const void*>(runtime::open(file).asset), file.data());
}

TEST(Opening, RefusesAFileCutAnywhere) {
    const Bytes file = packed_arm();
    for (auto end = file.begin() + 1; end != file.end(); ++end)
        ASSERT_EQ(runtime::open(Bytes(file.begin(), end)).status, Status::truncated);
    EXPECT_EQ(runtime::open(Bytes{}).status, Status::not_sinew);
}

TEST(Opening, RefusesAChangeToAnyByte) {
    Bytes file = packed_arm();
    for (std::size_t byte = 0; byte < file.size(); ++byte) {
        file[byte] ^= 0x10U;
        const runtime::Opened opened = runtime::open(file);
        file[byte] ^= 0x10U;
        ASSERT_EQ(opened.asset, nullptr) << byte;
        if (byte >= 16 && byte < 20) continue;  // The size may now be too large or too small.
        ASSERT_EQ(opened.status, byte < 8    ? Status::not_sinew
                                 : byte < 12 ? Status::newer_version
                                             : Status::bad_checksum);
    }
}

TEST(Opening, NamesANewerVersionWhateverFollowsIt) {
    Bytes file = packed_arm();
    put_word(file, 8, runtime::file_version + 1);
    file.resize(12);
    EXPECT_EQ(runtime::open(file).status, Status::newer_version);
    EXPECT_EQ(error_from([&] { std::ignore = unpack_character(file); }).code(),
              ErrorCode::unsupported);
}

TEST(Opening, RefusesAnOddAddress) {
    Bytes file = packed_arm();
    file.insert(file.begin(), 0);
    EXPECT_EQ(runtime::open(ByteView(file).subspan(1)).status, Status::misaligned);
}

TEST(Opening, NamesTheByteOfAContradiction) {
    Bytes file = packed_arm();
    const auto* parent = &runtime::open(file).asset->parents[1];
    const std::size_t byte = reinterpret_cast<const std::uint8_t*>(parent) - file.data();
    put_word(file, byte, 1);
    repair_checksum(file);
    EXPECT_EQ(runtime::open(file).status, Status::damaged);
    EXPECT_EQ(runtime::open(file).byte, byte);
}

/// Changes up to three words or bytes, mostly to values at the edge of what a check allows.
Bytes mutated(Bytes file, std::mt19937& random) {
    // Among them are a float's infinity, not-a-number and largest value.
    constexpr std::uint32_t edges[] = {0,          1,          0xFFFF,     0x10000,    0x7F7FFFFF,
                                       0x7F800000, 0x7FFFFFFF, 0x80000000, 0xFFFFFFF0, 0xFFFFFFFF};
    for (auto changes = 1 + random() % 3; changes > 0; --changes) {
        const std::size_t byte = 20 + random() % (file.size() - 23);
        const std::size_t start = byte / 4 * 4;
        std::uint32_t word = 0;
        std::memcpy(&word, &file[start], sizeof word);
        switch (random() % 4) {
            case 0:
                file[byte] = static_cast<std::uint8_t>(random());
                break;
            case 1:
                file[byte] ^= 1U << random() % 8;
                break;
            case 2:
                put_word(file, start, word + static_cast<std::uint32_t>(random() % 9) - 4);
                break;
            default:
                put_word(file, start, edges[random() % std::size(edges)]);
        }
    }
    repair_checksum(file);
    return file;
}

void play_everything(const runtime::Asset& asset) {
    runtime::Player player(asset, {.node = runtime::find_node(asset, "tail2")});
    Skins skins(asset);
    for (const runtime::Clip& clip : asset.clips) {
        player.cross_fade(clip, 0.5F);
        for (const float seconds : {0.0F, 0.4F, 0.9F, clip.duration}) {
            player.advance(seconds);
            skins.update(player.pose(), player.model());
        }
    }
    std::ignore = runtime::find_morph(asset, "none");
}

// A stray read shows only as a crash here. Under AddressSanitizer it always shows.
TEST(ForgedFile, IsRefusedOrPlaysWithinItsBuffers) {
    const char* wanted = std::getenv("SINEW_MUTATIONS");
    const int count = wanted != nullptr ? std::stoi(wanted) : 2000;
    const Bytes sound = packed_arm();
    std::mt19937 random(1);
    for_each_simd_target([&] {
        int played = 0;
        for (int trial = 0; trial < count; ++trial) {
            const Bytes file = mutated(sound, random);
            const runtime::Opened opened = runtime::open(file);
            if (opened.asset != nullptr) {
                play_everything(*opened.asset);
                ++played;
            } else {
                // A required section may now be of an unknown kind.
                ASSERT_TRUE(opened.status == Status::damaged ||
                            opened.status == Status::newer_version);
                ASSERT_LT(opened.byte, file.size());
            }
        }
        EXPECT_GT(played, count / 10);
        EXPECT_LT(played, count * 9 / 10);
    });
}

TEST(Version2, PlaysTheSectionsOfItsFixture) {
    const Bytes file = read_file(project_file("tests/data/library-v2.sinew"));
    const runtime::Asset* library = runtime::open(file).asset;
    ASSERT_NE(library, nullptr);
    EXPECT_EQ(runtime::copyright(*library), "The Sinew authors");
    ASSERT_EQ(runtime::properties(*library).size(), 1U);
    EXPECT_EQ(runtime::properties(*library)[0].value.view(), "0.5");
    EXPECT_EQ(runtime::find_role(*library, "leftLowerLeg"),
              runtime::find_node(*library, "LeftLeg"));

    Character robot = sample_file("robot.gltf");
    Report report;
    apply_edits(robot, {.humanoid = true}, report);
    const Playable packed(robot);
    const runtime::BoundClip walk = runtime::Binding(packed.asset, *library).bind("walk");
    EXPECT_TRUE(walk.loops());
    EXPECT_EQ(walk.events().size(), 2U);
    // A stride of 1.1 m on legs of 0.85 m, for legs of 1.085 m.
    EXPECT_NEAR(walk.root_motion({0}, 0, walk.duration()).travel.z, 1.1 / 0.85 * 1.085, 2e-3);
}

TEST(ForgedFile, IsRefusedOrBindsAndAnimatesWithinItsBuffers) {
    const Bytes sound = read_file(project_file("tests/data/library-v2.sinew"));
    const runtime::Asset& other = *runtime::open(sound).asset;
    std::mt19937 random(3);
    int played = 0;
    for (int trial = 0; trial < 1500; ++trial) {
        const Bytes file = mutated(sound, random);
        const runtime::Asset* asset = runtime::open(file).asset;
        if (asset == nullptr) continue;
        played += animate_every_way(*asset, other) && animate_every_way(other, *asset) ? 1 : 0;
    }
    EXPECT_GT(played, 150);
}

Bytes compressed(const Character& character, double tolerance = 1e-3) {
    Report report;
    return write_bytes(character, "a.sinew", report, {.tolerance = tolerance, .compress = true})[0]
        .bytes;
}

TEST(CompressedFile, StaysWithinTheToleranceAndShrinksWithIt) {
    for (const Character& source :
         {tailed_arm(), sample_file("hero.fbx"), sample_file("moves/run.bvh")}) {
        std::size_t larger = SIZE_MAX;
        for (const double tolerance : {5e-4, 5e-3}) {
            const Bytes file = compressed(source, tolerance);
            const Diff found = diff(source, unpack_character(file), {.tolerance = tolerance});
            EXPECT_TRUE(found.is_same()) << describe(found);
            EXPECT_LT(file.size(), std::exchange(larger, file.size()));
        }
    }
    Character hero = sample_file("hero.fbx");
    hero.images[0].bytes.clear();
    EXPECT_LT(compressed(hero).size() * 6, Playable(hero).bytes.size());
}

TEST(CompressedFile, PlaysItsFixtureOnceDecompressed) {
    if (std::getenv("SINEW_REMAKE_COMPRESSED_FIXTURE") != nullptr)
        write_file(project_file("tests/data/arm-compressed.sinew"), compressed(tailed_arm()));
    const Bytes file = read_file(project_file("tests/data/arm-compressed.sinew"));
    EXPECT_EQ(runtime::open(file).status, Status::compressed);
    Bytes room(runtime::decompressed_size(file));
    EXPECT_EQ(runtime::decompress(file, std::span(room).first(room.size() - 1)).status,
              Status::truncated);
    const runtime::Asset* asset = runtime::decompress(file, room).asset;
    ASSERT_NE(asset, nullptr);
    runtime::Player player(*asset);
    player.play(*runtime::find_clip(*asset, "wag"));
    player.advance(0.7F);
    Skins skins(*asset);
    ASSERT_TRUE(skins.update(player.pose(), player.model()));
    // The points have other numbers.
    const std::vector<Vec3> played = skins.points();
    for (const Vec3& point : posed_points(tailed_arm(), 1, 0.7))
        EXPECT_TRUE(std::ranges::any_of(
            played, [&](const Vec3& one) { return glm::distance(one, point) < 1e-3; }));
    EXPECT_TRUE(diff(tailed_arm(), unpack_character(file)).is_same());

    const Bytes plain = packed_arm();
    EXPECT_EQ(runtime::decompressed_size(plain), 0U);
    EXPECT_EQ(runtime::decompress(plain, {}).asset, runtime::open(plain).asset);
}

TEST(CompressedFile, KeepsJointsWithNoWeightWithinTheDefaultTolerance) {
    SKIP_WITHOUT_CORPUS();
    // The model is so small that a socket's error is measured far outside it.
    Report report;
    const Character tiny =
        read_character(corpus_file("fbx/files/maya_game_sausage_7500_binary_deform.fbx"), report);
    const Bytes file = write_bytes(tiny, "a.sinew", report, {.compress = true})[0].bytes;
    const Diff found = diff(tiny, unpack_character(file));
    EXPECT_TRUE(found.is_same()) << describe(found);
}

TEST(CompressedFile, OpensHoweverCoarseOrRepetitiveItIs) {
    EXPECT_EQ(unpack_character(compressed(tailed_arm(), 1e40)).meshes.size(), 2U);
    Character heap = bending_arm();
    heap.meshes[0].morphs.assign(2000, {"", 0, {{1}}});
    EXPECT_EQ(unpack_character(compressed(heap)).meshes[0].morphs.size(), 2000U);
}

TEST(ForgedFile, CannotAskForMoreRoomThanItsStreamsCouldFill) {
    Bytes file = compressed(tailed_arm());
    const auto& asset = *reinterpret_cast<const runtime::Asset*>(file.data());
    const auto* record = runtime::find_section<runtime::CompressedFile>(asset).data();
    put_word(file, reinterpret_cast<const std::uint8_t*>(record) - file.data(), 0xF0000000);
    repair_checksum(file);
    EXPECT_EQ(runtime::open(file).status, Status::damaged);
    EXPECT_EQ(runtime::decompressed_size(file), 0U);
}

TEST(ForgedFile, IsRefusedOrDecompressesWithinItsBuffers) {
    const Bytes sound = compressed(tailed_arm());
    std::mt19937 random(4);
    int refused = 0;
    for (int trial = 0; trial < 600; ++trial) {
        const Bytes file = mutated(sound, random);
        Bytes room(std::min<std::size_t>(runtime::decompressed_size(file), 1U << 20U));
        const runtime::Asset* asset = runtime::decompress(file, room).asset;
        if (asset != nullptr) play_everything(*asset);
        refused += asset == nullptr ? 1 : 0;
    }
    EXPECT_GT(refused, 100);
    EXPECT_LT(refused, 600);
}

TEST(ForgedFile, UnpacksToAValidCharacterOrAnError) {
    const Bytes sound = packed_arm();
    std::mt19937 random(2);
    int refused = 0;
    for (int trial = 0; trial < 2000; ++trial) {
        try {
            const Character character = unpack_character(mutated(sound, random));
            for (std::size_t clip = 0; clip < character.clips.size(); ++clip)
                EXPECT_EQ(posed_points(character, clip, 0.5).size(),
                          posed_points(character).size());
        } catch (const Error&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, 200);
    EXPECT_LT(refused, 1800);
}

}  // namespace
}  // namespace sinew::test
