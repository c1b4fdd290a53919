#pragma once

#include <cstddef>
#include <functional>

namespace sinew {

/// Calls `work` with each number below `count`, on all cores.
void for_each_index(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace sinew
