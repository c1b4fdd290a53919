#pragma once

#include <functional>

namespace sinew::test {

/// Runs `action` with each of the runtime's SIMD targets that this processor has.
void for_each_simd_target(const std::function<void()>& action);

}  // namespace sinew::test
