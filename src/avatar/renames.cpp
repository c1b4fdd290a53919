#include "avatar/renames.hpp"

#include <nlohmann/json.hpp>

#include "avatar/expressions.hpp"

namespace sinew::avatar {
namespace {

/// From the names that a character had to those that it has.
class Renamer {
public:
    Renamer(const Character& character, const Settings& old_settings, const MorphFinder& old_morphs)
        : old_settings_(old_settings), old_morphs_(old_morphs), finder_(character.nodes) {
        for (const Instance& instance : character.instances)
            labels_.push_back(labels_of(character.meshes[instance.mesh].morphs));
    }

    [[nodiscard]] std::string node_name(const std::string& old) const {
        const Index node = old_settings_.node_named(old);
        return node == no_index ? old : finder_.unique_name(node);
    }

    void rename_in(nlohmann::json& part, const Json& old) const {
        for (std::size_t at = 0; part.is_array() && at < part.size(); ++at)
            rename_in(part[at], old.item(at));
        if (!part.is_object()) return;
        for (const std::string& key : old.keys()) {
            if (!old[key].is_text()) {
                if (key != "extras") rename_in(part[key], old[key]);
            } else if (is_node_key(key)) {
                part[key] = node_name(std::string(old[key].text()));
            } else if (key == "morph") {
                for (const MorphBind& bind : old_morphs_.find(old, old_settings_))
                    part[key] = labels_[bind.instance][bind.morph];
            }
        }
    }

private:
    const Settings& old_settings_;
    const MorphFinder& old_morphs_;
    NodeFinder finder_;
    std::vector<std::vector<std::string>> labels_;  ///< Of each instance's morphs.
};

}  // namespace

void rename_with_settings(Character& character, const std::function<void()>& rename) {
    if (!has_settings(character)) {
        rename();
        return;
    }
    const Settings old_settings(character);
    const MorphFinder old_morphs(character);
    rename();
    const Renamer renamer(character, old_settings, old_morphs);
    nlohmann::json settings = old_settings.root().raw();
    renamer.rename_in(settings, old_settings.root());
    store_settings(character, settings);
    for (auto& [role, name] : character.stated_roles) {
        if (!name.empty()) name = renamer.node_name(name);
    }
}

}  // namespace sinew::avatar
