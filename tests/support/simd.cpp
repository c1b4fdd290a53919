#include "support/simd.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace sinew::test {

void for_each_simd_target(const std::function<void()>& action) {
    // A failed property leaves by an exception.
    struct Restore {
        ~Restore() { hwy::SetSupportedTargetsForTest(0); }
    } const restore;
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        SCOPED_TRACE(hwy::TargetName(target));
        hwy::SetSupportedTargetsForTest(target);
        action();
    }
}

}  // namespace sinew::test
