#include "files.hpp"

#include "sinew/pipeline/edits.hpp"

namespace sinew::viewer {

using namespace std::chrono_literals;

Document::Document(Character loaded, Report reading)
    : character(std::move(loaded)),
      report(std::move(reading)),
      preview(character, report),
      children(character.nodes.size() + 1) {
    for (Index node = 0; node < character.nodes.size(); ++node)
        children[std::min<std::size_t>(character.nodes[node].parent, character.nodes.size())]
            .push_back(node);
    findings = std::async(std::launch::async, [this] {
        try {
            return check(character, {}, report);
        } catch (const std::exception& error) {
            return std::vector{Finding{"check", FindingSeverity::error, error.what()}};
        }
    });
}

void Files::open(std::vector<std::filesystem::path> inputs) {
    watched_ = inputs_ = std::move(inputs);
    wants_loading_ = !inputs_.empty();
}

std::vector<Files::Stamp> Files::stamps() const {
    std::vector<Stamp> all;
    std::error_code missing;
    for (const std::filesystem::path& file : watched_)
        all.emplace_back(std::filesystem::last_write_time(file, missing),
                         std::filesystem::file_size(file, missing));
    return all;
}

std::unique_ptr<Document> Files::poll() {
    if (loading_.valid()) {
        if (loading_.wait_for(0s) != std::future_status::ready) return nullptr;
        try {
            std::unique_ptr<Document> document = loading_.get();
            error_.clear();
            if (!wants_loading_ && watched_ != document->character.origin.files) {
                watched_ = document->character.origin.files;
                loaded_stamps_ = stamps();
            }
            return document;
        } catch (const std::exception& failure) {
            error_ = printable(failure.what());
        }
    }
    // A file that is being saved is left until it has stood still for one look.
    if (const auto now = std::chrono::steady_clock::now(); now - last_shading_ > 250ms) {
        const std::vector<Stamp> current = stamps();
        wants_loading_ = wants_loading_ || (current != loaded_stamps_ && current == seen_stamps_);
        seen_stamps_ = current;
        last_shading_ = now;
    }
    if (wants_loading_) {
        wants_loading_ = false;
        loaded_stamps_ = stamps();
        loading_ = std::async(std::launch::async, [inputs = inputs_, options = options_] {
            Report report;
            Character character = load(inputs, report, options);
            keep_level(character, 0);
            return std::make_unique<Document>(std::move(character), std::move(report));
        });
    }
    return nullptr;
}

}  // namespace sinew::viewer
