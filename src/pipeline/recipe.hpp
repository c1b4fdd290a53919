#pragma once

#include "formats/steps.hpp"
#include "sinew/pipeline/jobs.hpp"

// A JSON file that states a whole character. docs/reference/recipe.schema.json describes it.
namespace sinew {

inline constexpr std::string_view recipe_suffix = ".sinew.json";

struct Recipe {
    /// A file that it names. One in memory has its bytes.
    struct File {
        std::filesystem::path path;
        std::optional<Bytes> bytes;

        [[nodiscard]] InputFile input() const { return {path, bytes ? &*bytes : nullptr}; }
    };

    struct Clips {
        std::string place;         ///< In the recipe, for messages.
        std::optional<File> file;  ///< Otherwise they are the character's own.
        std::optional<File> map;
        std::vector<std::string> chosen;  ///< None takes all.
        std::string name;
        std::optional<ClipRange> range;
        Edits edits;  ///< Those that name clips name all of these.
    };

    struct Output {
        std::filesystem::path path;
        std::vector<std::string> clips;
        bool drops_meshes = false;
        bool is_humanoid = false;
        std::optional<unsigned> max_influences;
    };

    std::vector<File> parts;                             ///< At least one.
    std::vector<std::pair<File, std::string>> attached;  ///< Props, and their joints.
    std::vector<std::string> meshes;
    std::vector<std::string> dropped_meshes;
    std::optional<std::vector<Clips>> clips;  ///< With none, the parts keep theirs.
    std::vector<Output> outputs;

    /// Every input and output.
    [[nodiscard]] std::vector<std::filesystem::path> files() const;
};

/// By its name.
bool is_recipe(const std::filesystem::path& path);

/// Finds the files that it names as linked files are found. Throws `Error`.
Recipe read_recipe(const InputFile& file, const ReadOptions& options);

}  // namespace sinew
