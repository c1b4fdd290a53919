#include <cstring>

#include "runtime/checksum.hpp"
#include "runtime/mesh_codec.hpp"
#include "runtime/sections.hpp"
#include "sinew/runtime/compressed.hpp"
#include "sinew/runtime/math.hpp"

// This file specifies the order of the stream, which src/pack/compress.cpp writes.
namespace sinew::runtime {
namespace {

const CompressedFile* compressed_part(std::span<const std::uint8_t> bytes) {
    if (open(bytes).status != Status::compressed) return nullptr;
    return find_section<CompressedFile>(*reinterpret_cast<const Asset*>(bytes.data())).data();
}

/// Writes one record, whose numbers are multiples of `step`.
void put_record(Attribute attribute, const std::int32_t* numbers, float step, std::uint8_t* to) {
    if (attribute == Attribute::morph_vertex) {
        std::memcpy(to, numbers, sizeof *numbers);
        return;
    }
    std::uint32_t count = attribute_columns[static_cast<std::size_t>(attribute)];
    for (; count > 4; --count, ++numbers, to += sizeof(std::uint16_t)) {
        const auto joint = static_cast<std::uint16_t>(*numbers);
        std::memcpy(to, &joint, sizeof joint);
    }
    float values[4] = {};
    for (std::uint32_t at = 0; at < count; ++at)
        values[at] = static_cast<float>(numbers[at]) * step;
    if (attribute == Attribute::normal || attribute == Attribute::tangent) {
        const Float3 unit = unit_or({values[0], values[1], values[2]}, {0, 1, 0});
        std::ranges::copy(std::array{unit.x, unit.y, unit.z, values[3] < 0 ? -1.0F : 1.0F}, values);
    }
    std::memcpy(to, values, count * sizeof(float));
}

class Decompressor {
public:
    Decompressor(const CompressedFile& file, std::span<std::uint8_t> plain)
        : decoder_(file.coded.span()),
          stored_(file.stored.span()),
          plain_(plain),
          unclaimed_(plain.size()) {}

    bool run() {
        std::ranges::fill(plain_, 0);
        while (is_going()) {
            const auto kind = static_cast<Chunk>(number(0));
            if (kind == Chunk::end) return is_going();
            if (kind == Chunk::connectivity) read_connectivity();
            if (kind == Chunk::attribute) read_attribute();
            if (kind == Chunk::coded_bytes || kind == Chunk::stored_bytes) read_bytes(kind);
            if (kind > Chunk::attribute) return false;
        }
        return false;
    }

private:
    using Chunk = CompressedFile::Chunk;

    [[nodiscard]] bool is_going() const { return is_sound_ && !decoder_.is_exhausted(); }
    std::uint32_t number(std::size_t model) { return numbers_[model].code(decoder_, 0); }

    /// Reads a place and a count. Together the chunks may not exceed the file, which bounds the
    /// time.
    std::span<std::uint8_t> claim(std::uint64_t item_size) {
        const std::uint32_t place = last_end_ + number(1);
        const std::uint64_t size = number(2) * item_size;
        is_sound_ = is_sound_ && size <= unclaimed_ && place + size <= plain_.size();
        if (!is_sound_) return {};
        unclaimed_ -= size;
        last_end_ = static_cast<std::uint32_t>(place + size);
        return plain_.subspan(place, size);
    }

    void read_bytes(Chunk kind) {
        const std::span<std::uint8_t> to = claim(1);
        if (kind == Chunk::coded_bytes) return bytes_.code(decoder_, to, last_end_ - to.size());
        is_sound_ = is_sound_ && to.size() <= stored_.size();
        if (!is_sound_) return;
        std::ranges::copy(stored_.first(to.size()), to.begin());
        stored_ = stored_.subspan(to.size());
    }

    void read_connectivity() {
        const std::span<std::uint8_t> rooms[] = {claim(4), claim(4)};
        std::vector<std::uint32_t> indices(rooms[0].size() / 4);
        std::vector<std::uint32_t> points(rooms[1].size() / 4);
        meshes_.code_connectivity(indices, points);
        if (!indices.empty()) std::memcpy(rooms[0].data(), indices.data(), rooms[0].size());
        if (!points.empty()) std::memcpy(rooms[1].data(), points.data(), rooms[1].size());
    }

    void read_attribute() {
        const std::uint32_t kind = number(3);
        const auto step = std::bit_cast<float>(number(4));
        is_sound_ = kind < attribute_columns.size() && std::isnormal(step);
        if (!is_sound_) return;
        const auto attribute = static_cast<Attribute>(kind);
        const std::size_t columns = attribute_columns[kind];
        const std::size_t size = record_size(attribute);
        const std::span<std::uint8_t> to = claim(size);
        std::vector<std::int32_t> numbers(to.size() / size * columns);
        meshes_.code_attribute(attribute, numbers, step);
        for (std::size_t item = 0; item < to.size() / size; ++item)
            put_record(attribute, &numbers[item * columns], step, &to[item * size]);
    }

    RangeDecoder decoder_;
    std::span<const std::uint8_t> stored_;
    std::span<std::uint8_t> plain_;
    std::uint64_t unclaimed_;
    std::uint32_t last_end_ = 0;
    bool is_sound_ = true;
    std::array<NumberModel, 5> numbers_;
    ByteModel bytes_;
    MeshCodec<RangeDecoder> meshes_{decoder_};
};

}  // namespace

std::size_t decompressed_size(std::span<const std::uint8_t> bytes) {
    const CompressedFile* file = compressed_part(bytes);
    return file != nullptr ? file->plain_size : 0;
}

Opened decompress(std::span<const std::uint8_t> bytes, std::span<std::uint8_t> room) {
    const CompressedFile* file = compressed_part(bytes);
    if (file == nullptr) return open(bytes);
    if (room.size() < file->plain_size) return {nullptr, Status::truncated, room.size()};
    room = room.first(file->plain_size);
    const auto place = static_cast<std::size_t>(file->coded.data() - bytes.data());
    if (!Decompressor(*file, room).run()) return {nullptr, Status::damaged, place};

    // The compressed file's checksum has vouched for the content.
    const std::uint32_t checksum = checksum_of(room);
    std::memcpy(room.data() + offsetof(Asset, checksum), &checksum, sizeof checksum);
    const Opened opened = open(std::span<const std::uint8_t>(room));
    if (opened.status == Status::ok || opened.status == Status::misaligned) return opened;
    return {nullptr, opened.status == Status::newer_version ? opened.status : Status::damaged,
            place};
}

}  // namespace sinew::runtime
