#include "pipeline/byte_budget.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/messages.hpp"
#include "base/progress.hpp"
#include "formats/steps.hpp"
#include "formats/table.hpp"
#include "image/image.hpp"
#include "io/paths.hpp"

namespace sinew {
namespace {

/// Options of `convert` that save bytes.
struct ByteSavings {
    bool compress = false;
    bool webp = false;
    std::optional<std::size_t> texture_size;

    [[nodiscard]] std::string flags() const {
        return (compress ? " --compress" : "") + std::string(webp ? " --texture-format webp" : "") +
               (texture_size ? fmt::format(" --texture-size {}", *texture_size) : "");
    }
};

/// The size of a character in one format: measured as it is, and estimated with savings.
class OutputSize {
public:
    OutputSize(const Character& character, const std::string& name, const Report& report) {
        Report discarded = scratch_report(report);
        for (const OutputFile& file :
             encode_character(character, text_path(name), discarded, {}, Destination::memory).files)
            total_ += file.bytes.size();
        for (const Image& image : character.images) {
            image_bytes_ += image.bytes.size();
            images_.push_back(measure_image(image));
        }
        image_bytes_ = std::min(image_bytes_, total_);
    }

    [[nodiscard]] std::uint64_t total() const { return total_; }
    [[nodiscard]] std::uint64_t image_bytes() const { return image_bytes_; }

    /// It errs on the large side.
    [[nodiscard]] double estimate(const ByteSavings& savings) const {
        constexpr double compressed_share = 0.35;
        constexpr double webp_bytes_per_pixel = 0.4;
        // Detail does not shrink with the pixels that hold it.
        constexpr double growth_per_pixel = 2;
        double sum =
            static_cast<double>(total_ - image_bytes_) * (savings.compress ? compressed_share : 1);
        for (const auto& [bytes, pixels, side] : images_) {
            const double scale =
                std::min(1.0, static_cast<double>(savings.texture_size.value_or(SIZE_MAX)) / side);
            const double own = bytes * std::min(1.0, growth_per_pixel * scale * scale);
            sum += savings.webp && pixels > 0
                       ? std::min(own, pixels * scale * scale * webp_bytes_per_pixel)
                       : own;
        }
        return sum;
    }

private:
    struct ImageSize {
        double bytes = 0;
        double pixels = 0;  ///< 0 if it cannot be decoded, and so cannot be made smaller.
        double side = 1;
    };

    static ImageSize measure_image(const Image& image) {
        const auto bytes = static_cast<double>(image.bytes.size());
        try {
            const Bitmap bitmap = decode_image(image.bytes);
            return {bytes, static_cast<double>(bitmap.width * bitmap.height),
                    static_cast<double>(std::max(bitmap.width, bitmap.height))};
        } catch (const Error&) {
            return {bytes};
        }
    }

    std::uint64_t total_ = 0;
    std::uint64_t image_bytes_ = 0;
    std::vector<ImageSize> images_;
};

/// Keeps textures as large as it can, and begins with what takes most of the bytes.
std::optional<ByteSavings> find_savings(const OutputSize& size, std::uint64_t limit) {
    const bool is_mostly_images = 2 * size.image_bytes() > size.total();
    std::vector<std::optional<std::size_t>> sides{std::nullopt};
    for (std::size_t side = 8192; side >= 64; side /= 2) sides.emplace_back(side);
    for (const std::optional<std::size_t>& side : sides) {
        for (const auto& [of_most, of_rest] :
             {std::pair(false, false), {true, false}, {false, true}, {true, true}}) {
            const ByteSavings savings{is_mostly_images ? of_rest : of_most,
                                      is_mostly_images ? of_most : of_rest, side};
            if (size.estimate(savings) <= static_cast<double>(limit)) return savings;
        }
    }
    return std::nullopt;
}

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
    const OutputSize size(character, output, report);
    if (size.total() <= limit) {
        excess.flags = "-o " + output;
        finding.remedy =
            fmt::format("`sinew convert {}` meets it, with {} bytes.", excess.flags, size.total());
        return finding;
    }
    excess.is_estimate = true;
    finding.remedy = fmt::format("As {} it has {} bytes, of which images take {}. ", output,
                                 size.total(), size.image_bytes());
    if (const std::optional<ByteSavings> savings = find_savings(size, limit)) {
        excess.flags = "-o " + output + savings->flags();
        finding.remedy += fmt::format("`sinew convert {}` should meet it.", excess.flags);
    } else {
        finding.remedy += "No flag is sure to meet it: try --compress, or leave out clips.";
    }
    return finding;
}

}  // namespace sinew
