#include "arrays.hpp"

#include <cmath>

#include "errors.hpp"

namespace sinew::python {
namespace {

std::string shape_text(const std::vector<std::size_t>& shape) {
    std::string text;
    for (const std::size_t length : shape)
        text += (text.empty() ? "" : ", ") + (length == any_length ? "n" : std::to_string(length));
    return "(" + text + ")";
}

}  // namespace

nb::capsule capsule_of(std::shared_ptr<const void> owner) {
    return {new std::shared_ptr(std::move(owner)),
            [](void* kept) noexcept { delete static_cast<std::shared_ptr<const void>*>(kept); }};
}

Numbers numbers_of(nb::handle given, const std::string& what,
                   const std::vector<std::size_t>& shape) {
    const std::string remedy = "Give numbers in the shape " + shape_text(shape) + ".";
    nb::object array;
    try {
        array = nb::module_::import_("numpy").attr("asarray")(given).attr("astype")(
            "float64", "order"_a = "C", "casting"_a = "same_kind", "copy"_a = false);
    } catch (const nb::python_error& error) {
        if (!error.matches(PyExc_ValueError) && !error.matches(PyExc_TypeError)) throw;
        throw Error(ErrorCode::usage, "no array of real numbers can be made of " + what, remedy);
    }
    const auto found = nb::cast<std::vector<std::size_t>>(array.attr("shape"));
    const auto fits = [](std::size_t length, std::size_t wanted) {
        return wanted == any_length || length == wanted;
    };
    require(std::ranges::equal(found, shape, fits),
            "the shape of " + what + " is " + shape_text(found), remedy);
    return nb::cast<Numbers>(array);
}

Index index_of(double number, const std::string& what) {
    if (number == -1) return no_index;
    if (number >= 0 && number <= no_index && number == std::floor(number))
        return static_cast<Index>(number);
    throw Error(ErrorCode::usage, "a number in " + what + " is no index",
                "Give whole numbers from 0.");
}

}  // namespace sinew::python
