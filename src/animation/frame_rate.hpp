#pragma once

#include <vector>

namespace sinew {

/// The frame rate of a file that states none, from the seconds between its keys. Baked keys show
/// theirs; a few keys get a common rate that they fit.
double estimate_rate(std::vector<double> gaps);

}  // namespace sinew
