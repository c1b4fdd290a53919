#pragma once

#include <optional>
#include <vector>

#include "sinew/runtime/animation.hpp"

/// Secondary motion, for hair, tails and the like. Radii and offsets are in the model's units, and
/// offsets are in model space in the stored pose, whatever a node's own axes are.
namespace sinew::runtime {

/// Each bone has an equal mass at its tip, and a spring that pulls it to its animated direction.
/// A number below 0 counts as 0.
struct SpringSettings {
    /// Stiffness, as undamped swings a second. It is exact for one bone, and a chain of many swings
    /// about a fifth faster.
    float frequency = 2;
    float damping_ratio = 0.4F;  ///< At 1, a chain returns without overshooting.
    float drag = 0;              ///< Of the air: alone, it slows a tip by `exp(-drag * seconds)`.
    float gravity_scale = 0;     ///< At 0, a chain rests as animated. At 1, it has its full weight.
    float radius = 0;            ///< Of each tip, against colliders.
    float max_angle = 4;         ///< Radians from the animated direction. Colliders overrule it.
};

/// The nodes from `root` down to `end`, or all below it. Where a subtree branches, that node is
/// only carried, and each branch swings. A node in several chains takes the settings of the last.
struct SpringChain {
    std::uint32_t root = no_index;
    SpringSettings settings{};
    std::uint32_t end = no_index;
    /// From a last node to its tip. By default its tip is its only child, or if it has no child,
    /// it continues the bone before it. With (0, 0, 0), the last node only marks the end.
    std::optional<Float3> tip{};
};

/// A sphere at `offset` from a node. Given an `end_node`, which may be the same, it is a capsule.
/// It follows the pose as it is before the springs act.
struct SpringCollider {
    std::uint32_t node = no_index;
    float radius = 0;
    Float3 offset{0, 0, 0};
    std::uint32_t end_node = no_index;
    Float3 end_offset{0, 0, 0};
};

/// In world space.
struct SpringOptions {
    /// By default 9.81 m/s² downward, in a world with the unit and the up axis of `Asset::space`.
    std::optional<Float3> gravity{};
    Float3 wind{0, 0, 0};  ///< The air's velocity, which acts through `drag`.
    float weight = 1;      ///< From 0 to 1: how much of the motion shows in the pose.
};

/// Simulates the chains of one character, alike at any frame rate. It allocates when it is made or
/// copied, and never otherwise. The asset must outlive it.
class Springs {
public:
    Springs(const Asset& asset, std::span<const SpringChain> chains,
            std::span<const SpringCollider> colliders = {});
    Springs(const Springs& other);
    Springs(Springs&& other) noexcept;
    Springs& operator=(const Springs& other);
    Springs& operator=(Springs&& other) noexcept;
    ~Springs();

    /// False if a node is not there, an `end` is not below its root, or an offset is not finite.
    [[nodiscard]] bool valid() const { return valid_; }

    /// Lets time pass, and rotates the chains' nodes in `pose` and `model`. Those must hold this
    /// frame's animation, and not the last result. `world` takes model space to the world.
    /// Only the last quarter of a second of a longer step is simulated, and a step that is negative
    /// or not a number counts as 0. It returns false and changes nothing if the springs are not
    /// valid, a span is too short, or a matrix or a vector is not finite.
    bool advance(float seconds, const Matrix& world, Pose pose, std::span<Matrix> model,
                 const SpringOptions& options = {});

    /// The next `advance` starts again from the animated pose. Call it after a teleport or a cut.
    void reset() { frames_ = 0; }

private:
    struct Bone;
    struct Capsule;
    struct Step;

    bool add_chain(const SpringChain& chain, std::span<Bone> by_node);
    void weigh_bones();
    void read_animation(const Matrix& world, std::span<const Transform> locals,
                        std::span<const Matrix> model);
    void run_steps(float seconds, Step step);
    void simulate(const Step& step);
    void gather_forces(const Step& step);
    bool move_bones(const Step& step);
    [[nodiscard]] Float3 constrained(const Bone& bone, const Float3& free, const Step& step) const;
    void write_pose(const Matrix& world, Pose pose, std::span<Matrix> model, float weight) const;

    const Asset* asset_;
    std::vector<Bone> bones_;  ///< Every node that the chains move, parents first.
    std::vector<Capsule> capsules_;
    Float3 origin_{0, 0, 0};  ///< Of the model in the world, on the last frame.
    float pending_ = 0;       ///< Seconds since the last whole step.
    int frames_ = 0;          ///< Since the start or a reset, up to 2.
    bool valid_ = true;
};

}  // namespace sinew::runtime
