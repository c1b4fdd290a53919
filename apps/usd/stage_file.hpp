#pragma once

#include <cstdint>
#include <map>
#include <sstream>
#include <string>
#include <string_view>

#include <pxr/base/js/json.h>
#include <pxr/base/vt/value.h>

namespace sinew::usd {

/// The file that Sinew reads: a JSON description, and arrays that it points into.
/// src/formats/usd/stage.hpp says what is in it.
class StageFile {
public:
    /// Throws `std::bad_alloc` when it comes to hold more than `most_bytes`.
    explicit StageFile(std::uint64_t most_bytes) : most_bytes_(most_bytes) {}

    pxr::JsWriter& json() { return json_; }

    /// Writes a value of a type that Sinew has no use for as an empty object.
    void put_value(const pxr::VtValue& value);
    /// Writes the path of an asset and, if that is in a package, its content.
    void put_asset(const std::string& path);

    void save(const std::string& file) const;

private:
    struct Place {
        std::uint64_t start = 0;
        std::uint64_t bytes = 0;
    };

    Place add_bytes(const void* data, std::size_t size);
    void put_place(const char* key, const Place& place);
    template <class Stored, class Number, class... Items>
    void put_numbers(const char* key, const pxr::VtValue& value);
    template <class Text>
    void put_texts(const pxr::VtValue& value);

    std::uint64_t most_bytes_;
    std::ostringstream text_;
    pxr::JsWriter json_{text_};
    std::string arrays_;
    std::map<std::string, Place> assets_;
};

}  // namespace sinew::usd
