#pragma once

#include <cmath>

#include "casters.hpp"

/// The library's errors, warnings and cancelling, as Python's.
namespace sinew::python {

/// Makes `Error` a `sinew.Error`.
void translate_errors();

/// Throws `Error` with `ErrorCode::usage` unless it holds.
void require(bool holds, const std::string& cause, const std::string& remedy);

inline void require_tolerance(double metres) {
    require(metres >= 0 && std::isfinite(metres), "the tolerance is no length",
            "Give it in metres.");
}

/// Runs `work` without the interpreter's lock, so it must touch no Python object. Ctrl-C cancels it
/// through `report`. Each warning that it adds there is then given as a `ReportWarning`.
void run_unlocked(Report& report, const std::function<void()>& work);

/// The same for work that has a result.
template <class Work>
auto run(Report& report, const Work& work) {
    if constexpr (std::is_void_v<decltype(work())>) {
        run_unlocked(report, work);
    } else {
        std::optional<decltype(work())> result;
        run_unlocked(report, [&] { result = work(); });
        return std::move(*result);
    }
}

/// Text that the library ends with a line break, for `str`.
std::string trimmed(std::string text);

}  // namespace sinew::python
