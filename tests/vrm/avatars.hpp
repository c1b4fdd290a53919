#pragma once

#include "formats/gltf/container.hpp"
#include "sinew/pipeline/jobs.hpp"
#include "sinew/pose/pose.hpp"
#include "support/humanoids.hpp"
#include "support/support.hpp"
#include "support/vrm_file.hpp"

namespace sinew::test {

using nlohmann::json;
using enum VrmFile::Kind;

class Vrm : public FileTest {
protected:
    std::filesystem::path save(const std::string& name, VrmFile file) {
        return put(name, as_text(file.glb()));
    }

    Character open(std::vector<VrmFile> files) {
        std::vector<std::filesystem::path> paths;
        for (VrmFile& file : files)
            paths.push_back(save(std::to_string(paths.size()) + ".vrm", std::move(file)));
        return load(paths, report);
    }

    /// The JSON of the character as a file of that name.
    json written(const Character& character, const std::string& name = "out.vrm") {
        const Bytes bytes = write_bytes(character, name, report)[0].bytes;
        return json::parse(gltf::open_container(bytes).json);
    }

    Character through(const Character& character, const std::string& name) {
        return read_bytes(write_bytes(character, name, report)[0], report);
    }

    static Vec3 stored_place(const Character& character, const std::string& name) {
        return world_matrices(character, stored_pose(character))[node_named(character, name)][3];
    }

    /// In the last clip.
    static Vec3 place_at(const Character& character, const std::string& name, double seconds) {
        return place_of(character, node_named(character, name), character.clips.size() - 1,
                        seconds);
    }
};

}  // namespace sinew::test
