#pragma once

#include <map>

#include "formats/fbx/write_names.hpp"
#include "formats/fbx/write_record.hpp"
#include "formats/output.hpp"

/// What the parts of the FBX writer share. The character is already in the file's space.
namespace sinew::fbx::writing {

using Id = std::int64_t;

inline constexpr double ticks_per_second = 46'186'158'000;

/// The objects of a file and the connections between them.
class Scene {
public:
    struct Object {
        Id id;
        Entry& entry;
    };

    Scene(Entry& objects, Entry& connections) : objects_(objects), connections_(connections) {}

    Object add(std::string_view type, std::string_view name, std::string_view class_name,
               std::string_view subtype = "");
    void connect(Id from, Id to) { connections_.add("C", "OO", from, to); }
    void connect(Id from, Id to, std::string_view property) {
        connections_.add("C", "OP", from, to, property);
    }

    [[nodiscard]] const std::map<std::string, std::int32_t>& counts() const { return counts_; }

private:
    Entry& objects_;
    Entry& connections_;
    Id next_id_ = 1'000'000;
    std::map<std::string, std::int32_t> counts_;
};

/// What animation can be connected to.
struct Targets {
    std::vector<Id> models;  ///< For each node. 0 if its motion shows nowhere.
    std::vector<std::vector<std::vector<Id>>> channels;  ///< For each morph of each mesh.
    std::vector<Id> holders;  ///< For each instance, the model that shows it.
};

/// For each material, and then one for faces that have none if any mesh needs it.
std::vector<Id> write_materials(Scene& scene, const Character& character, Report& report);

/// The materials that a mesh's faces use, in the order in which its model must connect to them.
std::vector<Index> material_slots(const Mesh& mesh);

/// A geometry with its blend shapes, whose channels are added to `channels`.
Id write_geometry(Scene& scene, const Mesh& mesh, std::vector<std::vector<Id>>& channels);

/// Models, geometries, skins and bind poses. `names` are those that the nodes have taken.
Targets write_models(Scene& scene, const Character& character, std::span<const Id> materials,
                     Names names, double metres_per_unit);

void write_takes(Scene& scene, Entry& takes, const Character& character, const Targets& targets);

/// Throws `Error` at a time that FBX cannot count.
std::int64_t to_ticks(double seconds);

}  // namespace sinew::fbx::writing
