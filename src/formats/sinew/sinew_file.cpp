#include "formats/sinew/sinew_file.hpp"

#include <algorithm>

#include "io/bytes.hpp"
#include "model/math.hpp"
#include "pack/pack.hpp"

namespace sinew::sinew_file {
namespace {

/// An image with no bytes is external, or else was missing when the file was written. Only the
/// first kind, named `<stem>.<image>.<format>`, is news if it is not found.
void read_external_images(Character& character, Input& input) {
    for (Image& image : character.images) {
        if (!image.bytes.empty()) continue;
        const bool is_external = std::ranges::count(image.name, '.') >= 2 &&
                                 image.name.find_first_of("/\\") == std::string::npos;
        if (is_external || input.find_linked(image.name)) image = input.read_image({image.name});
    }
}

Character with_external_images(Character character, Output& output) {
    for (Image& image : character.images) {
        if (!image.bytes.empty()) image = {output.add_image(image)};
    }
    return character;
}

}  // namespace

bool recognises(ByteView bytes) {
    return as_text(bytes).starts_with(runtime::file_signature);
}

Character read(Input& input) {
    auto file = std::make_shared<const Bytes>(pack::decompress_file(input.bytes(), input.budget()));
    if (file->empty()) file = input.shared_bytes();
    const runtime::Asset& asset = pack::open_asset(*file);
    input.report().note("trailing-bytes", "ignored bytes after the end of the .sinew",
                        file->size() - asset.file_size);
    Character character = pack::unpack(asset, input.budget());
    read_external_images(character, input);
    const EngineSpace space = pack::space_of(asset);
    input.state_space({glm::transpose(space.axes()), space.metres_per_unit});
    // The runtime's results are in the file's space, and Sinew's in its own.
    if (space == EngineSpace() && !input.options().input_up && !input.options().input_scale)
        std::any_cast<pack::Source&>(character.origin.record).file = file;
    return character;
}

void write(const Character& character, Output& output) {
    // It is the first of the files.
    output.add(output.path, {});
    std::optional<Character> linking;
    if (output.options.external_textures) linking = with_external_images(character, output);
    output.set.files.front().bytes =
        pack::pack_in_space(linking ? *linking : character, output.space, output.report,
                            output.options.tolerance, output.options.compress);
}

}  // namespace sinew::sinew_file
