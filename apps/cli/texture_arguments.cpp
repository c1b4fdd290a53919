#include "texture_arguments.hpp"

namespace sinew::cli {
namespace {

/// `normal=bumps.png`, or `skin:normal=bumps.png`. A material's name may hold a colon, and a file's
/// may hold anything.
TextureAssignment to_assignment(const std::string& text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos || equals + 1 == text.size())
        throw Error(
            ErrorCode::usage, "--texture cannot be " + text,
            "Give one such as normal=bumps.png, or skin:base_color=skin.png for one material.");
    const std::size_t colon = text.rfind(':', equals);
    const std::size_t slot = colon == std::string::npos ? 0 : colon + 1;
    using enum TextureRole;
    return {choose<TextureRole>("the slot of --texture", text.substr(slot, equals - slot),
                                {{"base_color", base_color},
                                 {"opacity", opacity},
                                 {"normal", normal},
                                 {"metallic_roughness", metallic_roughness},
                                 {"metallic", metallic},
                                 {"roughness", roughness},
                                 {"occlusion", occlusion},
                                 {"emissive", emissive}}),
            to_path(text.substr(equals + 1)), text.substr(0, slot == 0 ? 0 : colon)};
}

}  // namespace

void TextureArguments::add_to(Command& command) {
    command.add(
        "Textures",
        {{"--texture", "[MATERIAL:]SLOT=FILE",
          "Use this image for base_color, opacity, normal, metallic_roughness, metallic, "
          "roughness, occlusion or emissive; repeat for more",
          &assignments},
         {"--texture-size", "N", "Scale images down to at most N pixels on the longer side", &size},
         {"--texture-format", "FORMAT", "Encode images as png, jpeg or webp", &format},
         {"--external-textures", "", "Write the images of a .sinew as files beside it",
          &are_external},
         {"--tangents", "",
          "Generate MikkTSpace tangents for meshes with a normal map and none of their own",
          &tangents}});
}

void TextureArguments::fill(ConvertOptions& options) const {
    for (const std::string& text : assignments)
        options.textures.assignments.push_back(to_assignment(text));
    options.textures.max_size = size;
    if (format)
        options.textures.format = choose<TextureFormat>("--texture-format", *format,
                                                        {{"png", TextureFormat::png},
                                                         {"jpeg", TextureFormat::jpeg},
                                                         {"jpg", TextureFormat::jpeg},
                                                         {"webp", TextureFormat::webp}});
    options.textures.tangents = tangents;
    options.write.external_textures = are_external;
}

}  // namespace sinew::cli
