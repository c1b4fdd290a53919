#include "heap.hpp"

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <new>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace {

std::atomic<std::size_t> in_use;
std::atomic<std::size_t> peak;

/// Each block starts with its size.
constexpr std::size_t header = alignof(std::max_align_t);

}  // namespace

void* operator new(std::size_t size) {
    auto* block = static_cast<char*>(std::malloc(size + header));
    if (block == nullptr) throw std::bad_alloc();
    std::memcpy(block, &size, sizeof size);
    const std::size_t now = in_use += size;
    if (now > peak) peak = now;
    return block + header;
}

void operator delete(void* memory) noexcept {
    if (memory == nullptr) return;
    char* block = static_cast<char*>(memory) - header;
    std::size_t size = 0;
    std::memcpy(&size, block, sizeof size);
    in_use -= size;
    std::free(block);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
    operator delete(memory);
}

namespace sinew::bench {

HeapPeak::HeapPeak() : start_(in_use) {
    peak = start_;
#ifdef __GLIBC__
    // glibc reuses small blocks but gives large ones back, so only large inputs would pay for
    // fresh pages on every run. Have it keep them all.
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
#endif
}

double HeapPeak::megabytes() const {
    return static_cast<double>(peak - start_) / 1e6;
}

}  // namespace sinew::bench
