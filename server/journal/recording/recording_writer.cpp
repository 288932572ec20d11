#include "server/journal/output.hpp"
#include "server/journal/recording/thinner.hpp"

#include <utility>

namespace ambit::journal {
namespace {

/// The cap deletes whole files, so each is this share of it.
constexpr std::uint64_t files_under_cap = 16;
/// Exact positions hardly pack: level 1 saves 8% more, and takes over three times as long.
constexpr BlockWriter::Packing exact_packing{
    .zstd_level = -1, .block_seconds = 4, .most_gathered_bytes = std::size_t{256} << 10};
constexpr std::uint64_t least_thinning_bytes = std::uint64_t{256} << 10;

class RecordingWriter final : public Output {
public:
    RecordingWriter(const std::filesystem::path& run, const JournalOptions& options)
        : run_(run),
          cap_bytes_(bytes_in(options.recording_max_total_mb)),
          exact_bytes_(bytes_in(options.recording_max_total_mb * options.recording_exact_share)),
          file_limit_(cap_bytes_ / files_under_cap),
          cap_(run, FileKind::recording, cap_bytes_),
          thinner_(run.parent_path(), exact_bytes_, cap_) {}

    void take_info(const RunInfo& info) override { info_ = info; }

    void resume(const RunState& state, const std::optional<Gap>& gap, bool starts_run) override {
        end_block();
        unwritten_ = gap;
        begin_block(state, starts_run ? RecordHead::starts_run : 0);
        unwritten_.reset();
    }

    void add(const Frame& frame, const RunState& before) override {
        if (blocks_.is_block_full(frame.tick, file_limit_)) {
            end_block();
            begin_block(before, RecordHead::continues);
        }
        extend(unwritten_, gap_of(frame));
        extend(in_file_, gap_of(frame));
        blocks_.add(frame, before);
        if (!blocks_.has_gathered()) {
            note_written();
        }
    }

    void flush() override {
        if (blocks_.has_gathered()) {
            blocks_.flush();
            note_written();
        }
        if (blocks_.is_open()) {
            require_present(path_, in_file_, unwritten_);
        }
    }

    void stop(const RunState&, const std::optional<Gap>&) override {
        flush();
        blocks_.stop();
        blocks_.close();
    }

    std::optional<Gap> abandon() noexcept override {
        blocks_.close();
        if (!file_has_ticks_ && !path_.empty()) {
            std::error_code ignored;
            remove_file(std::exchange(path_, {}), ignored);
            --number_;
        }
        return std::exchange(unwritten_, {});
    }

    // A stop does not wait for thinning, which the next run takes up.
    void tidy(bool finish) override {
        const std::uint64_t fresh =
            bytes_written() - std::exchange(total_at_tidy_, bytes_written());
        if (!finish && exact_bytes_ < cap_bytes_) {
            // Twice the pace of the recording, so that one file is done before the next is.
            thinner_.work(fresh, std::max(2 * fresh, least_thinning_bytes));
        }
    }

    [[nodiscard]] std::uint64_t bytes_written() const override { return blocks_.total_bytes(); }
    [[nodiscard]] std::uint64_t thinned_files() const override { return thinner_.files_done(); }

    [[nodiscard]] double capacity() const override {
        const auto room = static_cast<double>(cap_bytes_ - file_limit_);
        const double exact = std::min(static_cast<double>(exact_bytes_), room);
        return exact + (room - exact) / thinner_.ratio();
    }

private:
    void begin_block(const RunState& state, std::uint16_t flags) {
        if (!blocks_.is_open() || blocks_.size() >= file_limit_) {
            path_ = run_ / file_name(FileKind::recording, ++number_);
            file_has_ticks_ = false;
            in_file_.reset();
            blocks_.open(path_, info_, state);
        }
        blocks_.begin_block(state, flags);
    }

    void end_block() {
        flush();
        blocks_.end_block();
    }

    void note_written() {
        file_has_ticks_ = true;
        unwritten_.reset();
    }

    std::filesystem::path run_;
    RunInfo info_;
    std::uint64_t cap_bytes_;
    std::uint64_t exact_bytes_;
    std::uint64_t file_limit_;
    DiskCap cap_;
    BlockWriter blocks_{exact_packing, cap_};
    Thinner thinner_;
    std::uint64_t total_at_tidy_ = 0;

    std::uint32_t number_ = 0;
    std::filesystem::path path_;
    bool file_has_ticks_ = false;
    std::optional<Gap> in_file_;
    std::optional<Gap> unwritten_;
};

}  // namespace

std::unique_ptr<Output> make_recording_writer(const std::filesystem::path& run,
                                              const JournalOptions& options) {
    return std::make_unique<RecordingWriter>(run, options);
}

}  // namespace ambit::journal
