#include "keywords.hpp"
#include "meshes.hpp"
#include "moments.hpp"

namespace sinew::python {
namespace {

/// A pose, and the character as it was then. Python may write to the pose's numbers at any time.
struct PoseOf {
    SharedEditor editor;
    std::uint64_t revision;
    std::shared_ptr<const Character> character;
    std::shared_ptr<Pose> pose;

    /// Runs `work(character, pose, report)` unlocked, on a copy that is known to be valid.
    template <class Work>
    auto evaluate(const Work& work) const {
        const Pose copy = *pose;
        Character posed;
        for (std::size_t at = 0; at < copy.locals.size(); ++at)
            posed.nodes.push_back({character->nodes[at].name, no_index, copy.locals[at]});
        editor->validate_edit(posed);
        for (const std::vector<double>& weights : copy.morph_weights)
            require(
                std::ranges::all_of(weights, [](double weight) { return std::isfinite(weight); }),
                "a morph's weight is not finite", "Correct it.");
        Report report;
        return run(report, [&] { return work(*character, copy, report); });
    }

    template <class Item>
    [[nodiscard]] Index number_of(const Named<Item>& named) const {
        const Index index = find(editor, named).index;
        require(index < ((*character).*List<Item>::member).size() &&
                    editor->has_kept(List<Item>::name, index, revision),
                "the character has changed since this pose was taken", "Take it again.");
        return index;
    }

    template <class Value>
    [[nodiscard]] Doubles part(Value Transform::*member) const {
        std::vector<Transform>& locals = pose->locals;
        return view(pose, locals.empty() ? nullptr : &(locals[0].*member), {locals.size()},
                    sizeof(Transform));
    }
};

struct SurfaceView {
    Doubles points;
    std::optional<Floats> normals;
    bool mirrored;
};

PoseOf take_pose(const SharedEditor& self, const OptionalClip& clip, std::optional<double> seconds,
                 Moment moment) {
    moment.clip = clip_text(self, clip);
    moment.seconds = seconds;
    PoseOf taken{self, self->revision(), self->share()};
    taken.pose =
        std::make_shared<Pose>(self->examine([&](const Character& character, Report& report) {
            return pose_at(character, moment, report);
        }));
    return taken;
}

SurfaceView surface_of(const PoseOf& self, const Named<Mesh>& mesh,
                       const std::optional<Named<Node>>& node) {
    Instance instance = first_instance(*self.character, self.number_of(mesh));
    if (node) instance.node = self.number_of(*node);
    Surface surface =
        self.evaluate([&](const Character& character, const Pose& pose, Report& /*report*/) {
            return pose_surface(character, instance, pose, world_matrices(character, pose));
        });
    SurfaceView result{adopt(std::move(surface.points)), {}, surface.mirrored};
    if (!surface.normals.empty()) result.normals = adopt(std::move(surface.normals));
    return result;
}

/// With a mesh, its skinning matrices.
Doubles matrices_of(const PoseOf& self, std::optional<Index> mesh) {
    return adopt(
        self.evaluate([&](const Character& character, const Pose& pose, Report& /*report*/) {
            const std::vector<Mat4> world = world_matrices(character, pose);
            return mesh ? skinning_matrices(character.meshes[*mesh].skin.value_or(Skin()), world)
                        : world;
        }));
}

}  // namespace

void define_poses(nb::module_& module, CharacterClass& character) {
    define_record<SurfaceView>(
        module, "Surface",
        "A mesh after its morphs and skin, in world space. If it is mirrored, faces run clockwise.")
        .def_ro("points", &SurfaceView::points)
        .def_ro("normals", &SurfaceView::normals)
        .def_ro("mirrored", &SurfaceView::mirrored);

    nb::class_<PoseOf>(module, "Pose",
                       "Each node's transform, relative to its parent, for the character as it was "
                       "when the pose was\n"
                       "taken. Writing to the arrays changes the pose.")
        .def_prop_ro(
            "translations", [](const PoseOf& self) { return self.part(&Transform::translation); },
            "Nodes by 3.")
        .def_prop_ro(
            "rotations", [](const PoseOf& self) { return self.part(&Transform::rotation); },
            "Nodes by 4: unit quaternions, (x, y, z, w).")
        .def_prop_ro(
            "scales", [](const PoseOf& self) { return self.part(&Transform::scale); },
            "Nodes by 3.")
        .def(
            "morph_weights",
            [](const PoseOf& self, const Named<Mesh>& mesh) {
                return view(self.pose, self.pose->morph_weights[self.number_of(mesh)]);
            },
            "mesh"_a = 0, "One for each of the mesh's morphs.")
        .def(
            "world_matrices", [](const PoseOf& self) { return matrices_of(self, {}); },
            "Nodes by 4 by 4. The translation is in the last column.")
        .def(
            "skinning_matrices",
            [](const PoseOf& self, const Named<Mesh>& mesh) {
                return matrices_of(self, self.number_of(mesh));
            },
            "mesh"_a = 0, "The mesh's joints by 4 by 4: from its space to the world.")
        .def("surface", &surface_of, "mesh"_a = 0, "node"_a = nb::none(),
             "The posed mesh, on its first instance's node unless one is given.")
        .def(
            "save",
            [](const PoseOf& self, const std::filesystem::path& output) {
                self.evaluate([&](const Character& own, const Pose& pose, Report& report) {
                    write_pose(own, pose, output, report);
                });
            },
            "output"_a, "Writes the posed meshes as `.obj`, or the matrices as `.json`.");

    WithKeywords<Moment, const SharedEditor&, const OptionalClip&, std::optional<double>>::define(
        character, "pose", &take_pose, std::tuple("clip"_a = nb::none(), "seconds"_a = nb::none()),
        std::tuple(Keyword("frame", &Moment::frame), Keyword("source_frame", &Moment::source_frame),
                   Keyword("bind_pose", &Moment::bind_pose)),
        "The exact pose at a time of a clip or, with neither, the stored pose.");
}

}  // namespace sinew::python
