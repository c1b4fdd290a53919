#include "sinew/formats/files.hpp"

#include "formats/steps.hpp"
#include "formats/table.hpp"
#include "geometry/normals.hpp"
#include "io/text.hpp"
#include "weights/extract.hpp"

namespace sinew {
namespace {

template <class Named>
void repair_names(std::vector<Named>& items) {
    for (Named& item : items) item.name = to_utf8(item.name);
}

void repair_names(Character& character) {
    repair_names(character.nodes);
    repair_names(character.meshes);
    repair_names(character.materials);
    repair_names(character.images);
    repair_names(character.clips);
    for (Mesh& mesh : character.meshes) {
        repair_names(mesh.uv_sets);
        repair_names(mesh.color_sets);
        repair_names(mesh.morphs);
        if (mesh.skin) mesh.skin->name = to_utf8(mesh.skin->name);
    }
    for (WeightSet& set : character.weight_sets) {
        set.mesh = to_utf8(set.mesh);
        set.skin = to_utf8(set.skin);
        for (std::string& joint : set.joints) joint = to_utf8(joint);
    }
}

}  // namespace

Character read_character(const std::filesystem::path& path, Report& report,
                         const ReadOptions& options) {
    std::vector<std::filesystem::path> none;
    return read_with_companions(path, none, report, options);
}

Character read_with_companions(const std::filesystem::path& path,
                               std::vector<std::filesystem::path>& others, Report& report,
                               const ReadOptions& options) {
    try {
        Input input(path, read_file(path, options.limits), options, report);
        const Format& format = format_to_read(input.bytes());
        std::erase_if(others, [&](const std::filesystem::path& other) {
            constexpr std::size_t signature_size = 64;
            if (!format.has_companions || !format.recognises(read_start(other, signature_size)))
                return false;
            input.add_companion(other);
            return true;
        });

        Character character = format.read(input);
        character.origin.format = format.name;
        character.origin.files = input.files_read();
        repair_names(character);
        validate(character);
        for (Mesh& mesh : character.meshes) repair_directions(mesh);
        return character;
    } catch (const Error& error) {
        throw error.in_file(path);
    } catch (const std::bad_alloc&) {
        throw Error(ErrorCode::too_large, "there is not enough memory to read it",
                    "Close other programs, or export less to each file.", {}, path);
    }
}

FileSet encode_character(const Character& character, const std::filesystem::path& path,
                         Report& report, const WriteOptions& options) {
    try {
        const Format& format = format_to_write(path);
        validate(character);
        if (!format.takes_weight_sets) require_more_than_weights(character);
        Output output{path, options, report, {}};
        format.write(character, output);
        return std::move(output.set);
    } catch (const Error& error) {
        throw error.in_file(path);
    }
}

std::vector<std::filesystem::path> commit(const FileSet& files, const Origin& origin) {
    write_files(files, origin.files);
    std::vector<std::filesystem::path> written;
    written.reserve(files.files.size());
    for (const OutputFile& file : files.files) written.push_back(file.path);
    return written;
}

std::vector<std::filesystem::path> write_character(const Character& character,
                                                   const std::filesystem::path& path,
                                                   Report& report, const WriteOptions& options) {
    return commit(encode_character(character, path, report, options), character.origin);
}

}  // namespace sinew
