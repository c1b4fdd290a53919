#pragma once

#include <glm/matrix.hpp>
#include <nanobind/ndarray.h>

#include "casters.hpp"

/// NumPy arrays over the library's vectors, and back.
namespace sinew::python {

/// An array of `Scalar` as a result, and whatever NumPy can make one of as an argument.
template <class Scalar>
struct Array {
    nb::object object;
};
using Doubles = Array<double>;
using Floats = Array<float>;
using Indices = Array<Index>;

/// An item of a vector as the axes of an array. A matrix is indexed by row and then column.
template <class Item>
struct Layout {
    using Scalar = Item;
    static constexpr std::array<std::size_t, 0> shape{};
    static constexpr std::array<std::int64_t, 0> strides{};
};

template <class Item>
    requires requires { Item::length(); }
struct Layout<Item> {
    using Scalar = typename Item::value_type;
    static constexpr std::array shape{sizeof(Item) / sizeof(Scalar)};
    static constexpr std::array<std::int64_t, 1> strides{1};
};

template <>
struct Layout<Mat4> {
    using Scalar = double;
    static constexpr std::array<std::size_t, 2> shape{4, 4};
    static constexpr std::array<std::int64_t, 2> strides{1, 4};
};

static_assert(offsetof(Quat, x) == 0 && offsetof(Quat, w) == 3 * sizeof(double));

/// Keeps `owner` alive for an array.
nb::capsule capsule_of(std::shared_ptr<const void> owner);

/// Items that are `bytes_apart`, in the given axes, with no copy. It is read-only if they are
/// const.
template <class Item>
auto view(std::shared_ptr<const void> owner, Item* first, std::vector<std::size_t> shape,
          std::size_t bytes_apart = sizeof(Item)) {
    using Own = Layout<std::remove_const_t<Item>>;
    using Scalar = typename Own::Scalar;
    std::vector<std::int64_t> strides(shape.size(),
                                      static_cast<std::int64_t>(bytes_apart / sizeof(Scalar)));
    for (std::size_t axis = shape.size(); axis-- > 1;)
        strides[axis - 1] = strides[axis] * static_cast<std::int64_t>(shape[axis]);
    shape.insert(shape.end(), Own::shape.begin(), Own::shape.end());
    strides.insert(strides.end(), Own::strides.begin(), Own::strides.end());
    using Element = std::conditional_t<std::is_const_v<Item>, const Scalar, Scalar>;
    nb::ndarray<nb::numpy, Element> array(first, shape.size(), shape.data(),
                                          capsule_of(std::move(owner)), strides.data());
    return Array<Scalar>{array.cast(nb::rv_policy::reference)};
}

template <class Items>
auto view(std::shared_ptr<const void> owner, Items& items) {
    return view(std::move(owner), items.data(), {items.size()});
}

/// A writable array that takes over `items`. With `table`, it has those rows and columns.
template <class Item>
auto adopt(std::vector<Item> items, std::optional<std::pair<std::size_t, std::size_t>> table = {}) {
    const auto owner = std::make_shared<std::vector<Item>>(std::move(items));
    return table ? view(owner, owner->data(), {table->first, table->second}) : view(owner, *owner);
}

using Numbers = nb::ndarray<nb::numpy, const double, nb::c_contig>;

inline constexpr std::size_t any_length = -1;

/// Throws `Error`, naming `what`, unless `given` holds real numbers in that shape.
Numbers numbers_of(nb::handle given, const std::string& what,
                   const std::vector<std::size_t>& shape);

/// Throws `Error` unless it is whole and fits. -1 stands for `no_index`.
Index index_of(double number, const std::string& what);

template <class Item>
std::vector<Item> items_of(nb::handle given, const std::string& what,
                           std::vector<std::size_t> shape = {any_length}) {
    using Own = Layout<Item>;
    using Scalar = typename Own::Scalar;
    shape.insert(shape.end(), Own::shape.begin(), Own::shape.end());
    const Numbers numbers = numbers_of(given, what, shape);
    std::vector<Item> items(numbers.size() * sizeof(Scalar) / sizeof(Item));
    auto* const scalars = reinterpret_cast<Scalar*>(items.data());
    for (std::size_t at = 0; at < numbers.size(); ++at) {
        if constexpr (std::is_integral_v<Scalar>) {
            scalars[at] = index_of(numbers.data()[at], what);
        } else {
            scalars[at] = static_cast<Scalar>(numbers.data()[at]);
        }
    }
    if constexpr (std::is_same_v<Item, Mat4>) {
        for (Mat4& matrix : items) matrix = glm::transpose(matrix);
    }
    return items;
}

template <class Item>
Item item_of(nb::handle given, const std::string& what) {
    return items_of<Item>(given, what, {})[0];
}

}  // namespace sinew::python

namespace nanobind::detail {

template <class Scalar>
struct type_caster<sinew::python::Array<Scalar>> {
    static constexpr auto element = const_name<std::is_integral_v<Scalar>>(
        const_name("integer"), const_name("float") + const_name<8 * sizeof(Scalar)>());
    // Of "@a@b@", nanobind shows `a` for an argument and `b` for a result.
    NB_TYPE_CASTER(sinew::python::Array<Scalar>,
                   const_name("@numpy.typing.ArrayLike@numpy.typing.NDArray[numpy.") + element +
                       const_name("]@"))

    bool from_python(handle source, std::uint8_t /*flags*/, cleanup_list* /*list*/) noexcept {
        value.object = borrow(source);
        return true;
    }

    static handle from_cpp(const Value& array, rv_policy /*policy*/,
                           cleanup_list* /*list*/) noexcept {
        return array.object.inc_ref();
    }
};

}  // namespace nanobind::detail
