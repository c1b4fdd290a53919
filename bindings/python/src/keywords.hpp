#pragma once

#include <tuple>

#include "casters.hpp"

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

    const char* name;
    std::tuple<Members...> path;
};

template <class Options, class... Positional>
struct WithKeywords {
    template <class Key>
    using Form =
        Given<std::remove_reference_t<decltype(std::declval<Key>().in(std::declval<Options&>()))>>;

    /// Defines `function(positional..., options)`. `names` are those of the positional arguments.
    template <class... Keywords>
    static void define(auto& scope, const char* name, const auto& function, const auto& names,
                       const std::tuple<Keywords...>& keywords, const char* doc) {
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
                   std::tuple_cat(names, arguments));
    }
};

}  // namespace sinew::python
