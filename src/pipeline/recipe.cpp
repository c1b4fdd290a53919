#include "pipeline/recipe.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "base/messages.hpp"
#include "formats/input.hpp"
#include "io/bytes.hpp"
#include "io/json.hpp"
#include "io/text.hpp"

namespace sinew {
namespace {

[[noreturn]] void refuse(const Json& place, const std::string& cause, const std::string& advice) {
    throw Error(ErrorCode::damaged, cause, advice, Place::at_item(place.path()));
}

/// A misspelled key would otherwise be passed over.
void require_keys(const Json& object, const std::vector<std::string_view>& known) {
    if (!object.is_object()) refuse(object, "this is not an object", "Put its keys in braces.");
    for (const std::string& key : object.keys()) {
        if (std::ranges::count(known, key) == 0)
            refuse(object, "a recipe has no key " + in_quotes(key) + " here",
                   fmt::format("Use {}.", fmt::join(known, ", ")));
    }
}

std::vector<std::string> texts_of(const Json& list) {
    std::vector<std::string> texts;
    for (const Json& item : list.items()) texts.emplace_back(item.text());
    return texts;
}

Recipe::File find_file(const Json& name, Input& input) {
    const std::optional<std::filesystem::path> found = input.find_linked(name.text());
    if (!found) {
        throw Error(ErrorCode::cannot_read,
                    in_quotes(name.text()) + " is not in the recipe's folder tree",
                    "Mend the name, or give the file's folder with --search-path.",
                    Place::at_item(name.path()));
    }
    if (is_recipe(*found))
        refuse(name, "a recipe cannot name another", "List that one's files here.");
    return {*found, input.is_in_memory() ? std::optional(input.read_linked(*found)) : std::nullopt};
}

/// A number of frames, or text such as `0.4s`. Returns it, and whether it is in seconds.
std::pair<double, bool> read_time(const Json& time) {
    if (!time.is_text()) return {time.number(), false};
    const std::string_view text = time.text();
    const std::optional<double> seconds =
        text.ends_with('s') ? parse_number(text.substr(0, text.size() - 1)) : std::nullopt;
    if (!seconds)
        refuse(time, in_quotes(text) + " is not a time", R"(Give a frame such as 12, or "0.4s".)");
    return {*seconds, true};
}

ClipRange read_range(const Json& ends) {
    ends.require_size(2);
    const auto [start, starts_in_seconds] = read_time(ends.item(0));
    const auto [end, in_seconds] = read_time(ends.item(1));
    if (starts_in_seconds != in_seconds && start != 0)
        refuse(ends, "the range is in both frames and seconds", "Give both ends alike.");
    return {{}, start, end, in_seconds};
}

Recipe::Clips read_clips(const Json& entry, Input& input) {
    require_keys(entry, {"file", "map", "clip", "name", "range", "trim", "mirror", "plant_feet",
                         "loop", "foot_events", "events", "root_motion", "root_turn", "root"});
    Recipe::Clips clips{entry.path()};
    if (entry["file"]) clips.file = find_file(entry["file"], input);
    if (entry["map"]) clips.map = find_file(entry["map"], input);
    if (const Json clip = entry["clip"])
        clips.chosen = {clip.is_text() ? std::string(clip.text()) : std::to_string(clip.whole())};
    clips.name = entry["name"].text("");
    if (entry["range"]) clips.range = read_range(entry["range"]);

    Edits& edits = clips.edits;
    edits.trim = entry["trim"].flag();
    if (entry["mirror"].flag()) edits.mirrors = {{"*"}};
    if (entry["plant_feet"].flag()) edits.plant_feet = {"*"};
    if (entry["loop"].flag()) edits.loops = {"*"};
    if (entry["foot_events"].flag()) edits.foot_events = {"*"};
    for (const Json& event : entry["events"].items()) {
        require_keys(event, {"name", "time"});
        const auto [time, in_seconds] = read_time(event["time"]);
        edits.events.push_back({"*", std::string(event["name"].text()), time, in_seconds});
    }
    edits.root_motion = entry["root_motion"].choice({"keep", "strip", "ground"}, RootMotion::keep);
    edits.root_turn = entry["root_turn"].flag();
    edits.root = entry["root"].text("");
    if (edits.root_motion == RootMotion::keep && (edits.root_turn || !edits.root.empty()))
        refuse(entry, "root and root_turn do nothing alone",
               R"(Add "root_motion": "strip" or "ground".)");
    return clips;
}

Recipe::Output read_output(const Json& entry, const std::filesystem::path& recipe) {
    if (!entry.is_text())
        require_keys(entry, {"file", "clips", "no_mesh", "max_influences", "humanoid"});
    const Json file = entry.is_text() ? entry : entry["file"];
    std::string text(file.text());
    std::ranges::replace(text, '\\', '/');
    const std::filesystem::path name = text_path(text).lexically_normal();
    const std::filesystem::path folder = recipe.parent_path();
    const bool is_hidden = std::ranges::any_of(
        name, [](const auto& step) { return path_text(step).starts_with('.'); });
    if (name.has_root_path() || is_hidden || !is_within(folder / name, folder / "."))
        refuse(file, "an output must be in the recipe's folder tree, and not hidden",
               "Name any other place with -o.");
    Recipe::Output output{folder / name};
    if (entry.is_text()) return output;
    output.clips = texts_of(entry["clips"]);
    output.drops_meshes = entry["no_mesh"].flag();
    output.is_humanoid = entry["humanoid"].flag();
    if (entry["max_influences"])
        output.max_influences = static_cast<unsigned>(
            std::min<std::size_t>(entry["max_influences"].whole(), 1U << 16U));
    return output;
}

Recipe parse_recipe(Input& input) {
    const Json root = parse_written_json(as_text(input.bytes()), input.options().limits);
    require_keys(root, {"$schema", "parts", "attach", "meshes", "drop_meshes", "clips", "outputs"});
    constexpr std::size_t longest_list = 2000;
    for (const char* key : {"parts", "attach", "clips", "outputs"}) {
        if (root[key].size() > longest_list)
            refuse(root[key], "this list has over 2,000 entries", "Split the recipe.");
    }
    Recipe recipe{.meshes = texts_of(root["meshes"]),
                  .dropped_meshes = texts_of(root["drop_meshes"])};
    for (const Json& name : root["parts"].items()) recipe.parts.push_back(find_file(name, input));
    if (recipe.parts.empty())
        refuse(root, "the recipe has no parts",
               R"(Name the character, as in "parts": ["hero.fbx"].)");
    for (const Json& prop : root["attach"].items()) {
        require_keys(prop, {"file", "joint"});
        recipe.attached.emplace_back(find_file(prop["file"], input), prop["joint"].text());
    }
    if (root["clips"]) {
        recipe.clips.emplace();
        for (const Json& entry : root["clips"].items())
            recipe.clips->push_back(read_clips(entry, input));
    }
    for (const Json& entry : root["outputs"].items()) {
        const Recipe::Output output = read_output(entry, input.path());
        if (std::ranges::count(recipe.outputs, output.path, &Recipe::Output::path) > 0)
            refuse(entry, "this output is listed twice", "Give each a name of its own.");
        recipe.outputs.push_back(output);
    }
    return recipe;
}

}  // namespace

std::vector<std::filesystem::path> Recipe::files() const {
    std::vector<std::filesystem::path> paths;
    for (const File& part : parts) paths.push_back(part.path);
    for (const auto& [prop, joint] : attached) paths.push_back(prop.path);
    for (const Clips& entry : clips ? *clips : std::span<const Clips>()) {
        if (entry.file) paths.push_back(entry.file->path);
    }
    for (const Output& output : outputs) paths.push_back(output.path);
    return paths;
}

bool is_recipe(const std::filesystem::path& path) {
    return lower_case(path_text(path.filename())).ends_with(recipe_suffix);
}

Recipe read_recipe(const InputFile& file, const ReadOptions& options) {
    try {
        Report report;
        Input input(file.path,
                    file.bytes != nullptr ? *file.bytes : read_file(file.path, options.limits),
                    options, report, file.bytes != nullptr);
        return parse_recipe(input);
    } catch (const Error& error) {
        throw error.in_file(file.path);
    }
}

}  // namespace sinew
