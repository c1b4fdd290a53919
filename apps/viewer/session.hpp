#pragma once

#include <map>
#include <set>

#include "files.hpp"

namespace sinew::viewer {

/// A clip in play, or the stored pose.
struct Playhead {
    Index clip = no_index;
    double seconds = 0;
    double loops = 0;  ///< Gone by.
    /// A second clip that is kept in phase with it, and that one's share.
    Index blended = no_index;
    float blend = 0.5F;

    bool operator==(const Playhead&) const = default;
};

/// All that decides the pose.
struct Posing {
    Playhead now;
    Playhead fading;   ///< What a cross-fade is leaving.
    double share = 1;  ///< Of `now`.
    bool in_bind_pose = false;
    std::optional<SkinningMethod> method;
    std::map<Index, Vec3f> turns;                     ///< Degrees about a joint's own axes.
    std::map<std::pair<Index, Index>, float> morphs;  ///< Weights set by hand, by mesh and morph.

    bool operator==(const Posing&) const = default;
};

/// Its number, and the name that `--mesh` takes.
std::string mesh_label(const Character& character, Index mesh);

/// What the user has chosen. The panels change it, and `update` passes it to the preview.
struct Session {
    /// Keeps the view and the clip if it is the same file again.
    void take(std::unique_ptr<Document> loaded);

    void play(Index clip);
    void step(int frames);
    void advance(double seconds);
    void pick_joint(Index node);
    void pick_point(std::optional<MeshPoint> picked);
    void set_hidden(Index mesh, bool is_hidden);
    void go_to(const Finding& finding);
    [[nodiscard]] bool is_moving() const {
        return document && (playing || posing.share < 1) && posing.now.clip != no_index;
    }

    /// Returns whether the picture must be drawn again.
    bool update(int width, int height);

    std::unique_ptr<Document> document;
    Posing posing;
    Pose pose;  ///< As last shown.
    bool playing = false;
    bool loops = true;
    float speed = 1;
    float fade_seconds = 0.25F;
    Show show = Show::shaded;
    bool has_grid = true;
    std::set<std::string> hidden_meshes;  ///< Their labels, which outlast a reload.
    Index joint = no_index;
    std::optional<MeshPoint> point;
    Orbit orbit;
    bool wants_framing = true;
    bool wants_centring = false;  ///< On what is marked.
    bool has_changed = true;      ///< In a way that `update` cannot see.

private:
    /// Of the blended clip, when the first has played that much longer. It counts on through loops.
    [[nodiscard]] double blended_time(const Playhead& playhead, double later = 0) const;
    [[nodiscard]] Pose pose_of(const Playhead& playhead) const;

    std::optional<Posing> shown_posing_;
    std::optional<std::pair<Show, Index>> shown_shading_;
};

}  // namespace sinew::viewer
