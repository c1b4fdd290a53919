#include "formats/sinew/sinew_file.hpp"

#include "io/bytes.hpp"
#include "model/math.hpp"
#include "pack/pack.hpp"

namespace sinew::sinew_file {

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
    const EngineSpace space = pack::space_of(asset);
    input.state_space({glm::transpose(space.axes()), space.metres_per_unit});
    // The runtime's results are in the file's space, and Sinew's in its own.
    if (space == EngineSpace() && !input.options().input_up && !input.options().input_scale)
        std::any_cast<pack::Source&>(character.origin.record).file = file;
    return character;
}

void write(const Character& character, Output& output) {
    output.add(output.path, pack::pack_in_space(character, output.space, output.report,
                                                output.options.tolerance, output.options.compress));
}

}  // namespace sinew::sinew_file
