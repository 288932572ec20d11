#include "server/journal/log/log_archiver.hpp"

#include <utility>

namespace ambit::journal {
namespace {

/// Each slice is a frame of its own. One this small stays in the cache, and packs as well as more.
constexpr std::size_t slice_bytes = std::size_t{256} << 10;
constexpr std::uint64_t pieces_a_sample = 32;

std::filesystem::path unfinished_name(std::filesystem::path file) {
    return file += ".zst.part";
}

}  // namespace

void LogArchiver::work(std::uint64_t bytes, DiskCap& cap) {
    try {
        for (std::uint64_t done = 0; done < bytes && !is_idle();) {
            done += compress_slice(cap);
        }
    } catch (const std::exception&) {
        drop_first();
        throw;
    }
}

std::size_t LogArchiver::compress_slice(DiskCap& cap) {
    const std::filesystem::path& file = waiting_.front();
    if (!source_.is_open()) {
        source_ = File::open(file);
    }
    // A cap may delete the file at any time, and then it must not come back.
    if (!source_.is_open() || !std::filesystem::exists(file)) {
        drop_first();
        return 0;
    }
    if (!target_.is_open()) {
        target_ = File::create(unfinished_name(file));
    }
    plain_.resize(slice_bytes);
    const std::size_t count = source_.read(read_, plain_);
    if (count == 0) {
        supersede(file, unfinished_name(file));
        drop_first();
        return 0;
    }
    compress({plain_.data(), count});
    cap.make_room(packed_.size());
    target_.write(written_, packed_);
    read_ += count;
    written_ += packed_.size();
    return count;
}

void LogArchiver::drop_first() {
    std::error_code ignored;
    remove_file(unfinished_name(waiting_.front()), ignored);
    waiting_.pop_front();
    source_ = {};
    target_ = {};
    read_ = 0;
    written_ = 0;
}

void LogArchiver::sample(std::string_view lines) {
    if (++pieces_seen_ % pieces_a_sample != 0) {
        return;
    }
    sample_ += lines;
    if (sample_.size() >= slice_bytes) {
        compress(std::exchange(sample_, {}));
    }
}

void LogArchiver::compress(std::string_view lines) {
    packed_.clear();
    compressor_.compress(lines, packed_);
    plain_total_ += static_cast<double>(lines.size());
    packed_total_ += static_cast<double>(packed_.size());
}

}  // namespace ambit::journal
