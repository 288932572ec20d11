#pragma once

#include "server/journal/files/compression.hpp"
#include "server/journal/files/run_folder.hpp"

#include <deque>

namespace ambit::journal {

/// Turns finished log files into .jsonl.zst, a slice at a time, so that the writer is never away
/// from its queue for long. At every moment one of the two forms of a file is whole.
class LogArchiver {
public:
    void add(std::filesystem::path file) { waiting_.push_back(std::move(file)); }
    [[nodiscard]] bool is_idle() const { return waiting_.empty(); }

    /// Compresses about this much. A file that fails stays as it was, and the error is thrown.
    void work(std::uint64_t bytes, DiskCap& cap);

    /// Shows it the log as it is written, so that `ratio` is known before any file is finished.
    void sample(std::string_view lines);
    /// The share of its size that compression leaves of this log.
    [[nodiscard]] double ratio() const { return packed_total_ / plain_total_; }

private:
    std::size_t compress_slice(DiskCap& cap);
    void compress(std::string_view lines);
    void drop_first();

    std::deque<std::filesystem::path> waiting_;
    File source_;
    File target_;
    std::uint64_t read_ = 0;
    std::uint64_t written_ = 0;
    Compressor compressor_;
    std::string plain_;
    std::string packed_;

    std::uint64_t pieces_seen_ = 0;
    std::string sample_;
    /// They start at the usual ratio, with little weight.
    double plain_total_ = 1000;
    double packed_total_ = 110;
};

}  // namespace ambit::journal
