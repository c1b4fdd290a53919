#pragma once

#include "pipeline/add_motion.hpp"
#include "pipeline/recipe.hpp"
#include "sinew/pipeline/jobs.hpp"

namespace sinew {

/// Makes one character of several files.
class Loader {
public:
    /// It uses the options for reading, assembling and retargeting.
    /// `job` starts anew, and keeps what was found even after an error.
    Loader(const ConvertOptions& options, RetargetJob& job, Report& report)
        : options_(options), report_(report), job_(job) {
        job = {options.retarget, {options.retarget.map}, options.clips};
    }

    /// As `load`, from the disk or from memory.
    Character load(std::span<const InputFile> inputs);

private:
    Character build(const InputFile& file);
    /// Gives the character the clips of one entry of a recipe, in place of its own.
    void take_clips(Character& character, const Recipe::Clips& entry);
    void build_clips(Character& character, std::span<const Recipe::Clips> entries);

    /// Counts the files that it reads among the character's.
    Character read_more(Character& character, const InputFile& file);
    [[nodiscard]] ReadOptions options_for(const InputFile& file) const;
    [[nodiscard]] ClipSource as_source(Character more, const InputFile& file) const;

    /// Adds whatever the file is taken to be for: weights, a part or clips.
    void combine(Character& character, const InputFile& file, bool is_part);
    /// The same for each, but a motion with no skeleton goes together with its model.
    void combine_all(Character& character, std::span<const InputFile> files);
    void add_rigged_motion(Character& character, const InputFile& model_file,
                           const InputFile& motion_file);
    void attach(Character& character, const InputFile& file, const std::string& joint);

    const ConvertOptions& options_;
    Report& report_;
    RetargetJob& job_;
    bool has_silent_input_ = false;  ///< One that states no space, and so takes the user's.
};

std::vector<InputFile> on_disk(std::span<const std::filesystem::path> paths);
std::vector<InputFile> in_memory(std::span<const MemoryFile> inputs);

}  // namespace sinew
