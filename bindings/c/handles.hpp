#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>

#include "calls.hpp"

/// A handle is a serial number and not an address, so that a stale one is never taken for a live
/// one. Objects share what they need, so handles can be destroyed in any order.
namespace sinew::c {

inline std::atomic<std::uintptr_t> handles_made = 0;

template <class Handle>
struct HandleTable {
    std::shared_mutex mutex;
    std::unordered_map<const Handle*, std::shared_ptr<Handle>> objects;

    /// Never destroyed, since a program's own static objects may hold handles until its end.
    static HandleTable& get() {
        static auto* const table = new HandleTable;
        return *table;
    }
};

template <class Handle>
Handle* make_handle(std::shared_ptr<Handle> object) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    auto* const handle = reinterpret_cast<Handle*>(++handles_made * alignof(std::max_align_t));
    auto& [mutex, objects] = HandleTable<Handle>::get();
    const std::unique_lock lock(mutex);
    objects.emplace(handle, std::move(object));
    return handle;
}

template <class Handle>
std::shared_ptr<Handle> object_of(const Handle* handle) {
    auto& [mutex, objects] = HandleTable<Handle>::get();
    const std::shared_lock lock(mutex);
    const auto found = objects.find(handle);
    require(found != objects.end(), "a handle is null, destroyed or of another kind",
            "Pass one that Sinew gave, before destroying it.");
    return found->second;
}

template <class Handle>
void destroy_handle(const Handle* handle) noexcept {
    guarded([&] {
        auto& [mutex, objects] = HandleTable<Handle>::get();
        std::unique_lock lock(mutex);
        const auto entry = objects.extract(handle);
        // Freeing a large asset should not hold up other threads' frames.
        lock.unlock();
    });
}

}  // namespace sinew::c
