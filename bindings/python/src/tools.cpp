#include "classes.hpp"
#include "keywords.hpp"

namespace sinew::python {
namespace {

Diff diff_operands(Operand first, Operand second, DiffOptions options) {
    require_tolerance(options.tolerance);
    const SharedEditor own = editor_of(std::move(first));
    const auto other = editor_of(std::move(second))->share();
    return own->examine([&](const Character& character, const Report& report) {
        options.report = &report;
        return diff(character, *other, options);
    });
}

std::vector<Change> fix_editor(Editor& self, FixOptions options) {
    return self.edit([&](Character& character, Report& report) {
        const bool had_levels = !character.levels.empty();
        options.report = &report;
        std::vector<Change> changes = fix(character, options);
        if (had_levels && character.levels.empty()) warn_of_outdated_levels(report);
        return changes;
    });
}

struct Retargeting : RetargetOptions {
    Retargeting() : RetargetOptions{.when = Retarget::always} {}
};

std::vector<RetargetedClip> retarget_operand(Editor& self, Operand operand,
                                             const Retargeting& options) {
    const Editor source = *editor_of(std::move(operand));
    return self.edit([&](Character& character, Report& report) {
        add_source(character, report, source);
        return retarget(character, source.get(), report, options);
    });
}

void define_edits(nb::module_& module, CharacterClass& character) {
    nb::class_<ClipRange>(module, "ClipRange",
                          "A part of a timeline that becomes a clip. Both ends are in it.")
        .def(nb::init<std::string, double, double, bool>(), "name"_a, "start"_a, "end"_a,
             nb::kw_only(), "in_seconds"_a = false);
    nb::class_<ClipRename>(
        module, "ClipRename",
        "A clip to mirror, and a name for the copy. With none, the clip itself changes.")
        .def(nb::init<std::string, std::string>(), "clip"_a, "name"_a = "");
    WithKeywords<Edits, Editor&>::define(
        character, "apply_edits",
        [](Editor& self, const Edits& edits) {
            self.edit([&](Character& own, Report& report) { apply_edits(own, edits, report); });
        },
        std::tuple(),
        std::tuple(Keyword("ranges", &Edits::ranges), Keyword("trim", &Edits::trim),
                   Keyword("rate", &Edits::rate), Keyword("thin", &Edits::thin),
                   Keyword("root_motion", &Edits::root_motion), Keyword("root", &Edits::root),
                   Keyword("root_turn", &Edits::root_turn), Keyword("mirrors", &Edits::mirrors),
                   Keyword("plant_feet", &Edits::plant_feet), Keyword("loops", &Edits::loops),
                   Keyword("foot_events", &Edits::foot_events),
                   Keyword("prune_joints", &Edits::prune_joints),
                   Keyword("drop_controls", &Edits::drop_controls),
                   Keyword("kept_joints", &Edits::kept_joints), Keyword("meshes", &Edits::meshes),
                   Keyword("dropped_meshes", &Edits::dropped_meshes),
                   Keyword("drop_meshes", &Edits::drop_meshes),
                   Keyword("humanoid", &Edits::humanoid)),
        "Changes clips, joints and meshes, as the options of `sinew convert` do. Names may have "
        "`*`\n"
        "for any letters, and `thin` is in metres.");
}

}  // namespace

void define_tools(nb::module_& module, CharacterClass& character) {
    WithKeywords<DiffOptions, Operand, Operand>::define(
        module, "diff", &diff_operands, std::tuple("first"_a, "second"_a),
        std::tuple(Keyword("tolerance", &DiffOptions::tolerance),
                   Keyword("meshes", &DiffOptions::meshes), Keyword("clips", &DiffOptions::clips),
                   Keyword("quick", &DiffOptions::quick),
                   Keyword("surface", &DiffOptions::surface)),
        "Poses two characters or files on every frame, and compares their surfaces. `tolerance` "
        "is\n"
        "in metres. With `surface`, their points need not correspond.");
    WithKeywords<CheckOptions, const Editor&>::define(
        character, "check",
        [](const Editor& self, const CheckOptions& options) {
            return self.examine([&](const Character& own, const Report& report) {
                return check(own, options, report);
            });
        },
        std::tuple(),
        std::tuple(Keyword("ignore", &CheckOptions::ignore),
                   Keyword("max_influences", &CheckOptions::max_influences)),
        "What is wrong with it: errors first, then warnings, then notes. `ignore` names rules.");
    WithKeywords<FixOptions, Editor&>::define(
        character, "fix", &fix_editor, std::tuple(),
        std::tuple(Keyword("rules", &FixOptions::rules),
                   Keyword("ignore", &FixOptions::check, &CheckOptions::ignore),
                   Keyword("max_influences", &FixOptions::check, &CheckOptions::max_influences)),
        "Makes the safe repairs, and those of `rules`.");
    WithKeywords<Retargeting, Editor&, Operand>::define(
        character, "retarget", &retarget_operand, std::tuple("source"_a),
        std::tuple(Keyword("clips", &RetargetOptions::clips),
                   Keyword("when", &RetargetOptions::when), Keyword("map", &RetargetOptions::map)),
        "Adds the clips of another character or file, and returns the figures of those that it "
        "did\n"
        "not simply copy. `map` is a JSON file of humanoid roles.");
    define_edits(module, character);
}

}  // namespace sinew::python
