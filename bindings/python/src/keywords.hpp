#pragma once

#include <tuple>

#include "editor.hpp"

/// The fields of the library's option structs as keyword arguments, with the structs' own defaults.
namespace sinew::python {

/// The type in which Python gives a field.
template <class Field>
struct Given {
    using Type = Field;
    static Type of(const Field& field) { return field; }
    static Field field(Type given) { return given; }
};

/// A list may be given as its one item.
template <class Item>
struct Given<std::vector<Item>> {
    using Type = std::variant<Item, std::vector<Item>>;
    static Type of(const std::vector<Item>& field) { return field; }
    static std::vector<Item> field(Type given) {
        return given.index() == 0 ? std::vector{std::get<0>(given)} : std::get<1>(given);
    }
};

/// What the library leaves empty is `None`.
template <class Field>
    requires std::same_as<Field, std::filesystem::path> ||
             std::same_as<Field, decltype(ReadOptions::resolver)>
struct Given<Field> {
    using Type = std::optional<Field>;
    static Type of(const Field& /*field*/) { return {}; }
    static Field field(const Type& given) { return given.value_or(Field()); }
};

/// A name, and the members that lead from an option struct to a field.
template <class... Members>
struct Keyword {
    Keyword(const char* own_name, Members... members) : name(own_name), path(members...) {}

    template <class Options>
    auto& in(Options& options) const {
        return std::apply([&](auto... members) -> auto& { return (options.*....*members); }, path);
    }

    template <class Field>
    using Form = Given<Field>;

    const char* name;
    std::tuple<Members...> path;
};

/// Names of items, each of which may be given as the item itself. If the library takes an empty
/// list for all of them, that is `None` here, lest a search that found nothing select everything.
template <class Item, bool EmptyIsAll>
struct GivenNames {
    using One = std::variant<std::string, Reference<Item>>;
    using Type = std::optional<std::variant<std::string, Reference<Item>, std::vector<One>>>;

    static Type of(const std::vector<std::string>& /*field*/) { return {}; }
    static std::vector<std::string> field(const Type& given) {
        std::vector<std::string> names;
        if (given) std::visit([&](const auto& some) { add(names, some); }, *given);
        require(!(EmptyIsAll && given && names.empty()),
                std::string("the list names no ") + List<Item>::name,
                "For all of them, give None.");
        return names;
    }

private:
    static void add(std::vector<std::string>& names, const std::string& name) {
        names.push_back(name);
    }
    static void add(std::vector<std::string>& names, const Reference<Item>& item) {
        require(!item.get().name.empty(),
                std::string("a ") + List<Item>::name + " with no name cannot be selected",
                "Set its `name`.");
        names.push_back(item.get().name);
    }
    static void add(std::vector<std::string>& names, const std::vector<One>& all) {
        for (const One& one : all) std::visit([&](const auto& some) { add(names, some); }, one);
    }
};

template <class Item, bool EmptyIsAll, class Member>
struct NamesKeyword : Keyword<Member> {
    template <class Field>
    using Form = GivenNames<Item, EmptyIsAll>;
};

template <class Item, class Member>
auto names(const char* name, Member member) {
    return NamesKeyword<Item, false, Member>{{name, member}};
}

template <class Item, class Member>
auto selection(const char* name, Member member) {
    return NamesKeyword<Item, true, Member>{{name, member}};
}

template <class Options, class... Positional>
struct WithKeywords {
    template <class Key>
    using Form = typename Key::template Form<
        std::remove_reference_t<decltype(std::declval<Key>().in(std::declval<Options&>()))>>;

    /// Defines `function(positional..., options)`.
    template <class... Keywords>
    static void define(auto& scope, const char* name, const auto& function,
                       const auto& positional_names, const std::tuple<Keywords...>& keywords,
                       const char* doc) {
        const auto call = [function, keywords](Positional... positional,
                                               typename Form<Keywords>::Type... given) {
            Options options;
            std::apply(
                [&](const Keywords&... keyword) {
                    ((keyword.in(options) = Form<Keywords>::field(std::move(given))), ...);
                },
                keywords);
            return function(std::forward<Positional>(positional)..., std::move(options));
        };
        Options defaults;
        const auto arguments = std::apply(
            [&](const Keywords&... keyword) {
                return std::tuple(nb::kw_only(), nb::arg(keyword.name) =
                                                     Form<Keywords>::of(keyword.in(defaults))...);
            },
            keywords);
        std::apply([&](const auto&... argument) { scope.def(name, call, argument..., doc); },
                   std::tuple_cat(positional_names, arguments));
    }
};

}  // namespace sinew::python
