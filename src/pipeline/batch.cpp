#include "sinew/pipeline/batch.hpp"

#include <algorithm>
#include <mutex>
#include <set>

#include <fmt/format.h>

#include "base/messages.hpp"
#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "edit/levels.hpp"
#include "formats/table.hpp"
#include "io/bytes.hpp"
#include "io/file_names.hpp"
#include "io/paths.hpp"
#include "pipeline/make_levels.hpp"
#include "pipeline/recipe.hpp"
#include "pipeline/stamps.hpp"
#include "pipeline/texture_edits.hpp"
#include "report/diff.hpp"

namespace sinew {
namespace fs = std::filesystem;
namespace {

void refuse_pair(BatchItem& first, BatchItem& second, const std::string& shared) {
    for (const auto& [one, other] : {std::pair(&first, &second), {&second, &first}}) {
        one->error =
            Error(ErrorCode::mismatch,
                  fmt::format("it and {} would both give {}", path_text(other->input), shared),
                  "Rename or move one of them.", {}, one->input)
                .what();
    }
}

/// Windows and macOS take names that differ only in case for one. With `has_parts`, an output
/// `hero.mesh` also owns such names as `hero.walk.mesh`, and with `has_level_files`,
/// `hero_LOD1.mesh`.
void refuse_shared_outputs(std::vector<BatchItem>& items, bool has_parts, bool has_level_files) {
    const auto key_of = [](const fs::path& path) { return folded_name(path_text(path)); };
    const auto stem_of = [](fs::path path) { return path.replace_extension(); };
    std::map<std::string, BatchItem*> makers;
    for (BatchItem& item : items) {
        const auto [first, is_new] = makers.try_emplace(key_of(stem_of(item.output)), &item);
        if (!is_new) refuse_pair(item, *first->second, path_text(item.output));
    }
    for (BatchItem& item : items) {
        for (fs::path stem = stem_of(item.output); has_parts && stem.has_extension();) {
            const auto owner = makers.find(key_of(stem.replace_extension()));
            if (owner != makers.end())
                refuse_pair(item, *owner->second, "files called " + path_text(stem) + ".*");
        }
        for (std::size_t level = 1; has_level_files && level <= most_lod_targets; ++level) {
            const auto other =
                makers.find(folded_name(level_name(path_text(stem_of(item.output)), level)));
            if (other != makers.end())
                refuse_pair(item, *other->second, path_text(other->second->output));
        }
    }
}

/// Where the outputs' folder holds the inputs' one, a subfolder of the same name leads back in.
void refuse_outputs_among_inputs(std::vector<BatchItem>& items, const fs::path& from,
                                 const fs::path& to) {
    for (BatchItem& item : items) {
        if (!is_within(item.output, from) || is_within(to, from)) continue;
        item.error =
            Error(ErrorCode::usage,
                  fmt::format("its output {} would be among the inputs", path_text(item.output)),
                  "Give another folder after -o.", {}, item.input)
                .what();
    }
}

/// What recipes are built from, and what they write. Neither is a character of its own.
std::set<fs::path> files_of_recipes(std::span<const fs::path> files, const ReadOptions& options) {
    std::set<fs::path> named;
    for (const fs::path& file : files) {
        try {
            for (const fs::path& path :
                 is_recipe(file) ? read_recipe({file}, options).files() : std::vector<fs::path>())
                named.insert(canonical_path(path).value_or(path));
        } catch (const Error&) {
            // Its conversion gives the error.
            continue;
        }
    }
    return named;
}

void convert_item(BatchItem& item, const BatchOptions& options, const Stamps& stamps,
                  Report& report) {
    if (auto reasons =
            options.force ? std::nullopt : stamps.verdict_if_current(item.input, item.output)) {
        item.outcome = BatchItem::Outcome::up_to_date;
        item.reasons = std::move(*reasons);
        item.verified = item.reasons.empty();
        return;
    }
    // Made here, so that no failing conversion removes a folder that another is about to use.
    make_folders(item.output.parent_path());
    const Conversion conversion =
        convert(std::span(&item.input, 1), item.output, report, options.convert);
    item.verified = conversion.verified;
    item.reasons = conversion.reasons;
    if (conversion.files_written.empty()) {
        throw Error(ErrorCode::mismatch, "not verified: " + conversion.reasons.at(0),
                    "Mend that, allow more with --tolerance, or convert without --strict.", {},
                    item.input);
    }
    if (const auto& verification = conversion.verification;
        verification && verification->diff.max_mm > options.convert.tolerance * 1000) {
        report.warn("past-tolerance",
                    fmt::format("the output is off by {} ({})",
                                millimetres(verification->diff.max_mm), verification->cause));
    }
    stamps.record(item.output, conversion, report);
    item.outcome = BatchItem::Outcome::converted;
    item.warnings =
        std::ranges::count(report.entries(), Severity::warning, &Report::Entry::severity);
}

void run_all(std::vector<BatchItem>& items, const BatchOptions& options, const Stamps& stamps) {
    std::mutex turn;
    std::size_t ended = 0;
    parallel_jobs(items.size(), options.threads, [&](std::size_t at) {
        BatchItem& item = items[at];
        Report report;
        report.cancel_when(options.is_cancelled);
        if (report.is_cancelled()) return;
        try {
            if (item.error.empty()) convert_item(item, options, stamps, report);
        } catch (const Error& error) {
            item.error = error.in_file(item.input).what();
        } catch (const std::exception& error) {
            item.error = path_text(item.input) + ": " + error.what();
        }
        if (!item.error.empty() && item.reasons.empty()) item.reasons = {item.error};
        item.verified = item.verified && item.error.empty();
        const std::scoped_lock lock(turn);
        if (options.on_item) options.on_item(item, report, ++ended, items.size());
    });
}

}  // namespace

std::vector<BatchItem> convert_batch(const fs::path& from, const fs::path& to,
                                     const BatchOptions& options) {
    const fs::path extension =
        text_path(options.extension.starts_with('.') ? options.extension : "." + options.extension);
    const Format& format = format_to_write(fs::path("x").replace_extension(extension));
    space_for(format, options.convert.write.space);
    require_sound_textures(format, options.convert);
    if (options.convert.write.compress) require_compression(format);
    if (is_same_file(from, to) || !options.convert.depfile.empty() ||
        options.convert.write.in_place) {
        throw Error(ErrorCode::usage, "a batch writes to a folder of its own, and no depfile",
                    "Give another folder after -o.");
    }

    std::vector<BatchItem> items;
    std::uint32_t file_names = 0;
    const std::vector<fs::path> files = files_under(from, to);
    const std::set<fs::path> in_recipes = files_of_recipes(files, options.convert.read);
    for (const fs::path& file : files) {
        const fs::path relative = file.lexically_relative(from);
        file_names += crc32(as_bytes(path_text(relative)));
        if (is_recipe(file)) {
            items.push_back(
                {file, (to / relative).replace_extension().replace_extension(extension)});
        } else if (is_character_extension(extension_of(file)) &&
                   !in_recipes.contains(canonical_path(file).value_or(file))) {
            items.push_back({file, (to / relative).replace_extension(extension)});
        } else if (options.on_skipped) {
            options.on_skipped(file);
        }
    }
    refuse_shared_outputs(items, format.holds.has_companions || format.holds.is_companion,
                          options.convert.lod_files);
    refuse_outputs_among_inputs(items, from, to);

    make_folders(to);
    remove_abandoned_files(to);
    run_all(items, options, Stamps(from, to, options.convert, file_names));
    Report report;
    report.cancel_when(options.is_cancelled);
    throw_if_cancelled(report);
    return items;
}

}  // namespace sinew
