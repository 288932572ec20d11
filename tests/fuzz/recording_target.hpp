#pragma once

#include <cstdint>

namespace ambit::fuzz {

/// The steps of a script for `recording_target`, which writes a run's files and then reads them.
enum class RunAction : std::uint8_t {
    /// Bytes for the recording, just as they are.
    raw,
    /// A message, to be compressed and put behind a head that is true and has the right check. A
    /// snapshot starts a block.
    header,
    snapshot,
    ticks,
    /// The filter that ends a block.
    filter,
    stop,
    /// Bits to flip in the next head, before its check is worked out.
    twist_head,
    /// A line for the plain log file, and bytes for the compressed one before it.
    log_line,
    packed_log,
    /// A byte that picks a question for the inspector, then bytes for its tick, observer and
    /// entity.
    ask,
    count,
};

}  // namespace ambit::fuzz
