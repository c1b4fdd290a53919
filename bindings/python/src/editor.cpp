#include "editor.hpp"

namespace sinew::python {

bool Editor::has_kept(std::string_view list, Index index, std::uint64_t revision) const {
    const auto found = replaced_at_.find({list, index});
    return found == replaced_at_.end() || found->second <= revision;
}

void Editor::validate_edit(const Character& character) const {
    try {
        validate(character);
        validate_limits(character, read_options.limits);
    } catch (const Error& error) {
        // The library's remedies are for a file.
        throw Error(ErrorCode::usage, error.cause(), "Correct the values. Nothing was changed.",
                    error.place());
    }
}

void Editor::edit_copy(const std::function<void(Character&, Report&)>& work) {
    const std::shared_ptr<const Character> before = data_;
    Report own = report;
    const auto after = run(own, [&] {
        const auto copy = std::make_shared<Character>(*before);
        work(*copy, own);
        validate_edit(*copy);
        return copy;
    });
    require(data_ == before, "another thread changed the character during this edit",
            "Give each thread its own `copy()`.");

    ++revision_;
    const auto mark_replaced = [&]<class Item>(const std::vector<Item>& old) {
        const std::vector<Item>& items = (*after).*List<Item>::member;
        for (Index at = 0; at < old.size(); ++at) {
            if (at >= items.size() || items[at].name != old[at].name)
                replaced_at_[{List<Item>::name, at}] = revision_;
        }
    };
    mark_replaced(before->nodes);
    mark_replaced(before->meshes);
    mark_replaced(before->materials);
    mark_replaced(before->clips);
    data_ = after;
    report = std::move(own);
}

}  // namespace sinew::python
