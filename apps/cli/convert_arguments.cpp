#include "convert_arguments.hpp"

#include <cmath>

namespace sinew::cli {
namespace {

/// `walk=0:30` in frames, or `walk=0s:1.2s`.
ClipRange to_range(const std::string& text) {
    const auto [name, span] = split_pair("--range", text, "walk=0:30, or walk=0s:1.2s");
    const std::size_t mark = std::min(
        span.find(':') != std::string::npos ? span.find(':') : span.find('-'), span.size());
    ClipRange range{name, 0, 0, span.ends_with('s')};
    const auto time_of = [&](std::string number) {
        const bool has_unit = number.ends_with('s');
        if (has_unit) number.pop_back();
        const std::optional<double> value = to_number(number);
        if (value && (has_unit == range.in_seconds || *value == 0)) return *value;
        throw Error(ErrorCode::usage, "--range cannot be " + text,
                    "Give frames such as walk=0:30, or seconds such as walk=0s:1.2s.");
    };
    range.start = time_of(span.substr(0, mark));
    range.end = time_of(span.substr(std::min(mark + 1, span.size())));
    return range;
}

/// `walk:0.4s=step` in seconds, or `walk:12=step` in frames.
EventRequest to_event(const std::string& text) {
    const auto [moment, name] = split_pair("--event", text, "walk:0.4s=step, or walk:12=step");
    const std::size_t colon = moment.rfind(':');
    const bool in_seconds = moment.ends_with('s');
    const std::optional<double> time =
        colon == std::string::npos
            ? std::nullopt
            : to_number(moment.substr(colon + 1, moment.size() - colon - (in_seconds ? 2 : 1)));
    if (time && (in_seconds || *time == std::floor(*time)))
        return {moment.substr(0, colon), name, *time, in_seconds};
    throw Error(ErrorCode::usage, "--event cannot be " + text,
                "Give seconds such as walk:0.4s=step, or a frame such as walk:12=step.");
}

}  // namespace

void ConvertArguments::add_to(Command& command) {
    Edits& edits = plain.edits;
    command.add(
        "Clips",
        {{"--clip", "CLIP",
          "Keep this clip, by name, wildcard or number from 0; repeat for more (default all)",
          &plain.clips},
         {"--range", "NAME=A:B", "Cut a clip from frame A to B, or 0.5s:2s; repeat for more",
          &ranges},
         {"--rename", "CLIP=NAME", "Rename a clip; repeat for more", &renames},
         {"--trim", "", "Drop the frames at either end in which nothing moves", &edits.trim},
         {"--mirror", "CLIP[=NAME]",
          "Swap left and right, in a copy if it is named; repeat for more", &mirrors},
         {"--plant-feet", "CLIP", "Remove a humanoid's foot slide; repeat for more",
          &edits.plant_feet},
         {"--loop", "CLIP", "Close the clip's gap and mark it as a loop; repeat for more",
          &edits.loops},
         {"--foot-events", "CLIP", "Add an event wherever a foot comes down; repeat for more",
          &edits.foot_events},
         {"--event", "CLIP:TIME=NAME", "Add an event at a frame, or at 0.4s; repeat for more",
          &events},
         {"--root-motion", "HOW", "keep (the default), strip, or ground to move it to a new joint",
          &root_motion},
         {"--root", "JOINT", "The root motion joint (default: detect it)", &edits.root},
         {"--root-turn", "", "Root motion takes the turning as well as the travel",
          &edits.root_turn},
         {"--resample", "FPS", "Resample to a keyframe on every frame at this rate", &edits.rate},
         {"--thin", "", "Keyframe reduction: remove keyframes within --tolerance", &thins},
         {"--no-mesh", "", "Write only the skeleton and the clips", &edits.drop_meshes}});
    add_mesh_options(command, edits);
    textures.add_to(command);
    lod.add_to(command);
    command.add(
        "Skeleton and skin",
        {{"--prune-joints", "", "Remove the joints that move nothing", &edits.prune_joints},
         {"--no-controls", "", "Remove a rig's controls and helper joints", &edits.drop_controls},
         {"--keep-joint", "NAME", "Keep this one, such as a socket; repeat, or use a wildcard",
          &edits.kept_joints},
         {"--humanoid", "", "Store the humanoid roles in a .sinew, for retargeting at run time",
          &edits.humanoid},
         {"--max-influences", "N",
          "Limit each point to N influences, fitted to the original motion", &plain.max_influences},
         {"--limit-method", "METHOD", "For that: fit (the default), or largest", &limit_method}});
    command.add("Draws",
                {{"--join-meshes", "", "Join the meshes that share a material, rigid parts too",
                  &plain.join_meshes},
                 {"--max-joints", "N", "Split each mesh whose palette has more than N joints",
                  &plain.max_joints}});
    command.add(
        "Error",
        {{"--tolerance", "LENGTH",
          "The largest error for verification, --thin and --compress (default 1mm), and for "
          "the clips of a plain .sinew (default 0.1mm); a small model's .sinew gets less",
          &tolerance},
         {"--compress", "", "Make a glTF or .sinew as small as --tolerance allows",
          &plain.write.compress},
         {"--strict", "", "Unless the result is verified, write nothing and fail", &plain.strict},
         {"--no-verify", "", "Do not read the output back to measure its error", &skips_check}});
    layout.add_to(command);
}

ConvertOptions ConvertArguments::options(const ReadOptions& read) const {
    ConvertOptions all = plain;
    all.read = read;
    all.write = layout.write_options();
    all.write.compress = plain.write.compress;
    textures.fill(all);
    all.limit_method = to_limit_method("--limit-method", limit_method);
    if (tolerance) all.write.tolerance = all.tolerance = to_metres(*tolerance);
    all.verify = !skips_check;
    lod.apply(all);
    for (const std::string& range : ranges) all.edits.ranges.push_back(to_range(range));
    for (const std::string& rename : renames) {
        const auto [clip, name] = split_pair("--rename", rename, "'Take 001=walk'");
        all.edits.renames.push_back({clip, name});
    }
    for (const std::string& mirror : mirrors) {
        const auto [clip, name] = mirror.find('=') == std::string::npos
                                      ? std::pair(mirror, std::string())
                                      : split_pair("--mirror", mirror, "turn_left=turn_right");
        all.edits.mirrors.push_back({clip, name});
    }
    for (const std::string& event : events) all.edits.events.push_back(to_event(event));
    all.edits.root_motion = choose<RootMotion>(
        "--root-motion", root_motion,
        {{"keep", RootMotion::keep}, {"strip", RootMotion::strip}, {"ground", RootMotion::ground}});
    if ((!all.edits.root.empty() || all.edits.root_turn) &&
        all.edits.root_motion == RootMotion::keep)
        throw Error(
            ErrorCode::usage,
            all.edits.root_turn ? "--root-turn does nothing alone" : "--root does nothing alone",
            "Add --root-motion strip or ground.");
    if (!all.edits.kept_joints.empty() && !all.edits.prune_joints && !all.edits.drop_controls)
        throw Error(ErrorCode::usage, "--keep-joint does nothing alone",
                    "Add --prune-joints or --no-controls.");
    if ((all.join_meshes || all.max_joints) && all.edits.drop_meshes)
        throw Error(ErrorCode::usage, "--no-mesh leaves no meshes to join or split",
                    "Leave out --join-meshes and --max-joints.");
    if (thins) all.edits.thin = all.tolerance;
    return all;
}

}  // namespace sinew::cli
