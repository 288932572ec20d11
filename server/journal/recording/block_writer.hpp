#pragma once

#include "server/journal/files/compression.hpp"
#include "server/journal/files/run_folder.hpp"
#include "server/journal/recording/codec.hpp"
#include "server/journal/recording/record.hpp"

namespace ambit::journal {

/// Writes frames into a recording's file, as blocks of records. Any call may throw, and `close`
/// must then follow.
class BlockWriter {
public:
    /// How size is traded against the time to write and to seek.
    struct Packing {
        int zstd_level = 1;
        /// A seek replays at most a block, and each block costs a snapshot.
        double block_seconds = 0;
        /// A record of ticks ends once its frames take this much memory.
        std::size_t most_gathered_bytes = 0;
        /// Sizes the filter by distinct pairs. That takes a sort, which pays only in a long block.
        bool merges_pairs = false;
    };

    BlockWriter(const Packing& packing, DiskCap& cap);

    /// Starts a file, whose header has the walls of `state`.
    void open(const std::filesystem::path& path, const RunInfo& info, const RunState& state);
    /// `flags` are those of `RecordHead`.
    void begin_block(const RunState& state, std::uint16_t flags);
    /// Takes the frame that is about to be applied to `before`.
    void add(const Frame& frame, const RunState& before);
    /// Writes the frames that have been gathered.
    void flush();
    /// Does nothing if no block is open.
    void end_block();
    /// Marks the end of the run.
    void stop();
    /// Drops what has not been written.
    void close() noexcept;

    [[nodiscard]] bool is_open() const { return file_.is_open(); }
    /// Whether the open block should end before this tick.
    [[nodiscard]] bool is_block_full(Tick next, std::uint64_t most_bytes = UINT64_MAX) const;
    [[nodiscard]] bool has_gathered() const { return ticks_.has_ticks(); }
    /// Of this file, and of all so far.
    [[nodiscard]] std::uint64_t size() const { return size_; }
    [[nodiscard]] std::uint64_t total_bytes() const { return total_bytes_; }

private:
    void append_packed(const RecordHead& head, std::string_view message);
    void append(RecordHead head, std::string_view payload);
    void write(std::string_view bytes);

    Packing packing_;
    DiskCap& cap_;
    FileHeader header_;
    File file_;
    std::uint64_t size_ = 0;
    std::uint64_t total_bytes_ = 0;

    std::optional<RecordHead> block_;
    std::uint64_t block_offset_ = 0;
    std::vector<std::uint64_t> changed_pairs_;
    /// The block's ticks that have a join, a quit or a handoff, with nothing else in them.
    std::vector<Frame> roster_;

    RecordHead ticks_{.kind = RecordKind::ticks};
    FrameEncoder encoder_;
    std::size_t gathered_bytes_ = 0;

    Compressor compressor_;
    std::string message_;
    std::string packed_;
    std::string record_;
};

}  // namespace ambit::journal
