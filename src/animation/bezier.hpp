#pragma once

namespace sinew {

inline double bezier(double start, double first_handle, double second_handle, double end,
                     double t) {
    const double u = 1 - t;
    // Written from `start`, so that a flat segment gives exactly its value.
    return start + 3 * u * t * (u * (first_handle - start) + t * (second_handle - start)) +
           t * t * t * (end - start);
}

/// The Bezier parameter at which time has gone `share` of the way. Time never runs backwards
/// while both reaches are within 0 to 1, so bisection finds it.
inline double bezier_parameter(double share, double out_reach, double in_reach) {
    if (out_reach == 1.0 / 3 && in_reach == 1.0 / 3) return share;
    double low = 0;
    double high = 1;
    for (int step = 0; step < 40; ++step) {
        const double middle = (low + high) / 2;
        (bezier(0, out_reach, 1 - in_reach, 1, middle) < share ? low : high) = middle;
    }
    return (low + high) / 2;
}

}  // namespace sinew
