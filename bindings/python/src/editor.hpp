#pragma once

#include "errors.hpp"

namespace sinew::python {

/// What Python knows as a `Character`: one that is always valid. Arrays, poses and running jobs
/// share its data, which is copied before it is changed, so none of them ever sees an edit. Use it
/// only with the interpreter's lock.
class Editor {
public:
    Editor() = default;
    Editor(Character character, Report loading, ReadOptions options)
        : report(std::move(loading)),
          read_options(std::move(options)),
          data_(std::make_shared<Character>(std::move(character))) {}

    [[nodiscard]] const Character& get() const { return *data_; }
    [[nodiscard]] std::shared_ptr<const Character> share() const { return data_; }

    /// Sets the member that `locate` gives of a character, unless that would make it invalid.
    template <class Value>
    void replace(const auto& locate, Value value) {
        if (data_.use_count() > 1) data_ = std::make_shared<Character>(*data_);
        Value& member = locate(*data_);
        std::swap(member, value);
        try {
            if constexpr (!std::is_same_v<Value, std::string>) validate_edit(*data_);
        } catch (...) {
            std::swap(member, value);
            throw;
        }
    }

    /// Appends to one of the character's lists, likewise, and returns the new index.
    template <class Item>
    Index append(std::vector<Item> Character::*list, Item item) {
        std::vector<Item> items = get().*list;
        items.push_back(std::move(item));
        replace([&](Character& character) -> auto& { return character.*list; }, std::move(items));
        return static_cast<Index>((get().*list).size() - 1);
    }

    /// Runs `work(character, report)` unlocked, on copies that are kept only if it succeeds.
    template <class Work>
    auto edit(const Work& work) {
        if constexpr (std::is_void_v<std::invoke_result_t<Work, Character&, Report&>>) {
            edit_copy(work);
        } else {
            std::invoke_result_t<Work, Character&, Report&> result;
            edit_copy([&](Character& character, Report& own) { result = work(character, own); });
            return result;
        }
    }

    /// Runs `work(character, report)` unlocked. What it reports is no part of the character's.
    template <class Work>
    auto examine(const Work& work) const {
        Report own = report;
        return run(own, [&, character = share()] { return work(*character, own); });
    }

    /// Counts the calls of `edit`, which alone can renumber a list.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }
    /// Whether the item at a place of a list is still the one that was there at `revision`.
    [[nodiscard]] bool has_kept(std::string_view list, Index index, std::uint64_t revision) const;

    /// Throws `Error` with `ErrorCode::usage` if it is invalid or past a limit.
    void validate_edit(const Character& character) const;

    Report report;             ///< From loading and editing.
    ReadOptions read_options;  ///< Verification reads a Maya scene's references again.

private:
    void edit_copy(const std::function<void(Character&, Report&)>& work);

    std::shared_ptr<Character> data_ = std::make_shared<Character>();
    std::uint64_t revision_ = 0;
    std::map<std::pair<std::string_view, Index>, std::uint64_t> replaced_at_;
};

using SharedEditor = std::shared_ptr<Editor>;

template <class Item>
struct List;
template <>
struct List<Node> {
    static constexpr const char* name = "node";
    static constexpr auto member = &Character::nodes;
};
template <>
struct List<Mesh> {
    static constexpr const char* name = "mesh";
    static constexpr auto member = &Character::meshes;
};
template <>
struct List<Material> {
    static constexpr const char* name = "material";
    static constexpr auto member = &Character::materials;
};
template <>
struct List<Clip> {
    static constexpr const char* name = "clip";
    static constexpr auto member = &Character::clips;
};

/// What Python knows as a node, mesh, material or clip: a place in a character's list.
template <class Item>
struct Reference {
    Reference(SharedEditor owner, Index place)
        : editor(std::move(owner)), index(place), revision(editor->revision()) {}

    /// Throws `Error` if an edit has since removed or renumbered it.
    const Item& get() const {  // NOLINT(*-nodiscard)
        const std::vector<Item>& items = editor->get().*List<Item>::member;
        if (index < items.size() && editor->has_kept(List<Item>::name, index, revision))
            return items[index];
        throw Error(
            ErrorCode::usage,
            std::string("an edit has removed, renamed or renumbered this ") + List<Item>::name,
            "Take it from the character again.");
    }

    /// `locate` gives a member of an item.
    template <class Value>
    void set(const auto& locate, Value value) const {
        get();
        editor->replace(
            [&](Character& character) -> Value& {
                return std::invoke(locate, (character.*List<Item>::member)[index]);
            },
            std::move(value));
    }

    SharedEditor editor;
    Index index;
    std::uint64_t revision;
};

/// An item itself, its number or its name.
template <class Item>
using Named = std::variant<Reference<Item>, Index, std::string>;

/// Throws `Error` if the character has no such item, or several of that name.
template <class Item>
Reference<Item> find(const SharedEditor& editor, const Named<Item>& named) {
    const std::string kind = List<Item>::name;
    if (const auto* reference = std::get_if<0>(&named)) {
        require(reference->editor.get() == editor.get(), "the " + kind + " is another character's",
                "Give one of this character's, or its name.");
        reference->get();
        return *reference;
    }
    const std::vector<Item>& items = editor->get().*List<Item>::member;
    if (const Index* number = std::get_if<1>(&named)) {
        require(*number < items.size(), "there is no " + kind + " " + std::to_string(*number),
                "There are " + std::to_string(items.size()) + ", from 0.");
        return {editor, *number};
    }
    const std::string& name = std::get<2>(named);
    const auto count = std::ranges::count(items, name, &Item::name);
    require(count == 1,
            (count == 0 ? "there is no " : "there is more than one ") + kind + " \"" + name + "\"",
            "Give another name, or a number. Printing the character lists them.");
    return {editor,
            static_cast<Index>(std::ranges::find(items, name, &Item::name) - items.begin())};
}

}  // namespace sinew::python
