#pragma once

#include <algorithm>
#include <span>
#include <vector>

namespace sinew::fbx {

/// Keeps many short lists in a few large blocks. A list never moves, even when the pool does.
template <class Item>
class Pool {
public:
    Pool() = default;
    Pool(const Pool&) = delete;
    Pool& operator=(const Pool&) = delete;
    Pool(Pool&&) noexcept = default;
    Pool& operator=(Pool&&) noexcept = default;

    /// A new list of `count` items.
    std::span<Item> add(std::size_t count) {
        if (count > unused_.size()) {
            if (count > block_size / 8) return blocks_.emplace_back(count);
            unused_ = blocks_.emplace_back(block_size);
        }
        const std::span<Item> list = unused_.first(count);
        unused_ = unused_.subspan(count);
        return list;
    }

    /// Moves the items from `first` on out of `stack`, into a new list.
    std::span<Item> take(std::vector<Item>& stack, std::size_t first = 0) {
        const std::span<Item> list = add(stack.size() - first);
        std::ranges::copy(std::span(stack).subspan(first), list.begin());
        stack.resize(first);
        return list;
    }

private:
    static constexpr std::size_t block_size = 512;

    std::vector<std::vector<Item>> blocks_;
    std::span<Item> unused_;
};

}  // namespace sinew::fbx
