#pragma once

#include "server/journal/run_state.hpp"

#include <array>
#include <bit>
#include <string_view>

namespace ambit::recording {
class Frames;
}

// Between frames and the messages of proto/recording.proto.

namespace ambit::journal {

struct FileHeader {
    RunInfo info;
    WallMap walls;
    ShareMap shares;
    std::shared_ptr<const ClusterRecord> cluster;
};

[[nodiscard]] std::string encode_header(const FileHeader& header);

/// Gathers frames into the message of one record.
class FrameEncoder {
public:
    FrameEncoder();
    ~FrameEncoder();

    /// `before` is the state that the frame will be applied to.
    void add(const Frame& frame, const RunState& before);
    /// Replaces `out` with the message, and starts the next.
    void take(std::string& out);
    void discard();

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Here and below, bytes that no writer would make throw std::invalid_argument.
[[nodiscard]] FileHeader decode_header(std::string_view bytes);

/// The frames of one record.
class FrameDecoder {
public:
    FrameDecoder();
    ~FrameDecoder();

    void parse(std::string_view bytes);
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] Tick tick_of(std::size_t index) const;

    void decode(std::size_t index, const RunState& before, Frame& out) const;
    /// Only what needs no state: the tick, its time, and its changes, joins, quits, handoffs,
    /// shots and events.
    void decode_events(std::size_t index, Frame& out) const;

private:
    std::unique_ptr<recording::Frames> message_;
};

/// The bits that an entity's next move is counted from.
[[nodiscard]] inline std::array<std::uint32_t, 2> position_bits(const RunState& state,
                                                                EntityId entity) {
    const auto found = state.entities.find(entity);
    const Vec2 position = found != state.entities.end() ? found->second.position : Vec2{};
    return std::bit_cast<std::array<std::uint32_t, 2>>(position);
}

/// The heading that an entity's next turn is counted from.
[[nodiscard]] inline std::uint32_t heading_steps(const RunState& state, EntityId entity) {
    const auto found = state.entities.find(entity);
    return found != state.entities.end() ? found->second.heading.value_or(Heading()).steps : 0;
}

/// The numbers of `Values.forms`.
enum class ValueForm : std::uint8_t { removed, no, yes, number, text };

}  // namespace ambit::journal
