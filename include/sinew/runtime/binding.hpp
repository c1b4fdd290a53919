#pragma once

#include <memory>

#include "sinew/runtime/animation.hpp"

/// Playing the clips of one file, a *library*, on the skeleton of another, a *character*. Binding
/// allocates, and playing does not. Both assets must outlive all that is made from them here.
namespace sinew::runtime {

/// A clip that is ready to play on one character. Copies are cheap, and share the library's keys.
/// An empty one plays nothing: its functions return false or zero.
class BoundClip {
public:
    struct Data;

    BoundClip() = default;
    explicit operator bool() const { return data_ != nullptr; }

    /// Both are null if it is empty.
    [[nodiscard]] const Asset* character() const;
    [[nodiscard]] const Clip* clip() const;

    [[nodiscard]] float duration() const;
    [[nodiscard]] bool loops() const;
    [[nodiscard]] std::span<const Event> events() const;

    /// These are as the free functions of the same names, for a pose of the character.
    bool sample(float seconds, Pose pose) const;  // NOLINT(*-nodiscard)
    [[nodiscard]] Motion root_motion(const Root& root, double from_seconds,
                                     double to_seconds) const;
    bool remove_root_motion(const Root& root, float seconds,  // NOLINT(*-nodiscard)
                            Pose pose) const;

private:
    friend class Binding;

    std::shared_ptr<const Data> data_;
};

enum class BindStatus {
    ok,
    different_space,  ///< The files differ in unit, axes or handedness.
    no_common_joint,
    different_hierarchy,
    different_rest_pose,  ///< A bone differs in length, or in the axes of its parent.
    no_humanoid,          ///< Retargeting was asked for, and a file has no humanoid table.
};

/// A clause for a log, with the remedy.
[[nodiscard]] const char* describe(BindStatus status);

enum class Retarget {
    if_needed,  ///< Where the skeletons differ and both files have a humanoid table.
    never,
    always,
};

struct BindOptions {
    Retarget retarget = Retarget::if_needed;
    /// A level of detail. A node of the character with an entry of 0 keeps its stored transform,
    /// and its tracks are not decoded. Nodes past the mask's end count as 1.
    std::span<const float> node_mask{};
};

/// How a library's skeleton maps to a character's. Nodes and morphs are matched by name, whatever
/// their order or namespace, and either file may have some that the other lacks.
class Binding {
public:
    Binding(const Asset& character, const Asset& library, const BindOptions& options = {});
    /// For a character's own clips.
    explicit Binding(const Asset& character) : Binding(character, character) {}

    [[nodiscard]] BindStatus status() const { return status_; }
    /// The library's node at which the skeletons were found to differ, or `no_index`.
    [[nodiscard]] std::uint32_t differing_node() const { return differing_node_; }
    [[nodiscard]] bool retargets() const;

    /// Empty unless the status is `ok` and the library has that clip.
    [[nodiscard]] BoundClip bind(const Clip& clip) const;
    [[nodiscard]] BoundClip bind(std::string_view name) const;

private:
    friend struct BoundClip::Data;
    struct Map;

    std::shared_ptr<const Map> map_;
    BindStatus status_ = BindStatus::ok;
    std::uint32_t differing_node_ = no_index;
};

}  // namespace sinew::runtime
