#include "server/journal/files/compression.hpp"
#include "server/journal/files/run_folder.hpp"
#include "server/journal/output.hpp"
#include "server/journal/recording/codec.hpp"
#include "server/journal/recording/pair_filter.hpp"
#include "server/journal/recording/record.hpp"

#include <utility>

namespace ambit::journal {
namespace {

/// A seek replays at most a block, and each block costs a snapshot.
constexpr double block_seconds = 4;
constexpr std::uint64_t most_block_bytes = std::uint64_t{64} << 20;
constexpr std::size_t most_block_pairs = std::size_t{2} << 20;
/// A record of ticks ends once its frames take this much memory.
constexpr std::size_t most_gathered_bytes = std::size_t{256} << 10;
/// The cap deletes whole files, so each is this share of it.
constexpr std::uint64_t files_under_cap = 16;
/// Exact positions hardly pack: level 1 saves 8% more, and takes over three times as long.
constexpr int zstd_level = -1;

/// What turns the walls or the shares of the file's header into the present ones.
template <typename Edit, typename Table>
std::vector<Edit> edits_between(const Table& before, const Table& after) {
    std::vector<Edit> edits;
    for (const auto& [key, value] : before) {
        if (!after.contains(key)) {
            edits.push_back({key, nullptr});
        }
    }
    for (const auto& [key, value] : after) {
        if (const auto old = before.find(key); old == before.end() || old->second != value) {
            edits.push_back({key, value});
        }
    }
    return edits;
}

RecordHead span_of(const Frame& frame) {
    const std::int64_t time = to_nanoseconds(frame.time);
    RecordHead span{.first_tick = frame.tick,
                    .last_tick = frame.tick,
                    .first_time_ns = time,
                    .last_time_ns = time};
    for (const ShotRecord& shot : frame.shots) {
        span.first_shot = std::min(span.first_shot, shot.id);
        span.last_shot = std::max(span.last_shot, shot.id);
    }
    return span;
}

class RecordingWriter final : public Output {
public:
    RecordingWriter(const std::filesystem::path& run, const JournalOptions& options,
                    const RunInfo& info)
        : run_(run),
          header_{info},
          block_ticks_(static_cast<Tick>(std::ceil(block_seconds * info.tick_rate))),
          cap_bytes_(bytes_in(options.recording_max_total_mb)),
          file_limit_(cap_bytes_ / files_under_cap),
          cap_(run, FileKind::recording, cap_bytes_) {}

    void resume(const RunState& state, const std::optional<Gap>& gap, bool starts_run) override {
        end_block();
        unwritten_ = gap;
        begin_block(state, starts_run ? RecordHead::starts_run : 0);
        unwritten_.reset();
    }

    void add(const Frame& frame, const RunState& before) override {
        if (is_block_full(frame.tick)) {
            end_block();
            begin_block(before, RecordHead::continues);
        }
        encoder_.add(frame, before);
        for (const Change& change : frame.changes) {
            changed_pairs_.push_back(hash_pair(change.observer, change.entity));
        }
        const RecordHead span = span_of(frame);
        ticks_.cover(span);
        block_->cover(span);
        extend(unwritten_, gap_of(frame));
        gathered_bytes_ += frame.bytes();
        if (gathered_bytes_ >= most_gathered_bytes) {
            flush();
        }
    }

    void flush() override {
        if (!ticks_.has_ticks()) {
            return;
        }
        encoder_.take(message_);
        append_packed(ticks_, message_);
        file_has_ticks_ = true;
        forget_gathered();
    }

    void stop(const RunState&, const std::optional<Gap>&) override {
        end_block();
        append({.kind = RecordKind::stop}, "");
        file_ = {};
    }

    std::optional<Gap> abandon() noexcept override {
        file_ = {};
        if (!file_has_ticks_ && !path_.empty()) {
            std::error_code ignored;
            std::filesystem::remove(std::exchange(path_, {}), ignored);
            --number_;
        }
        const std::optional<Gap> lost = unwritten_;
        block_.reset();
        encoder_.discard();
        forget_gathered();
        return lost;
    }

    [[nodiscard]] std::uint64_t bytes_written() const override { return total_bytes_; }

    [[nodiscard]] double capacity() const override {
        return static_cast<double>(cap_bytes_ - file_limit_);
    }

private:
    [[nodiscard]] bool is_block_full(Tick next) const {
        return block_->has_ticks() &&
               (next - block_->first_tick >= block_ticks_ ||
                size_ - block_offset_ >= std::min(most_block_bytes, file_limit_) ||
                changed_pairs_.size() >= most_block_pairs);
    }

    void begin_file(const RunState& state) {
        path_ = run_ / file_name(FileKind::recording, ++number_);
        file_has_ticks_ = false;
        size_ = 0;
        file_ = File::create(path_);
        const auto version = std::bit_cast<std::array<char, 4>>(recording_format);
        write(std::string(recording_magic).append(version.data(), version.size()));
        header_.walls = state.walls;
        header_.shares = state.shares;
        append_packed({.kind = RecordKind::header}, encode_header(header_));
    }

    void begin_block(const RunState& state, std::uint16_t flags) {
        if (!file_.is_open() || size_ >= file_limit_) {
            begin_file(state);
        }
        block_ = RecordHead{.kind = RecordKind::block, .flags = flags};
        block_offset_ = size_;
        changed_pairs_.clear();
        append(*block_, "");

        encoder_.add(snapshot_of(state), {});
        encoder_.take(message_);
        append_packed({.kind = RecordKind::snapshot}, message_);
    }

    [[nodiscard]] Frame snapshot_of(const RunState& state) const {
        Frame snapshot = state.snapshot();
        snapshot.walls = edits_between<Frame::WallEdit>(header_.walls, state.walls);
        snapshot.shares = edits_between<Frame::ShareEdit>(header_.shares, state.shares);
        return snapshot;
    }

    void end_block() {
        if (!block_) {
            return;
        }
        flush();
        const std::string filter = build_filter(changed_pairs_);
        append({.kind = RecordKind::filter}, filter);
        block_->size = static_cast<std::uint32_t>(size_ - block_offset_ - head_size);
        block_->filter_size = static_cast<std::uint32_t>(filter.size());
        file_.write(block_offset_, {block_->to_bytes().data(), head_size});
        block_.reset();
    }

    void forget_gathered() {
        ticks_ = {.kind = RecordKind::ticks};
        gathered_bytes_ = 0;
        unwritten_.reset();
    }

    void append_packed(const RecordHead& head, std::string_view message) {
        packed_.clear();
        compressor_.compress(message, packed_);
        append(head, packed_);
    }

    void append(RecordHead head, std::string_view payload) {
        head.size = static_cast<std::uint32_t>(payload.size());
        write(record_.assign(head.to_bytes().data(), head_size).append(payload));
    }

    void write(std::string_view bytes) {
        cap_.make_room(bytes.size());
        file_.write(size_, bytes);
        size_ += bytes.size();
        total_bytes_ += bytes.size();
    }

    std::filesystem::path run_;
    FileHeader header_;
    Tick block_ticks_;
    std::uint64_t cap_bytes_;
    std::uint64_t file_limit_;
    DiskCap cap_;
    std::uint64_t total_bytes_ = 0;

    std::uint32_t number_ = 0;
    std::filesystem::path path_;
    File file_;
    std::uint64_t size_ = 0;
    bool file_has_ticks_ = false;

    std::optional<RecordHead> block_;
    std::uint64_t block_offset_ = 0;
    std::vector<std::uint64_t> changed_pairs_;

    RecordHead ticks_{.kind = RecordKind::ticks};
    FrameEncoder encoder_;
    std::size_t gathered_bytes_ = 0;
    std::optional<Gap> unwritten_;

    Compressor compressor_{zstd_level};
    std::string message_;
    std::string packed_;
    std::string record_;
};

}  // namespace

std::unique_ptr<Output> make_recording_writer(const std::filesystem::path& run,
                                              const JournalOptions& options, const RunInfo& info) {
    return std::make_unique<RecordingWriter>(run, options, info);
}

}  // namespace ambit::journal
