#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sinew.h"
#include "sinew/model/report.hpp"

namespace sinew::c {

inline std::uint32_t count_of(const auto& items) {
    return static_cast<std::uint32_t>(items.size());
}

/// Owns what the pointers of a struct of `sinew.h` lead to.
class Storage {
public:
    template <class Item>
    const Item* keep(Item item) {
        const auto kept = std::make_shared<const Item>(std::move(item));
        items_.push_back(kept);
        return kept.get();
    }

    const char* text(std::string_view view) { return keep(std::string(view))->c_str(); }

    /// What `convert` makes of each item, end to end.
    auto array(const auto& items, const auto& convert) {
        std::vector<decltype(convert(*items.begin()))> all;
        for (const auto& item : items) all.push_back(convert(item));
        return keep(std::move(all))->data();
    }

    /// The same with a pointer to each, for a struct that may grow.
    auto pointers(const auto& items, const auto& convert) {
        return array(items, [&](const auto& item) { return keep(convert(item)); });
    }

    const sinew_report_entry* const* entries(const Report& report) {
        return pointers(report.entries(), [&](const Report::Entry& entry) {
            return sinew_report_entry{text(entry.id),
                                      text(entry.message),
                                      text(entry.file),
                                      entry.count,
                                      entry.severity == Severity::warning,
                                      entry.is_loss};
        });
    }

private:
    std::vector<std::shared_ptr<const void>> items_;
};

}  // namespace sinew::c
