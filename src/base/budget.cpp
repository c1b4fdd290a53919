#include "base/budget.hpp"

#include <algorithm>
#include <limits>
#include <new>

#include <fmt/format.h>

#include "base/progress.hpp"
#include "sinew/model/error.hpp"

namespace sinew {

void Budget::earn(std::uint64_t bytes_read) {
    const std::uint64_t room = std::numeric_limits<std::uint64_t>::max() - left_;
    if (ratio_ != 0) left_ += std::min(bytes_read, room / ratio_) * ratio_;
}

void Budget::spend(std::uint64_t count, std::uint64_t bytes_each, std::string_view purpose) {
    if (report_ != nullptr) throw_if_cancelled(*report_);
    if (bytes_each != 0 && count > left_ / bytes_each) {
        throw Error(
            ErrorCode::too_large,
            fmt::format("{} would take far more memory than a file of this size can need", purpose),
            "If the file is sound, raise the limit with --max-expansion.");
    }
    // A large file earns more than a 32-bit system can address, where the caller's sizes would
    // wrap.
    if (count * bytes_each > std::numeric_limits<std::ptrdiff_t>::max()) throw std::bad_alloc();
    left_ -= count * bytes_each;
}

}  // namespace sinew
