#pragma once

#include <memory>

#include "sinew/pipeline/pictures.hpp"
#include "sinew/pose/pose.hpp"

/// What a viewer needs besides its window. Places in a picture are pixels from its top left.
/// Poses and indices must be the character's own, and nothing throws `Error` unless it says so.
namespace sinew {

/// `share` of the way from one pose of a character to another.
[[nodiscard]] Pose blend_poses(Pose from, const Pose& to, double share);

/// The time of `follower` that is in phase with `seconds` of `leader`, as a blend space of the
/// runtime keeps them. Both times count on through further loops.
[[nodiscard]] double time_in_phase(const Clip& leader, const Clip& follower, double seconds);

/// The system's font files that between them have the letters of `utf8` that are not ASCII, and
/// the letters to take from each.
[[nodiscard]] std::vector<std::pair<std::filesystem::path, std::u32string>> fonts_for(
    std::string_view utf8);

/// Indices into `Character::meshes` and that mesh's points.
struct MeshPoint {
    Index mesh = 0;
    Index point = 0;
};

/// Where a finding is, as far as its names tell.
struct Whereabouts {
    Index clip = no_index;
    double seconds = 0;
    Index node = no_index;
    std::optional<MeshPoint> point;
    Show show = Show::shaded;  ///< What shows that kind of fault best.
};

/// What the character lacks is left unset.
[[nodiscard]] Whereabouts locate(const Character& character, const Finding& finding);

/// A camera that orbits its target.
struct Orbit {
    ViewAngles angles;
    Vec3 target{0.0};     ///< In world space.
    double distance = 1;  ///< In metres.

    /// Moves the target as if the picture, `side` pixels on its longer side, were dragged.
    void pan(Vec2 pixels, int side);
};

/// Draws one valid character again and again. The character must outlive it.
class Preview {
public:
    /// Starts in the stored pose. Throws `Error` if there is too much to draw, or only weights.
    Preview(const Character& character, Report& report);
    ~Preview();

    /// `joint` is a node for a heat map of its weights, or `no_index`.
    void set_look(Show show, Index joint = no_index);
    /// `method` replaces that of every skin.
    void set_pose(const Pose& pose, std::optional<SkinningMethod> method = {});
    /// Leaves a mesh out of the pictures, or puts it back.
    void set_hidden(Index mesh, bool is_hidden);
    /// Rings a point or else a node. With neither, nothing is ringed.
    void mark(std::optional<MeshPoint> point, Index node = no_index);
    /// Where the ring is in the world, in this pose.
    [[nodiscard]] std::optional<Vec3> marked_place() const;

    /// The nearest orbit from these angles that shows all of this pose.
    [[nodiscard]] Orbit framed(ViewAngles angles, int width, int height) const;

    /// sRGB bytes and alpha, top row first, which last until the next call. Sides are 1 to 4096.
    ByteView draw(const Orbit& orbit, int width, int height, bool with_grid);

    /// In the last picture: the point of the face under a place that is nearest to it, and the
    /// joint within a few pixels of it or `no_index`.
    [[nodiscard]] std::optional<MeshPoint> point_at(Vec2 place) const;
    [[nodiscard]] Index joint_at(Vec2 place) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace sinew
