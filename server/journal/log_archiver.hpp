#pragma once

#include "server/journal/compression.hpp"
#include "server/journal/run_folder.hpp"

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

    /// The share of their size that compression would leave of such lines.
    double ratio_of(std::string_view lines);

private:
    std::size_t compress_slice(DiskCap& cap);
    void drop_first();

    std::deque<std::filesystem::path> waiting_;
    File source_;
    File target_;
    std::uint64_t read_ = 0;
    std::uint64_t written_ = 0;
    Compressor compressor_;
    std::string plain_;
    std::string packed_;
};

}  // namespace ambit::journal
