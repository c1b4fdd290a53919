#include "ratio.hpp"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <limits>
#include <stdexcept>

#include <fmt/format.h>
#include <hwy/targets.h>

#include "pack/floats.hpp"

namespace sinew::bench {
namespace {

constexpr int runs = 15;

double seconds_of(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

std::filesystem::path corpus_file(const std::string& relative) {
    const char* chosen = std::getenv("SINEW_CORPUS");
    const std::filesystem::path corpus =
        chosen != nullptr ? chosen : SINEW_PROJECT_DIR "/../shared/corpus";
    if (!std::filesystem::exists(corpus / relative))
        throw std::runtime_error(relative + " is not in the corpus; set SINEW_CORPUS");
    return corpus / relative;
}

Times& Times::operator+=(const Times& more) {
    baseline += more.baseline;
    ours += more.ours;
    return *this;
}

Times compare_times(const std::function<void()>& baseline, const std::function<void()>& ours) {
    constexpr double never = std::numeric_limits<double>::infinity();
    Times best{never, never};
    for (int turn = 0; turn < runs; ++turn) {
        best.baseline = std::min(best.baseline, seconds_of(baseline));
        best.ours = std::min(best.ours, seconds_of(ours));
    }
    return best;
}

double compare_on_each_target(const std::function<Times(const std::string&)>& compare) {
    const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
    Times widest;
    for (auto target = targets.rbegin(); target != targets.rend(); ++target) {
        hwy::SetSupportedTargetsForTest(*target);
        widest = compare(hwy::TargetName(*target));
    }
    return widest.ratio();
}

void print_row(std::string_view what, const Times& times) {
    fmt::print("{:<52} baseline {:9.3f} ms   Sinew {:9.3f} ms   {:5.2f}x\n", what,
               times.baseline * 1e3, times.ours * 1e3, times.ratio());
}

double difference(const runtime::Matrix& expected, const runtime::Matrix& actual) {
    const auto size = [](const Mat4& matrix) {
        return glm::length(matrix[0]) + glm::length(matrix[1]) + glm::length(matrix[2]) +
               glm::length(matrix[3]);
    };
    return size(pack::widen(actual) - pack::widen(expected)) / size(pack::widen(expected));
}

void require_agreement(std::string_view what, double difference, double allowed) {
    if (difference <= allowed) return;
    throw std::runtime_error(fmt::format("{}: the answers differ by {:g}, and {:g} is allowed",
                                         what, difference, allowed));
}

}  // namespace sinew::bench

int main() {
    try {
        fmt::print("ratio: {:.2f}\n", sinew::bench::run());
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
