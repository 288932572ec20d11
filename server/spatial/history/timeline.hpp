#pragma once

#include <ambit/spatial/history.hpp>

#include <algorithm>

namespace ambit::spatial {

/// A moment, with the places in a ring of the ticks on either side of it.
struct Instant {
    Tick tick = 0;
    /// How far it is from that tick to the next.
    float share = 0;
    std::size_t from = 0;
    std::size_t to = 0;
};

/// The ticks that a history keeps, and how a ring stores a frame for each of them.
///
/// A frame is one pose, or those of all hitboxes. A ring is written only when its frame changes, so
/// its owner keeps the tick of the last write, whose frame stands for every later tick.
struct Timeline {
    /// How many frames a ring has.
    std::size_t ring = 0;
    Tick start = 0;
    Tick now = 0;

    [[nodiscard]] Tick oldest() const { return now - std::min<Tick>(now - start, ring - 1); }

    [[nodiscard]] bool keeps(Moment moment) const {
        return moment >= static_cast<Moment>(oldest()) && moment <= static_cast<Moment>(now);
    }

    [[nodiscard]] std::size_t place_of(Tick tick, Tick last_written) const {
        return std::min(tick, last_written) % ring;
    }

    /// The moment must be kept.
    [[nodiscard]] Instant instant_of(Moment moment) const {
        const auto tick = static_cast<Tick>(moment);
        const std::size_t place = tick % ring;
        return {tick, static_cast<float>(moment - static_cast<Moment>(tick)), place,
                place + 1 == ring ? 0 : place + 1};
    }

    /// The same instant in a ring that may have rested since before it.
    [[nodiscard]] Instant in_ring(Instant instant, Tick last_written) const {
        if (instant.tick >= last_written) {
            instant.from = instant.to = last_written % ring;
        }
        return instant;
    }

    /// Writes the frame that holds from a kept tick on, after filling in the ticks for which the
    /// ring rested.
    template <class Value, std::size_t extent>
    void write(Value* frames, Tick& last_written, Tick at,
               std::span<const Value, extent> frame) const {
        const std::size_t width = frame.size();
        const auto fill = [&](Tick tick, const Value* source) {
            Value* const target = frames + tick % ring * width;
            // GCC calls memmove even to copy one pose.
            if constexpr (extent == 1) {
                *target = *source;
            } else {
                std::copy_n(source, width, target);
            }
        };
        if (last_written + 1 < at) {
            const std::size_t resting = last_written % ring;
            for (Tick tick = std::max(last_written, oldest()); tick < at; ++tick) {
                if (tick % ring != resting) {
                    fill(tick, frames + resting * width);
                }
            }
        }
        fill(at, frame.data());
        last_written = at;
    }
};

}  // namespace ambit::spatial
