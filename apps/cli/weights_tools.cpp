#include <memory>

#include "sinew/weights/bind.hpp"
#include "weights_command.hpp"

namespace sinew::cli {

Command normalize_command() {
    return with_weight_job(
        {"weights normalize", "Make each point's weights sum to one",
         "Negative weights are dropped.\n\n"
         "Example:\n  sinew weights normalize hero.ma --lock Head -o normalized.ma"},
        [](const WeightJob& job) {
            normalize_weights(job.character, job.scope, job.report);
            return WeightToolResult();
        });
}

Command prune_command() {
    const auto threshold = std::make_shared<std::optional<double>>();
    return with_weight_job(
        {"weights prune",
         "Drop small weights",
         "Example:\n  sinew weights prune hero.fbx --below 0.02 -o hero.glb",
         {{"--below", "WEIGHT", "Drop weights below this, from 0 to 1 (default 0.01)",
           threshold.get()}}},
        [=](const WeightJob& job) {
            prune_weights(job.character, threshold->value_or(0.01), job.scope, job.report);
            return WeightToolResult();
        });
}

Command smooth_command() {
    struct Arguments {
        SmoothOptions options;
        std::optional<double> strength;
    };
    const auto own = std::make_shared<Arguments>();
    return with_weight_job(
        {"weights smooth",
         "Smooth weights along the surface",
         "It crosses UV seams, and never a gap between surfaces.\n\n"
         "Example:\n  sinew weights smooth hero.ma --joint '*Shoulder' --iterations 5 -o out.ma",
         {{"--iterations", "N", "How many times to smooth (default 3)", &own->options.iterations},
          {"--strength", "FACTOR", "The strength of each iteration, from 0 to 1 (default 0.5)",
           &own->strength}}},
        [=](const WeightJob& job) {
            own->options.strength = own->strength.value_or(own->options.strength);
            smooth_weights(job.character, own->options, job.scope, job.report);
            return WeightToolResult();
        });
}

Command remap_command() {
    const auto file = std::make_shared<std::string>();
    return with_weight_job(
        {"weights remap",
         "Rename or merge joints",
         "Each line of the map is `old = new`. If a joint is already called `new`, it takes over\n"
         "the weights of `old`; otherwise `old` is renamed.\n\n"
         "Example:\n  sinew weights remap hero.fbx --map joints.txt -o hero.glb",
         {{"--map", "FILE", "Lines of text, two columns of CSV, or a JSON object", file.get(),
           true}}},
        [=](const WeightJob& job) {
            remap_joints(job.character, read_joint_mappings(to_path(*file), job.read.limits),
                         job.scope, job.report);
            job.character.origin.files.push_back(to_path(*file));
            return WeightToolResult();
        });
}

Command limit_command() {
    struct Arguments {
        unsigned most = LimitOptions().max_influences;
        std::string method = "fit";
    };
    const auto own = std::make_shared<Arguments>();
    return with_weight_job(
        {"weights limit",
         "Limit each point to N influences, keeping the deformation",
         "It fits joints and weights over the clips and over bends of every joint. List files of\n"
         "clips after the character to fit over those too.\n\n"
         "Example:\n  sinew weights limit hero.fbx --max 4 -o hero.glb",
         {{"--max", "N", "The most influences on a point (default 4)", &own->most},
          {"--method", "METHOD", "fit (the default), or largest to keep the largest weights",
           &own->method}}},
        [=](const WeightJob& job) {
            return limit_weights(job.character,
                                 {own->most, to_limit_method("--method", own->method)}, job.scope,
                                 job.report);
        });
}

Command linearize_command() {
    const auto most = std::make_shared<unsigned>(LimitOptions().max_influences);
    return with_weight_job(
        {"weights linearize",
         "Fit linear blend skinning (LBS) to a dual-quaternion skin",
         "Example:\n  sinew weights linearize hero.fbx --max 4 -o hero.glb",
         {{"--max", "N", "The most influences on a point (default 4)", most.get()}}},
        [=](const WeightJob& job) {
            return linearize_weights(job.character, *most, job.scope, job.report);
        });
}

Command mirror_command() {
    struct Arguments {
        std::optional<std::string> from;
        std::optional<std::string> axis;
    };
    const auto own = std::make_shared<Arguments>();
    return with_weight_job(
        {"weights mirror",
         "Copy one side's weights to the other",
         "It works in the bind pose, and the mesh need not be exactly symmetric.\n\n"
         "Example:\n  sinew weights mirror hero.ma --from left -o mirrored.ma",
         {{"--from", "SIDE",
           "The character's own left or right (default: left, unless its weights are missing)",
           &own->from},
          {"--axis", "AXIS", "x, y or z: the normal of the mirror plane (default: detect it)",
           &own->axis}}},
        [=](const WeightJob& job) {
            MirrorOptions options;
            if (own->from) {
                options.from =
                    choose<MirrorSide>("--from", *own->from,
                                       {{"left", MirrorSide::left}, {"right", MirrorSide::right}});
            }
            if (own->axis)
                options.axis =
                    choose<unsigned>("--axis", *own->axis, {{"x", 0}, {"y", 1}, {"z", 2}});
            return mirror_weights(job.character, options, job.scope, job.report);
        });
}

namespace {

/// What corrects the character's space is not for another file.
Character load_other(const std::vector<std::string>& files, const WeightJob& job) {
    ReadOptions read = job.read;
    read.input_up.reset();
    read.input_scale.reset();
    return load(to_paths(files), job.report, read);
}

}  // namespace

Command bind_command() {
    struct Arguments {
        std::vector<std::string> skeleton;
        std::optional<unsigned> most;
    };
    const auto own = std::make_shared<Arguments>();
    return with_weight_job(
        {"weights bind",
         "Compute weights from the shape and the joints alone",
         "Any old weights are ignored. --joint names the joints that may take weight.\n\n"
         "Examples:\n  sinew weights bind hero.fbx -o bound.glb\n"
         "  sinew weights bind hero_lod1.obj --skeleton hero.fbx -o bound.glb",
         {{"--skeleton", "FILE",
           "Take the skeleton and its clips from this file; repeat to add clips", &own->skeleton},
          {"--max", "N", "The most influences on a point (default 4)", &own->most}}},
        [=](const WeightJob& job) {
            std::optional<Character> skeleton;
            if (!own->skeleton.empty()) skeleton = load_other(own->skeleton, job);
            bind_weights(job.character, {skeleton ? &*skeleton : nullptr, own->most.value_or(4)},
                         job.scope, job.report);
            return std::monostate();
        });
}

Command transfer_command() {
    struct Arguments {
        std::vector<std::string> source;
        TransferOptions options;
        std::string method = "inpaint";
        std::optional<std::string> distance;
        std::optional<double> angle;
    };
    const auto own = std::make_shared<Arguments>();
    return with_weight_job(
        {"weights transfer",
         "Transfer weights from one mesh to another",
         "The target may be an edited model, a level of detail or clothes. One with no skeleton,\n"
         "such as an OBJ, gains the source's skeleton and clips.\n\n"
         "Example:\n  sinew weights transfer skirt.obj --from hero.fbx -o skirt.glb",
         {{"--from", "FILE", "The source; repeat to add clips or weights to it", &own->source,
           true},
          {"--from-mesh", "NAME", "Take weights from this mesh only; repeat for more",
           &own->options.source_meshes},
          {"--method", "METHOD", "inpaint (the default), or nearest to copy at any distance",
           &own->method},
          {"--max-distance", "LENGTH", "Copy only this far (default 5% of the target's size)",
           &own->distance},
          {"--max-angle", "DEGREES", "And only where normals agree this well (default 30)",
           &own->angle},
          {"--max", "N", "The most influences on a point (default: as the source, and at least 4)",
           &own->options.max_influences}}},
        [=](const WeightJob& job) {
            TransferOptions& options = own->options;
            options.method = choose<TransferMethod>(
                "--method", own->method,
                {{"inpaint", TransferMethod::inpaint}, {"nearest", TransferMethod::nearest}});
            if (own->distance) options.max_distance = to_metres(*own->distance);
            options.max_angle = own->angle.value_or(options.max_angle);
            const Character source = load_other(own->source, job);
            return transfer_weights(job.character, source, options, job.scope, job.report);
        });
}

}  // namespace sinew::cli
