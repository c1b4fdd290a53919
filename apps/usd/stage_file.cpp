#include "stage_file.hpp"

#include <bit>
#include <fstream>
#include <span>

#include <pxr/usd/ar/asset.h>
#include <pxr/usd/ar/packageUtils.h>
#include <pxr/usd/ar/resolver.h>
#include <pxr/usd/sdf/types.h>

namespace sinew::usd {
namespace {

static_assert(std::endian::native == std::endian::little);

/// None unless the value is one such item or an array of them.
template <class Item>
std::span<const Item> items_in(const pxr::VtValue& value) {
    if (value.IsHolding<Item>()) return {&value.UncheckedGet<Item>(), 1};
    if (!value.IsHolding<pxr::VtArray<Item>>()) return {};
    const auto& array = value.UncheckedGet<pxr::VtArray<Item>>();
    return {array.cdata(), array.size()};
}

}  // namespace

StageFile::Place StageFile::add_bytes(const void* data, std::size_t size) {
    if (arrays_.size() + size + static_cast<std::uint64_t>(text_.tellp()) > most_bytes_)
        throw std::bad_alloc();
    arrays_.append(static_cast<const char*>(data), size);
    return {arrays_.size() - size, size};
}

void StageFile::put_place(const char* key, const Place& place) {
    json_.WriteKey(key);
    json_.WriteObject("start", place.start, "bytes", place.bytes);
}

/// Each of `Items` is made of `Number`s alone.
template <class Stored, class Number, class... Items>
void StageFile::put_numbers(const char* key, const pxr::VtValue& value) {
    for (const auto bytes :
         {std::as_bytes(items_in<Number>(value)),
          std::span<const std::byte>(std::as_bytes(items_in<Items>(value)))...}) {
        if (bytes.empty()) continue;
        const std::span source(reinterpret_cast<const Number*>(bytes.data()),
                               bytes.size() / sizeof(Number));
        const std::vector<Stored> numbers(source.begin(), source.end());
        put_place(key, add_bytes(numbers.data(), numbers.size() * sizeof(Stored)));
    }
}

template <class Text>
void StageFile::put_texts(const pxr::VtValue& value) {
    const std::span<const Text> texts = items_in<Text>(value);
    if (texts.empty()) return;
    json_.WriteKey("texts");
    json_.BeginArray();
    for (const std::string& text : texts) json_.WriteValue(text);
    json_.EndArray();
    add_bytes("", 0);
}

void StageFile::put_value(const pxr::VtValue& value) {
    using namespace pxr;
    json_.BeginObject();
    put_numbers<double, float, GfVec2f, GfVec3f, GfVec4f, GfQuatf>("reals", value);
    put_numbers<double, double, GfVec2d, GfVec3d, GfVec4d, GfQuatd, GfMatrix4d>("reals", value);
    put_numbers<double, GfHalf, GfVec2h, GfVec3h, GfVec4h, GfQuath>("reals", value);
    put_numbers<std::int32_t, int>("integers", value);
    put_numbers<std::uint32_t, unsigned>("integers", value);
    put_numbers<std::int32_t, bool>("integers", value);
    put_texts<TfToken>(value);
    put_texts<std::string>(value);
    json_.EndObject();
}

void StageFile::put_asset(const std::string& path) {
    const auto [known, is_new] = assets_.try_emplace(path);
    if (is_new && pxr::ArIsPackageRelativePath(path)) {
        const pxr::ArResolver& resolver = pxr::ArGetResolver();
        const pxr::ArResolvedPath found = resolver.Resolve(path);
        const auto asset = found ? resolver.OpenAsset(found) : nullptr;
        if (asset) known->second = add_bytes(asset->GetBuffer().get(), asset->GetSize());
    }
    json_.BeginObject();
    json_.WriteKey("texts");
    json_.WriteArray(std::vector{pxr::ArIsPackageRelativePath(path)
                                     ? pxr::ArSplitPackageRelativePathInner(path).second
                                     : path});
    if (known->second.bytes > 0) put_place("content", known->second);
    json_.EndObject();
}

void StageFile::save(const std::string& file) const {
    const std::uint32_t version = 1;
    const std::string text = text_.str();
    const std::uint64_t length = text.size();
    std::ofstream out(file, std::ios::binary);
    out << "SINEWUSD";
    out.write(reinterpret_cast<const char*>(&version), sizeof version);
    out.write(reinterpret_cast<const char*>(&length), sizeof length);
    if (!(out << text << arrays_ << std::flush))
        throw std::runtime_error("the temporary folder is full");
}

}  // namespace sinew::usd
