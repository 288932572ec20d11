#include "server/journal/recording/record.hpp"

#include <algorithm>
#include <bit>

namespace ambit::journal {
namespace {

static_assert(std::endian::native == std::endian::little);

/// FNV-1a of all that follows the check itself.
std::uint32_t check_of(const RecordHead::Bytes& bytes) {
    std::uint32_t hash = 2'166'136'261U;
    for (const char byte : std::span(bytes).subspan(sizeof(RecordHead::check))) {
        hash = (hash ^ static_cast<unsigned char>(byte)) * 16'777'619U;
    }
    return hash;
}

}  // namespace

void RecordHead::cover(const RecordHead& later) {
    if (!has_ticks()) {
        first_tick = later.first_tick;
        first_time_ns = later.first_time_ns;
    }
    last_tick = later.last_tick;
    last_time_ns = later.last_time_ns;
    first_shot = std::min(first_shot, later.first_shot);
    last_shot = std::max(last_shot, later.last_shot);
}

RecordHead::Bytes RecordHead::to_bytes() const {
    RecordHead signed_copy = *this;
    signed_copy.check = check_of(std::bit_cast<Bytes>(*this));
    return std::bit_cast<Bytes>(signed_copy);
}

std::optional<RecordHead> RecordHead::from_bytes(const Bytes& bytes) {
    const auto head = std::bit_cast<RecordHead>(bytes);
    return head.check == check_of(bytes) ? std::optional(head) : std::nullopt;
}

std::int64_t to_nanoseconds(UtcTime time) {
    return std::chrono::nanoseconds(time.time_since_epoch()).count();
}

UtcTime from_nanoseconds(std::int64_t nanoseconds) {
    constexpr std::int64_t most = INT64_MAX / 2;
    return UtcTime(std::chrono::duration_cast<UtcTime::duration>(
        std::chrono::nanoseconds(std::clamp(nanoseconds, -most, most))));
}

}  // namespace ambit::journal
