#pragma once

#include <cstddef>

namespace sinew::bench {

/// Measures the most that `new` has handed out since construction. One may exist at a time.
class HeapPeak {
public:
    HeapPeak();
    [[nodiscard]] double megabytes() const;

private:
    std::size_t start_;
};

}  // namespace sinew::bench
