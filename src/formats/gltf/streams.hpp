#pragma once

#include <map>
#include <string>

#include "formats/gltf/asset.hpp"

namespace sinew::gltf {

/// The data of one accessor.
struct Column {
    nlohmann::json accessor;  ///< With no place in a buffer.
    Bytes bytes;
    std::size_t stride = 0;  ///< The bytes of an element, with any padding.
    /// Of EXT_meshopt_compression. `bytes` are those that it takes in.
    std::string_view filter;

    /// Reads an accessor of the plain writer, and makes a sparse one dense.
    static Column of(const Asset& asset, Index accessor);

    static Column of_indices(std::span<const Index> indices);

    /// With only these elements, in this order.
    [[nodiscard]] Column picked(std::span<const Index> elements) const;

    [[nodiscard]] std::size_t count() const { return bytes.size() / stride; }
    [[nodiscard]] ByteView element(std::size_t at) const {
        return ByteView(bytes).subspan(at * stride, stride);
    }
    /// It must hold floats, and have no filter.
    [[nodiscard]] std::vector<float> floats() const;

    // Each of these replaces the floats with another form.

    /// Floats again, through the exponential filter if that can hold them.
    void set_floats(std::span<const float> numbers);
    /// The same, as multiples of a power of two.
    void round_floats(int exponent);
    /// Normalised integers, which must not need padding.
    void to_fractions(Component component);
    /// Normals or tangents in four bytes.
    void to_octahedral();
    void to_quaternions(int bits);
    /// Sets `min` and `max`, and leaves the floats.
    void set_bounds();
};

/// Joins like data into one compressed buffer view, since each view costs 200 bytes of JSON.
class Streams {
public:
    explicit Streams(Asset& asset) : asset_(asset) {}

    /// The codec compares each byte with the one that is `period` elements before. Returns the
    /// accessor, which equal keys and binds share.
    Index add(Column column, Use use, std::size_t period = 1);
    /// Elements that are zero are left out, if that is smaller.
    Index add_offsets(Column column);

    /// Compresses all that was added into the asset's buffer.
    void finish();

private:
    struct Stream {
        Index view = 0;
        Bytes bytes;
        std::map<std::string, std::size_t, std::less<>> starts;
    };
    struct Key {
        std::string_view mode;
        std::string_view filter;
        std::size_t stride = 0;
        Use use = Use::other;

        bool operator<(const Key& other) const {
            return std::tie(mode, filter, stride, use) <
                   std::tie(other.mode, other.filter, other.stride, other.use);
        }
    };

    /// Returns the `bufferView` and the `byteOffset`.
    nlohmann::json place(const Key& key, const Bytes& bytes);

    Asset& asset_;
    std::map<Key, Stream> streams_;
};

std::size_t compressed_size(const Column& column, Use use);

/// Gives the meshes of `packed`, which is a copy of `plain`, new accessors.
void compress_meshes(const Asset& plain, int uv_exponent, Streams& streams, Asset& packed);

/// Indices of two bytes each, or four.
std::vector<Index> load_indices(ByteView bytes, std::size_t size);

}  // namespace sinew::gltf
