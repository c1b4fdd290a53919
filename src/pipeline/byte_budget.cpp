#include "pipeline/byte_budget.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "base/messages.hpp"
#include "base/progress.hpp"
#include "formats/steps.hpp"
#include "formats/table.hpp"
#include "io/paths.hpp"
#include "pipeline/texture_edits.hpp"

namespace sinew {
namespace {

/// Options of `convert` that save bytes.
struct ByteSavings {
    bool compress = false;
    bool webp = false;
    std::optional<unsigned> texture_size;

    [[nodiscard]] std::string flags() const {
        return (compress ? " --compress" : "") + std::string(webp ? " --texture-format webp" : "") +
               (texture_size ? fmt::format(" --texture-size {}", *texture_size) : "");
    }
};

/// Encodes a character in one format, as `convert` would with some savings.
class SizeTrials {
public:
    SizeTrials(const Character& character, const std::string& name, const Report& report)
        : character_(character), path_(text_path(name)), report_(report) {}

    /// The least that meets the limit, and the bytes that it gives. Textures stay as large as they
    /// can. If nothing does, it is the most that was tried.
    std::pair<ByteSavings, std::uint64_t> find_savings(std::uint64_t limit) {
        std::vector<ByteSavings> trials{{}, {.compress = true}};
        if (image_bytes(character_) > 0) {
            trials.push_back({true, true});
            for (unsigned side = 4096; side >= 64; side /= 2) trials.push_back({true, true, side});
        }
        std::uint64_t bytes = 0;
        std::uint64_t beside_images = 0;
        for (ByteSavings& savings : trials) {
            const Character edited = with_textures(savings);
            // Compressing the rest again takes long, and changes little.
            bytes = beside_images + image_bytes(edited);
            if (&savings > &trials[1] && bytes > limit) continue;
            bytes = encoded_bytes(edited, savings.compress);
            if (bytes <= limit) return {savings, bytes};
            beside_images = bytes - std::min(bytes, image_bytes(edited));
        }
        return {trials.back(), bytes};
    }

private:
    static std::uint64_t image_bytes(const Character& character) {
        std::uint64_t bytes = 0;
        for (const Image& image : character.images) bytes += image.bytes.size();
        return bytes;
    }

    /// A build with no WebP goes without it.
    [[nodiscard]] Character with_textures(ByteSavings& savings) const {
        Character edited = character_;
        ConvertOptions options;
        options.textures.max_size = savings.texture_size;
        if (savings.webp) options.textures.format = TextureFormat::webp;
        Report discarded = scratch_report(report_);
        try {
            encode_textures(edited, format_to_write(path_), options, discarded);
        } catch (const Error& error) {
            if (error.code() != ErrorCode::unsupported || !std::exchange(savings.webp, false))
                throw;
            return with_textures(savings);
        }
        return edited;
    }

    [[nodiscard]] std::uint64_t encoded_bytes(const Character& character, bool compress) const {
        Report discarded = scratch_report(report_);
        std::uint64_t bytes = 0;
        for (const OutputFile& file : encode_character(character, path_, discarded,
                                                       {.compress = compress}, Destination::memory)
                                          .files)
            bytes += file.bytes.size();
        return bytes;
    }

    const Character& character_;
    std::filesystem::path path_;
    const Report& report_;
};

std::uint64_t bytes_on_disk(const Origin& origin) {
    if (origin.files.empty()) {
        throw Error(ErrorCode::usage, "the character was not read from files, so it has no bytes",
                    "Leave the bytes out of the budget.");
    }
    std::set<std::filesystem::path> files;
    for (const std::filesystem::path& file : origin.files) files.insert(absolute_path(file));
    std::uint64_t bytes = 0;
    for (const std::filesystem::path& file : files)
        bytes += read_file(file, {.file_bytes = UINT64_MAX}).size();
    return bytes;
}

}  // namespace

std::optional<Finding> check_byte_budget(const Character& character, std::uint64_t limit,
                                         const Report& report) {
    const std::uint64_t bytes = bytes_on_disk(character.origin);
    if (bytes <= limit) return std::nullopt;
    Finding finding{
        "budget-bytes", FindingSeverity::error,
        fmt::format("{} on the disk, and the limit is {}", counted(bytes, "byte"), limit)};
    BudgetExcess& excess = finding.budget.emplace(BudgetExcess{bytes, limit});

    const Format* format = format_of(character);
    const std::string output =
        format != nullptr && format->holds.is_packed ? "small.sinew" : "small.glb";
    const auto [savings, least] = SizeTrials(character, output, report).find_savings(limit);
    const std::string flags = "-o " + output + savings.flags();
    if (least <= limit) {
        excess.flags = flags;
        finding.remedy = fmt::format("`sinew convert {}` meets it, with {} bytes.", flags, least);
    } else {
        finding.remedy = fmt::format(
            "No flag is sure to meet it: `sinew convert {}` leaves about {} bytes. Raise "
            "--tolerance, or leave out clips.",
            flags, least);
    }
    return finding;
}

}  // namespace sinew
