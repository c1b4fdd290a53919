#include "pipeline/texture_edits.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/messages.hpp"
#include "edit/assign_texture.hpp"
#include "edit/choose_meshes.hpp"
#include "edit/encode_images.hpp"

namespace sinew {
namespace {

bool changes_images(const TextureOptions& options) {
    return options.max_size || options.format || !options.assignments.empty();
}

Bytes read_assigned(const std::filesystem::path& file, std::span<const InputFile> inputs,
                    const ReadOptions& options, Character& character) {
    if (inputs[0].bytes == nullptr) {
        character.origin.files.push_back(file);
        return read_file(file, options.limits);
    }
    const auto found = std::ranges::find(inputs, file, &InputFile::path);
    if (found != inputs.end()) return *found->bytes;
    if (auto bytes = options.resolver ? options.resolver(path_text(file)) : std::nullopt)
        return std::move(*bytes);
    throw Error(ErrorCode::cannot_read, "the texture is not among the inputs",
                "Add it to them, or give it through the resolver.");
}

void drop_unnamed_images(Character& character) {
    std::vector<bool> is_named(character.images.size());
    for (const Material& material : character.materials) {
        for (const Texture& texture : material.textures) is_named[texture.image] = true;
    }
    keep_images(character, is_named);
}

/// Makes a name's extension agree with the content, for an engine that goes by names.
void correct_extension(Image& image) {
    const std::size_t dot = image.name.find_last_of("./\\");
    if (dot != std::string::npos && image.name[dot] == '.' &&
        image_format(image.bytes) != ImageFormat::unknown)
        image.name = image.name.substr(0, dot) + image_extension_of(image);
}

}  // namespace

void require_sound_textures(const Format& format, const ConvertOptions& options) {
    const TextureOptions& textures = options.textures;
    require_place_for_images(format, options.write);
    if (textures.max_size == 0U)
        throw Error(ErrorCode::usage, "a texture cannot have no pixels",
                    "Give a --texture-size of 1 or more.");
    if (format.holds.images == ImagePlace::none && (changes_images(textures) || textures.tangents))
        throw Error(ErrorCode::usage,
                    fmt::format("a {} holds no textures or tangents", format.extension),
                    "Leave out the options for them, or write .glb, .sinew or .fbx.");
    if (textures.format == TextureFormat::webp && !format.holds.has_webp)
        throw Error(ErrorCode::usage,
                    fmt::format("the programs that open a {} cannot read WebP", format.extension),
                    "Give --texture-format png or jpeg, or write .glb or .sinew.");
}

std::vector<InputFile> without_textures(std::span<const InputFile> inputs,
                                        const TextureOptions& options) {
    std::vector<InputFile> others(inputs.begin(), inputs.end());
    std::erase_if(others, [&](const InputFile& file) {
        return std::ranges::count(options.assignments, file.path, &TextureAssignment::file) > 0;
    });
    return others;
}

void assign_textures(Character& character, std::span<const InputFile> inputs,
                     const ConvertOptions& options, Report& report) {
    std::set<Index> normal_mapped;
    for (const auto& [role, file, pattern] : options.textures.assignments) {
        const std::set<Index> materials = materials_to_texture(character, pattern);
        try {
            Image image{path_text(file.filename()),
                        read_assigned(file, inputs, options.read, character)};
            assign_texture(character, materials, role, std::move(image), options.read.limits,
                           report);
        } catch (const Error& error) {
            throw error.in_file(file);
        }
        if (role == TextureRole::normal) normal_mapped.insert(materials.begin(), materials.end());
    }

    for (Index at = 0; options.textures.tangents && at < character.materials.size(); ++at) {
        if (character.materials[at].texture(TextureRole::normal) != nullptr)
            normal_mapped.insert(at);
    }
    if (options.textures.tangents && normal_mapped.empty())
        report.warn("no-tangents",
                    "no material has a normal map, so no tangents were generated; "
                    "--texture normal=FILE adds one");
    add_tangents(character, normal_mapped, report);
}

void encode_textures(Character& character, const Format& format, const ConvertOptions& options,
                     Report& report) {
    const TextureOptions& textures = options.textures;
    if (!changes_images(textures)) return;
    if (format.pack_maps != nullptr) format.pack_maps(character, report);

    // A reader's record may use images that no texture names, and finds them by their names.
    const Format* source = format_of(character);
    const bool keeps_record = source != nullptr && source->report_record != nullptr &&
                              source->report_record == format.report_record;
    if (!keeps_record) drop_unnamed_images(character);
    ImageEncoding encoding{.max_size = textures.max_size,
                           .allows_webp = format.holds.has_webp,
                           .limits = options.read.limits};
    constexpr std::array formats{ImageFormat::png, ImageFormat::jpeg, ImageFormat::webp};
    if (textures.format) encoding.format = formats.at(static_cast<std::size_t>(*textures.format));
    encode_images(character, encoding, report);
    if (!keeps_record) std::ranges::for_each(character.images, correct_extension);
}

}  // namespace sinew
