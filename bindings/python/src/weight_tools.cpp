#include "classes.hpp"
#include "keywords.hpp"

namespace sinew::python {
namespace {

template <class Options>
struct Scoped : Options, WeightScope {};

struct NoOptions {};

template <class... Keywords>
auto with_scope(Keywords... keywords) {
    return std::tuple(keywords..., Keyword("meshes", &WeightScope::meshes),
                      Keyword("joints", &WeightScope::joints),
                      Keyword("locked", &WeightScope::locked));
}

template <class Tool>
auto run_tool(Editor& self, const Tool& tool) {
    return self.edit([&](Character& character, Report& report) {
        drop_outdated_levels(character, report);
        return tool(character, report);
    });
}

/// A tool whose one setting is an argument, before the keywords of its scope.
template <class Setting, class Tool, class Name>
void define_with_setting(CharacterClass& character, const char* name, Tool tool,
                         const Name& argument, const char* doc) {
    WithKeywords<WeightScope, Editor&, const Setting&>::define(
        character, name,
        [tool](Editor& self, const Setting& setting, const WeightScope& scope) {
            return run_tool(self, [&](Character& own, Report& report) {
                return tool(own, setting, scope, report);
            });
        },
        std::tuple(argument), with_scope(), doc);
}

/// A tool whose options are keywords too.
template <class Options, class Tool, class Keywords>
void define_with_options(CharacterClass& character, const char* name, Tool tool, Keywords keywords,
                         const char* doc) {
    WithKeywords<Scoped<Options>, Editor&>::define(
        character, name,
        [tool](Editor& self, const Scoped<Options>& options) {
            return run_tool(self, [&](Character& own, Report& report) {
                return tool(own, options, options, report);
            });
        },
        std::tuple(), keywords, doc);
}

void remap_by_name(Character& character, const std::map<std::string, std::string>& names,
                   const WeightScope& scope, Report& report) {
    std::vector<JointMapping> mappings;
    for (const auto& [from, to] : names) mappings.push_back({from, to});
    remap_joints(character, mappings, scope, report);
}

FitResult limit_in(Editor& self, unsigned max_influences, Scoped<LimitOptions> options) {
    options.max_influences = max_influences;
    return run_tool(self, [&](Character& own, Report& report) {
        return limit_weights(own, options, options, report);
    });
}

TransferResult transfer_from(Editor& self, Operand operand,
                             const Scoped<TransferOptions>& options) {
    const Editor source = *editor_of(std::move(operand));
    return run_tool(self, [&](Character& own, Report& report) {
        add_source(own, report, source);
        return transfer_weights(own, source.get(), options, options, report);
    });
}

void bind_to(Editor& self, std::optional<Operand> operand, Scoped<SkinBindOptions> options) {
    const Editor skeleton = operand ? *editor_of(std::move(*operand)) : Editor();
    if (operand) options.skeleton = &skeleton.get();
    run_tool(self, [&](Character& own, Report& report) {
        add_source(own, report, skeleton);
        bind_weights(own, options, options, report);
    });
}

}  // namespace

void define_weight_tools(CharacterClass& character) {
    define_with_options<NoOptions>(
        character, "normalize_weights",
        [](Character& own, NoOptions /*none*/, const WeightScope& scope, Report& report) {
            normalize_weights(own, scope, report);
        },
        with_scope(),
        "Drops negative weights, and scales the rest to total one. As in each weight tool, "
        "`meshes`\n"
        "and `joints` name those to work on, and `locked` joints keep their weights.");
    define_with_setting<double>(character, "prune_weights", &prune_weights, "threshold"_a,
                                "Drops weights below this share of their point's total.");
    define_with_setting<unsigned>(
        character, "linearize_weights", &linearize_weights,
        "max_influences"_a = LimitOptions().max_influences,
        "Turns dual-quaternion skins into the linear ones that move most like them.");
    define_with_setting<std::map<std::string, std::string>>(
        character, "remap_joints", &remap_by_name, "mappings"_a,
        "Gives each joint's weights to the node with its new name or, with no such node, renames "
        "it.");
    define_with_options<SmoothOptions>(character, "smooth_weights", &smooth_weights,
                                       with_scope(Keyword("iterations", &SmoothOptions::iterations),
                                                  Keyword("strength", &SmoothOptions::strength)),
                                       "Evens weights out along the surface.");
    define_with_options<MirrorOptions>(character, "mirror_weights", &mirror_weights,
                                       with_scope(Keyword("from_side", &MirrorOptions::from),
                                                  Keyword("axis", &MirrorOptions::axis)),
                                       "Copies one side's weights to the other. `axis` is 0 to 2 "
                                       "for X to Z, and is found if None.");
    WithKeywords<Scoped<LimitOptions>, Editor&, unsigned>::define(
        character, "limit_weights", &limit_in,
        std::tuple("max_influences"_a = LimitOptions().max_influences),
        with_scope(Keyword("method", &LimitOptions::method)),
        "Cuts each point to a number of joints, keeping it near to where it was.");
    WithKeywords<Scoped<TransferOptions>, Editor&, Operand>::define(
        character, "transfer_weights", &transfer_from, std::tuple("source"_a),
        with_scope(Keyword("method", &TransferOptions::method),
                   Keyword("max_distance", &TransferOptions::max_distance),
                   Keyword("max_angle", &TransferOptions::max_angle),
                   Keyword("source_meshes", &TransferOptions::source_meshes),
                   Keyword("max_influences", &TransferOptions::max_influences)),
        "Takes the weights of a character or file whose surface lies in about the same place.");
    WithKeywords<Scoped<SkinBindOptions>, Editor&, std::optional<Operand>>::define(
        character, "bind_weights", &bind_to, std::tuple("skeleton"_a = nb::none()),
        with_scope(Keyword("max_influences", &SkinBindOptions::max_influences)),
        "Computes weights from the shape and the joints. A `skeleton` replaces the character's "
        "own.");
}

}  // namespace sinew::python
