#include "pipeline/loader.hpp"

#include <algorithm>

#include "base/messages.hpp"
#include "base/report_file.hpp"
#include "edit/assemble.hpp"
#include "formats/table.hpp"
#include "pipeline/recipe.hpp"
#include "pipeline/steps.hpp"
#include "sinew/pipeline/saving.hpp"
#include "skeleton/humanoid.hpp"
#include "weights/matching/apply.hpp"
#include "weights/matching/extract.hpp"

namespace sinew {
namespace {

/// What `action` reports or throws is about the file.
template <class Action>
void about_file(const InputFile& file, Report& report, const Action& action) {
    try {
        const ReportFile about(report, file.path);
        action();
    } catch (const Error& error) {
        throw error.in_file(file.path);
    }
}

/// What a reader kept for its own writer does not go along with a part.
void report_record(const Character& part, Report& report) {
    if (const Format* format = format_of(part);
        format != nullptr && format->report_record != nullptr)
        format->report_record(part, report);
}

/// A name or a path, or else a humanoid's role.
Index find_socket(const Character& character, const std::string& name) {
    const auto roles = find_humanoid(character).found_roles();
    const auto role = std::ranges::find(roles, name, [](const auto& one) { return one.first; });
    return role != roles.end() && std::ranges::count(character.nodes, name, &Node::name) == 0
               ? role->second
               : one_node_named(character, name);
}

/// Whether its files are motions with no skeleton, which are read onto the rig of a model.
bool needs_rig(const Format* format) {
    return format != nullptr && format->holds.is_companion && format->read_onto != nullptr;
}

/// For each such motion, the model of its format that is named last before it, or else first after
/// it. Null for the other files.
std::vector<const InputFile*> find_rigs(std::span<const InputFile> files) {
    std::vector<const Format*> formats;
    for (const InputFile& file : files) formats.push_back(format_of(file));
    std::vector<const InputFile*> rigs(files.size());
    for (std::size_t motion = 0; motion < files.size(); ++motion) {
        for (std::size_t at = 0; at < files.size() && needs_rig(formats[motion]); ++at) {
            const bool is_model = formats[at] != nullptr && !needs_rig(formats[at]) &&
                                  formats[at]->name == formats[motion]->name;
            if (is_model && (at < motion || rigs[motion] == nullptr)) rigs[motion] = &files[at];
        }
    }
    return rigs;
}

}  // namespace

std::vector<InputFile> on_disk(std::span<const std::filesystem::path> paths) {
    std::vector<InputFile> files;
    for (const std::filesystem::path& path : paths) files.push_back({path});
    return files;
}

std::vector<InputFile> in_memory(std::span<const MemoryFile> inputs) {
    std::vector<InputFile> files;
    for (const MemoryFile& file : inputs) files.push_back({text_path(file.name), &file.bytes});
    return files;
}

Character load(std::span<const std::filesystem::path> inputs, Report& report,
               const ReadOptions& options) {
    RetargetJob job;
    return Loader({.read = options}, job, report).load(on_disk(inputs));
}

Character load_bytes(std::span<const MemoryFile> inputs, Report& report,
                     const ReadOptions& options) {
    RetargetJob job;
    return Loader({.read = options}, job, report).load(in_memory(inputs));
}

ReadOptions Loader::options_for(const InputFile& file) const {
    return has_silent_input_ && !is_silent_about_space(file) ? uncorrected(options_.read)
                                                             : options_.read;
}

Character Loader::read_more(Character& character, const InputFile& file) {
    if (is_recipe(file.path))
        throw Error(ErrorCode::usage, "a recipe can only be the first input", "Name it first.", {},
                    file.path);
    std::vector<InputFile> none;
    Character more = read_with_companions(file, none, report_, options_for(file),
                                          needs_rig(format_of(file)) ? &character : nullptr);
    std::ranges::copy(more.origin.files, std::back_inserter(character.origin.files));
    return more;
}

ClipSource Loader::as_source(Character more, const InputFile& file) const {
    const bool has_unit = more.origin.traits.has_unit || options_.read.input_scale;
    return {std::move(more), path_text(file.path.stem()), has_unit};
}

void Loader::combine(Character& character, const InputFile& file, bool is_part) {
    Character more = read_more(character, file);
    about_file(file, report_, [&] {
        if (!more.weight_sets.empty()) {
            if (character.weight_sets.empty())
                return apply_weight_sets(character, more.weight_sets, report_);
            std::ranges::move(more.weight_sets, std::back_inserter(character.weight_sets));
            return;
        }
        require_more_than_weights(character);
        const bool is_source = std::ranges::count(job_.options.sources, file.path) > 0;
        const bool has_mesh = !is_part && !is_source && has_new_mesh(character, more);
        if (is_part || (has_mesh && !has_new_clip(character, more))) {
            report_record(more, report_);
            return add_part(character, std::move(more), report_);
        }
        if (has_mesh)
            report_.note("meshes-left-out", "took its clips alone; --part would add its meshes");
        add_motion(character, as_source(std::move(more), file), options_.read.limits, job_,
                   report_);
    });
}

void Loader::add_rigged_motion(Character& character, const InputFile& model_file,
                               const InputFile& motion_file) {
    // The model's meshes are not taken, so what they lose does not count, nor does their physics.
    Report ignored = scratch_report(report_);
    std::vector<InputFile> none;
    Character model = read_with_companions(model_file, none, ignored, options_for(model_file));
    Character rig{.nodes = model.nodes, .origin = model.origin};
    ClipSource motion = as_source(read_more(rig, motion_file), motion_file);
    std::ranges::copy(rig.origin.files, std::back_inserter(character.origin.files));
    about_file(motion_file, report_, [&] {
        add_clips(model, std::move(motion), report_);
        add_motion(character, as_source(std::move(model), motion_file), options_.read.limits, job_,
                   report_);
    });
}

void Loader::combine_all(Character& character, std::span<const InputFile> files) {
    std::vector<const InputFile*> rigs = find_rigs(files);
    // A character with a rig of its own takes further models as parts, unless they are sources.
    for (const InputFile*& rig : rigs) {
        if (rig != nullptr && character.origin.format == format_of(*rig)->name &&
            std::ranges::count(job_.options.sources, rig->path) == 0)
            rig = nullptr;
    }
    for (std::size_t at = 0; at < files.size(); ++at) {
        if (rigs[at] != nullptr) {
            add_rigged_motion(character, *rigs[at], files[at]);
        } else if (std::ranges::count(rigs, &files[at]) == 0) {
            combine(character, files[at], false);
        }
    }
}

void Loader::attach(Character& character, const InputFile& file, const std::string& joint) {
    const Index socket = find_socket(character, joint);
    Character prop = read_more(character, file);
    about_file(file, report_, [&] {
        report_record(prop, report_);
        attach_prop(character, std::move(prop), socket, path_text(file.path.stem()) + "_socket",
                    report_);
    });
}

Character Loader::load(std::span<const InputFile> inputs) {
    if (inputs.empty()) throw Error(ErrorCode::usage, "there is no input", "Name a file to read.");
    if (const InputFile* rig = inputs.size() > 1 ? find_rigs(inputs)[0] : nullptr)
        throw Error(ErrorCode::usage, "a motion comes after its model",
                    "Name " + path_text(rig->path) + " first.", {}, inputs[0].path);
    std::vector<InputFile> others(inputs.begin() + 1, inputs.end());
    // A part or a prop that is in memory is among the inputs.
    const auto take = [&](const std::filesystem::path& path) {
        const auto found = std::ranges::find(others, path, &InputFile::path);
        return found == others.end() ? InputFile{path} : *found;
    };
    std::vector<InputFile> parts;
    std::vector<InputFile> props;
    for (const std::filesystem::path& part : options_.parts) parts.push_back(take(part));
    for (const Attachment& prop : options_.attachments) props.push_back(take(prop.file));
    job_.map = take(job_.map.path);
    std::erase_if(others, [&](const InputFile& file) {
        return file.path == job_.map.path ||
               std::ranges::count(parts, file.path, &InputFile::path) > 0 ||
               std::ranges::count(props, file.path, &InputFile::path) > 0;
    });
    has_silent_input_ = (options_.read.input_up || options_.read.input_scale) &&
                        std::ranges::any_of(inputs, is_silent_about_space);

    Character character =
        is_recipe(inputs[0].path)
            ? build(inputs[0])
            : read_with_companions(inputs[0], others, report_, options_for(inputs[0]));
    for (const InputFile& file : parts) combine(character, file, true);
    combine_all(character, others);
    HumanoidMap(job_.map, options_.read.limits).state_roles(character);
    if (!job_.options.write_map.empty())
        job_.roles = role_names(character, find_humanoid(character));
    for (const std::string& name : job_.options.clips) {
        if (!job_.used_names.contains(name))
            throw Error(ErrorCode::usage, "no source has a clip " + in_quotes(name),
                        "`sinew info` lists a file's clips.");
    }
    for (std::size_t at = 0; at < props.size(); ++at)
        attach(character, props[at], options_.attachments[at].joint);
    if (!job_.map.path.empty() && job_.map.bytes == nullptr)
        character.origin.files.push_back(job_.map.path);
    // What is reported of the character from here on is about its file.
    report_.set_file(path_text(inputs[0].path));
    return character;
}

}  // namespace sinew
