#pragma once

#include "server/base/paths.hpp"
#include "server/journal/run_state.hpp"

#include <ambit/journal/journal.hpp>

namespace ambit::journal {

/// What the writer asks of the log and of the recording. Any call may throw; `abandon` follows, and
/// after a pause, `resume`.
class Output {
public:
    virtual ~Output() = default;

    /// What its files open with. It is called first, and does not throw.
    virtual void take_info(const RunInfo& info) = 0;
    /// Starts from a whole state: at first, and after a gap.
    virtual void resume(const RunState& state, const std::optional<Gap>& gap, bool starts_run) = 0;
    /// Takes the frame that is about to be applied to `before`.
    virtual void add(const Frame& frame, const RunState& before) = 0;
    /// Takes the place of `add` from a failure until `resume`, and does not throw.
    virtual void skip(const Frame& /*frame*/) {}
    /// Puts all that was added into the file.
    virtual void flush() = 0;
    /// Ends the run; `gap` is what was skipped after `state`.
    virtual void stop(const RunState& state, const std::optional<Gap>& gap) = 0;
    /// Gives up the file after a failure, and tells what never reached it.
    virtual std::optional<Gap> abandon() noexcept = 0;
    /// Work that can wait, and whose failure loses nothing. With `finish`, all that is left.
    virtual void tidy(bool /*finish*/) {}

    [[nodiscard]] virtual std::uint64_t bytes_written() const = 0;
    /// How many of the bytes that `bytes_written` counts fit under the cap.
    [[nodiscard]] virtual double capacity() const = 0;
    [[nodiscard]] virtual std::uint64_t thinned_files() const { return 0; }
};

[[nodiscard]] inline std::uint64_t bytes_in(double megabytes) {
    return static_cast<std::uint64_t>(std::ceil(megabytes * 1e6));
}

/// The gap that the loss of one frame would leave.
[[nodiscard]] inline Gap gap_of(const Frame& frame) {
    return {frame.tick, frame.tick, frame.changes.size(), frame.shots.size(), true};
}

/// Writes to a file that has been deleted succeed, and reach nobody. If this one has gone, it
/// counts all that was `in_file` as `unwritten`, and throws.
inline void require_present(const std::filesystem::path& file, const std::optional<Gap>& in_file,
                            std::optional<Gap>& unwritten) {
    if (!std::filesystem::exists(file)) {
        unwritten = in_file;
        throw std::runtime_error(utf8_of(file) + " has been deleted or moved");
    }
}

/// Throws std::invalid_argument for an event that cannot be filtered.
void check_log_filter(const JournalOptions& options);

[[nodiscard]] std::unique_ptr<Output> make_log_writer(const std::filesystem::path& run,
                                                      const JournalOptions& options);
[[nodiscard]] std::unique_ptr<Output> make_recording_writer(const std::filesystem::path& run,
                                                            const JournalOptions& options);

}  // namespace ambit::journal
