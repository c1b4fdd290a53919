#include "formats/table.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/messages.hpp"
#include "formats/blend/blend.hpp"
#include "formats/book/book.hpp"
#include "formats/bvh/bvh.hpp"
#include "formats/collada/collada.hpp"
#include "formats/deformer_weights/deformer_weights.hpp"
#include "formats/fbx/fbx.hpp"
#include "formats/gltf/gltf.hpp"
#include "formats/jskin/jskin.hpp"
#include "formats/maya/maya.hpp"
#include "formats/mmd/mmd.hpp"
#include "formats/obj/obj.hpp"
#include "formats/sinew/sinew_file.hpp"
#include "formats/usd/usd.hpp"
#include "formats/vrm/vrm.hpp"
#include "formats/weight_maps/weight_maps.hpp"
#include "formats/weight_table/weight_table.hpp"
#include "io/bytes.hpp"
#include "io/text.hpp"

namespace sinew {
namespace {

using enum SpaceRule;

constexpr FormatTraits phong{.has_pbr = false};
constexpr Capabilities sinew_holds{.space = states_all,
                                   .has_visibility_keys = false,
                                   .is_packed = true,
                                   .has_events = true,
                                   .compresses = true,
                                   .images = ImagePlace::either,
                                   .has_webp = true,
                                   .has_levels = true,
                                   .has_vrm_settings = true};
constexpr Capabilities fbx_holds{.space = states_axes,
                                 .metres_per_unit = 0.01,
                                 .traits = phong,
                                 .has_events = true,
                                 .images = ImagePlace::inside,
                                 .has_levels = true};
constexpr Capabilities maya_holds{.metres_per_unit = 0.01,
                                  .traits = phong,
                                  .names_clips = false,
                                  .keeps_source_bytes = true,
                                  .images = ImagePlace::beside};
constexpr Capabilities bvh_holds{.space = states_nothing,
                                 .traits = {.has_unit = false, .has_rest_rotations = false},
                                 .has_metadata = false,
                                 .names_clips = false};
constexpr Capabilities obj_holds{.space = states_nothing,
                                 .traits = {.has_own_materials = false, .has_pbr = false},
                                 .has_metadata = false,
                                 .images = ImagePlace::beside};
constexpr Capabilities vrm_holds{.traits = {.colors_tint = true},
                                 .has_events = true,
                                 .images = ImagePlace::inside,
                                 .needs_t_pose = true,
                                 .has_vrm_settings = true};
constexpr Capabilities vrma_holds{.traits = {.has_rest_rotations = false},
                                  .has_visibility_keys = false,
                                  .names_clips = false,
                                  .has_events = true,
                                  .needs_t_pose = true,
                                  .has_vrm_settings = true};
constexpr Capabilities map_holds{.has_dual_quaternions = false, .is_weights_only = true};

constexpr Capabilities gltf_holds(ImagePlace images) {
    return {.traits = {.colors_tint = true},
            .has_events = true,
            .compresses = true,
            .images = images,
            .has_webp = true,
            .has_levels = true,
            .has_vrm_settings = true};
}

constexpr Capabilities usd_holds(ImagePlace images) {
    return {.has_events = true, .images = images, .has_one_clip = true};
}

constexpr Capabilities book_holds(bool is_clip) {
    return {.space = states_nothing,
            .traits = {.has_own_materials = false},
            .has_metadata = false,
            .has_dual_quaternions = false,
            .names_clips = false,
            .has_whole_percent_weights = true,
            .has_companions = !is_clip,
            .is_companion = is_clip};
}

constexpr Capabilities weights_hold(double metres_per_unit, bool has_dual_quaternions = false) {
    return {.metres_per_unit = metres_per_unit,
            .has_dual_quaternions = has_dual_quaternions,
            .is_weights_only = true,
            .takes_weight_sets = true};
}

// Formats with a signature come before those that are told by guessing.
constexpr std::array formats{
    Format{"Sinew", ".sinew", sinew_file::recognises, sinew_file::read, sinew_file::write,
           sinew_holds},
    Format{"Blender", ".blend", blend::recognises, blend::read, nullptr},
    Format{"Blender add-on", ".sinew-scene", blend::recognises_neutral, blend::read_neutral,
           nullptr},
    Format{"MMD", ".pmx", mmd::recognises_pmx, mmd::read_pmx, nullptr},
    Format{"MMD", ".pmd", mmd::recognises_pmd, mmd::read_pmd, nullptr},
    Format{"MMD",
           ".vmd",
           mmd::recognises_vmd,
           mmd::read_vmd,
           nullptr,
           {.is_companion = true},
           mmd::read_vmd_onto},
    Format{"FBX", ".fbx", fbx::recognises, fbx::read, fbx::write, fbx_holds},
    Format{"USD", ".usdz", usd::recognises, usd::read, usd::write_package,
           usd_holds(ImagePlace::inside)},
    Format{"USD", ".usda", nullptr, usd::read, usd::write_text, usd_holds(ImagePlace::beside)},
    Format{"USD", ".usd", nullptr, usd::read, usd::write_text, usd_holds(ImagePlace::beside)},
    Format{"USD", ".usdc", nullptr, usd::read, nullptr},
    Format{"BVH", ".bvh", bvh::recognises, bvh::read, bvh::write, bvh_holds},
    Format{"Maya weights XML", ".xml", deformer_weights::recognises_xml, deformer_weights::read_xml,
           deformer_weights::write_xml, weights_hold(0.01)},
    Format{"Maya weights JSON", ".json", deformer_weights::recognises_json,
           deformer_weights::read_json, deformer_weights::write_json, weights_hold(0.01)},
    Format{"mGear skin", ".jSkin", jskin::recognises, jskin::read, jskin::write,
           weights_hold(0.01, true)},
    Format{"mGear skin", ".gSkin", jskin::recognises_pickle, jskin::read_pickle, nullptr,
           weights_hold(0.01, true)},
    Format{"COLLADA", ".dae", collada::recognises, collada::read, nullptr, {.traits = phong}},
    Format{"VRM", ".vrm", vrm::recognises, vrm::read, vrm::write, vrm_holds, nullptr,
           gltf::report_what_only_gltf_holds, nullptr, gltf::pack_maps},
    Format{"VRM animation", ".vrma", vrm::recognises_animation, vrm::read, vrm::write_animation,
           vrma_holds, nullptr, gltf::report_what_only_gltf_holds},
    Format{"glTF", ".glb", gltf::recognises, gltf::read, gltf::write_binary,
           gltf_holds(ImagePlace::inside), nullptr, gltf::report_what_only_gltf_holds, nullptr,
           gltf::pack_maps},
    Format{"glTF", ".gltf", nullptr, gltf::read, gltf::write_text, gltf_holds(ImagePlace::beside),
           nullptr, gltf::report_what_only_gltf_holds, nullptr, gltf::pack_maps},
    Format{"Maya binary", ".mb", maya::recognises_binary, maya::read, maya::write_binary,
           maya_holds},
    Format{"Maya ASCII", ".ma", maya::recognises, maya::read, maya::write, maya_holds},
    Format{"weight table", ".csv", weight_table::recognises, weight_table::read,
           weight_table::write, weights_hold(1)},
    Format{"Maya weight maps", ".weightMap", weight_maps::recognises, weight_maps::read,
           weight_maps::write, map_holds, weight_maps::read_onto},
    Format{"book", ".mesh", book::recognises, book::read, book::write, book_holds(false)},
    Format{"book", ".skeleton_anim", nullptr, book::read, book::write, book_holds(true), nullptr,
           nullptr, book::clips_have_positions},
    Format{"OBJ", ".obj", obj::recognises, obj::read, obj::write, obj_holds},
};

/// What people pass by mistake.
struct UnsupportedFile {
    std::string_view signature;
    std::string_view kind;
    std::string_view remedy;
};

constexpr std::array unsupported_files{
    UnsupportedFile{git_lfs_pointer, "a Git LFS pointer", git_lfs_remedy},
    UnsupportedFile{"FOR4", "an IFF image or a Maya cache",
                    "Name the file of the character instead."},
    UnsupportedFile{"PK\x03\x04", "a zip archive", "Unpack it first."},
    UnsupportedFile{"\x89PNG", "an image", "Name the file of the character instead."},
    UnsupportedFile{"\xFF\xD8\xFF", "an image", "Name the file of the character instead."},
    UnsupportedFile{"<!DOCTYPE html", "a web page", "The download went wrong: get the file again."},
};

template <class Member>
std::string extensions_with(Member Format::*ability) {
    std::string list;
    for (const Format& format : formats) {
        if (format.*ability == nullptr) continue;
        list += fmt::format("{}{}", list.empty() ? "" : ", ", format.extension);
    }
    return list;
}

}  // namespace

std::span<const Format> all_formats() {
    return formats;
}

const Format& format_to_read(ByteView bytes) {
    if (bytes.empty()) throw damaged("the file is empty", Place::at_byte(0));
    for (const UnsupportedFile& unsupported : unsupported_files) {
        if (!as_text(bytes).starts_with(unsupported.signature) || maya::recognises_binary(bytes) ||
            usd::recognises(bytes))
            continue;
        throw Error(ErrorCode::unknown_format, fmt::format("this is {}", unsupported.kind),
                    std::string(unsupported.remedy), Place::at_byte(0));
    }
    for (const Format& format : formats) {
        if (format.recognises != nullptr && format.recognises(bytes)) return format;
    }
    throw Error(ErrorCode::unknown_format, "the content is of no format that Sinew reads",
                fmt::format("Export it as one of {}. A recipe's name ends in .sinew.json.",
                            extensions_with(&Format::read)),
                Place::at_byte(0));
}

const Format& format_to_write(const std::filesystem::path& path) {
    for (const Format& format : formats) {
        if (format.write != nullptr && lower_case(format.extension) == extension_of(path))
            return format;
    }
    throw Error(ErrorCode::usage, "the extension names no format that Sinew writes",
                fmt::format("Use one of {}.", extensions_with(&Format::write)), {}, path);
}

EngineSpace space_for(const Format& format, const SpaceRequest& request) {
    const EngineSpace space = complete(request, format.holds.metres_per_unit);
    if (format.holds.space == fixed &&
        space != EngineSpace{.metres_per_unit = format.holds.metres_per_unit}) {
        throw Error(
            ErrorCode::usage,
            fmt::format(
                "{} is always right-handed, Y up, facing +Z and in {}, with its own origin of UVs",
                format.name, format.holds.metres_per_unit == 1 ? "metres" : "centimetres"),
            "Leave out the options for another space, or write .sinew, .fbx or .obj.");
    }
    if (format.holds.space == states_axes && space.flip_v) {
        throw Error(ErrorCode::usage,
                    fmt::format("{} always has the origin of UVs at the bottom left", format.name),
                    "Leave out --flip-v, or write .sinew or .obj.");
    }
    return space;
}

void require_place_for_images(const Format& format, const WriteOptions& options) {
    const ImagePlace place = format.holds.images;
    if (!options.external_textures || place == ImagePlace::beside || place == ImagePlace::either)
        return;
    throw Error(
        ErrorCode::usage,
        fmt::format("a {} {}", format.extension,
                    place == ImagePlace::none ? "holds no textures" : "always embeds its textures"),
        "Leave out --external-textures, or write .sinew or .gltf.");
}

void require_compression(const Format& format) {
    if (format.holds.compresses) return;
    throw Error(ErrorCode::usage, fmt::format("a {} file cannot be compressed", format.extension),
                "Leave out --compress, or write .glb, .gltf or .sinew.");
}

bool is_character_extension(std::string_view extension) {
    return std::ranges::any_of(formats, [&](const Format& format) {
        return format.extension == extension && !format.holds.is_weights_only &&
               !format.holds.is_companion;
    });
}

const Format* format_of(const Character& character) {
    const auto found = std::ranges::find(formats, character.origin.format, &Format::name);
    return found == formats.end() ? nullptr : &*found;
}

}  // namespace sinew
