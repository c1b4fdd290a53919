// sinew-usd: composes a stage with OpenUSD, and writes it out flat for Sinew to read.
// src/formats/usd/run_openusd.cpp is the other side.
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <mutex>

#include <pxr/base/tf/diagnosticMgr.h>
#include <pxr/base/work/threadLimits.h>

#ifndef _WIN32
#include <sys/resource.h>
#endif

#include "prims.hpp"
#include "resolver.hpp"

namespace sinew::usd {
namespace {

enum class Status { done, usage = 64, damaged, too_large };

/// Without destructors, which take long for a stage.
[[noreturn]] void finish(Status status, const std::string& message = {}) {
    std::cout << message << std::flush;
    std::_Exit(static_cast<int>(status));
}

/// OpenUSD goes on past most faults, and tells of them here.
class Diagnostics final : public pxr::TfDiagnosticMgr::Delegate {
public:
    void IssueError(const pxr::TfError& error) override {
        if (!error.IsCodingError()) finish(Status::damaged, place + error.GetCommentary());
        add(error.GetCommentary());
    }
    void IssueFatalError(const pxr::TfCallContext& /*context*/, const std::string& text) override {
        finish(Status::damaged, text);
    }
    void IssueStatus(const pxr::TfStatus& /*status*/) override {}
    void IssueWarning(const pxr::TfWarning& warning) override { add(warning.GetCommentary()); }

    [[nodiscard]] const std::set<std::string>& warnings() const { return warnings_; }

    std::string place;  ///< Comes before an error, which may not name its layer.

private:
    void add(const std::string& text) {
        const std::scoped_lock lock(mutex_);
        // Old files lack the schemas that their properties belong to, and are read all the same.
        if (warnings_.size() < 10 && text.find("MaterialBindingAPI") == std::string::npos)
            warnings_.insert(text);
    }

    std::set<std::string> warnings_;
    std::mutex mutex_;
};

void limit_memory([[maybe_unused]] std::uint64_t bytes) {
#ifndef _WIN32
    const rlimit limit{bytes, bytes};
    setrlimit(RLIMIT_DATA, &limit);
#endif
}

/// The file has three texts for each, and a zero byte after each text. The first is the root layer.
std::vector<LayerCopy> read_copies() {
    std::ifstream list("layers", std::ios::binary);
    std::vector<LayerCopy> copies;
    for (LayerCopy copy; std::getline(list, copy.request, '\0') &&
                         std::getline(list, copy.file, '\0') &&
                         std::getline(list, copy.name, '\0');)
        copies.push_back(copy);
    if (copies.empty()) finish(Status::usage, "there is no list of layers");
    return copies;
}

[[noreturn]] void flatten(std::uint64_t most_bytes) {
    // Composing takes several times the memory of its result.
    limit_memory(4 * std::min<std::uint64_t>(most_bytes, 1ULL << 50U) + (1ULL << 30U));
    pxr::WorkSetConcurrencyLimit(1);
    Diagnostics diagnostics;
    pxr::TfDiagnosticMgr::GetInstance().AddDelegate(&diagnostics);
    const std::vector<LayerCopy> copies = read_copies();
    restrict_to(copies);

    // In composing, a damaged layer would only be a warning.
    std::vector<pxr::SdfLayerRefPtr> layers;
    for (const LayerCopy& copy : copies) {
        if (copy.file.empty()) continue;
        if (!layers.empty()) diagnostics.place = "in " + copy.file + ": ";
        layers.push_back(pxr::SdfLayer::FindOrOpen(copy.file));
        if (!layers.back()) finish(Status::damaged, copy.file + " is no layer");
    }
    diagnostics.place.clear();
    const pxr::UsdStageRefPtr stage = pxr::UsdStage::Open(layers.at(0));
    if (!stage) finish(Status::damaged, "it makes no stage");

    StageFile file(most_bytes);
    pxr::JsWriter& json = file.json();
    json.BeginObject();
    if (open_requests().empty()) put_stage(file, stage);
    json.WriteKey("requests");
    json.WriteArray(open_requests());
    json.WriteKey("warnings");
    json.WriteArray(diagnostics.warnings());
    json.EndObject();
    file.save("stage");
    finish(Status::done);
}

}  // namespace
}  // namespace sinew::usd

int main(int count, char** arguments) {
    using namespace sinew::usd;
    if (count != 3) finish(Status::usage, "Sinew runs this program to read USD. Run `sinew`.\n");
    try {
        std::filesystem::current_path(arguments[1]);
        flatten(std::stoull(arguments[2]));
    } catch (const std::bad_alloc&) {
        finish(Status::too_large);
    } catch (const std::exception& error) {
        finish(Status::damaged, error.what());
    }
}
