#include "server/journal/recording/block_writer.hpp"

#include "server/journal/recording/pair_filter.hpp"

namespace ambit::journal {
namespace {

constexpr std::uint64_t most_block_bytes = std::uint64_t{64} << 20;
constexpr std::size_t most_block_pairs = std::size_t{2} << 20;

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

}  // namespace

BlockWriter::BlockWriter(const Packing& packing, DiskCap& cap)
    : packing_(packing), cap_(cap), compressor_(packing.zstd_level) {}

void BlockWriter::open(const std::filesystem::path& path, const RunInfo& info,
                       const RunState& state) {
    size_ = 0;
    file_ = File::create(path);
    const auto version = std::bit_cast<std::array<char, 4>>(recording_format);
    write(std::string(recording_magic).append(version.data(), version.size()));
    header_ = {info, state.walls, state.shares, state.cluster};
    append_packed({.kind = RecordKind::header}, encode_header(header_));
}

void BlockWriter::begin_block(const RunState& state, std::uint16_t flags) {
    block_ = RecordHead{.kind = RecordKind::block, .flags = flags};
    block_offset_ = size_;
    changed_pairs_.clear();
    roster_.clear();
    append(*block_, "");

    Frame snapshot = state.snapshot();
    snapshot.walls = edits_between<Frame::WallEdit>(header_.walls, state.walls);
    snapshot.shares = edits_between<Frame::ShareEdit>(header_.shares, state.shares);
    encoder_.add(snapshot, {});
    encoder_.take(message_);
    append_packed({.kind = RecordKind::snapshot}, message_);
}

void BlockWriter::add(const Frame& frame, const RunState& before) {
    encoder_.add(frame, before);
    for (const Change& change : frame.changes) {
        changed_pairs_.push_back(hash_pair(change.observer, change.entity));
    }
    if (!frame.presences.empty() || !frame.handoffs.empty()) {
        roster_.push_back({.tick = frame.tick,
                           .time = frame.time,
                           .presences = frame.presences,
                           .handoffs = frame.handoffs});
    }
    const RecordHead span = span_of(frame);
    ticks_.cover(span);
    block_->cover(span);
    gathered_bytes_ += frame.bytes();
    if (gathered_bytes_ >= packing_.most_gathered_bytes) {
        flush();
    }
}

void BlockWriter::flush() {
    if (has_gathered()) {
        encoder_.take(message_);
        append_packed(ticks_, message_);
        ticks_ = {.kind = RecordKind::ticks};
        gathered_bytes_ = 0;
    }
}

void BlockWriter::end_block() {
    if (!block_) {
        return;
    }
    flush();
    for (const Frame& frame : roster_) {
        encoder_.add(frame, {});
    }
    encoder_.take(message_);
    append_packed({.kind = RecordKind::roster}, message_);
    if (packing_.merges_pairs) {
        std::ranges::sort(changed_pairs_);
        changed_pairs_.erase(std::ranges::unique(changed_pairs_).begin(), changed_pairs_.end());
    }
    const std::string filter = build_filter(changed_pairs_);
    append({.kind = RecordKind::filter}, filter);
    block_->size = static_cast<std::uint32_t>(size_ - block_offset_ - head_size);
    block_->filter_size = static_cast<std::uint32_t>(filter.size());
    file_.write(block_offset_, {block_->to_bytes().data(), head_size});
    block_.reset();
}

void BlockWriter::stop() {
    end_block();
    append({.kind = RecordKind::stop}, "");
}

void BlockWriter::close() noexcept {
    file_ = {};
    block_.reset();
    encoder_.discard();
    ticks_ = {.kind = RecordKind::ticks};
    gathered_bytes_ = 0;
}

bool BlockWriter::is_block_full(Tick next, std::uint64_t most_bytes) const {
    const double most_ticks = std::ceil(packing_.block_seconds * header_.info.tick_rate);
    return block_->has_ticks() &&
           (static_cast<double>(next - block_->first_tick) >= most_ticks ||
            size_ - block_offset_ >= std::min(most_block_bytes, most_bytes) ||
            changed_pairs_.size() >= most_block_pairs);
}

void BlockWriter::append_packed(const RecordHead& head, std::string_view message) {
    packed_.clear();
    compressor_.compress(message, packed_);
    append(head, packed_);
}

void BlockWriter::append(RecordHead head, std::string_view payload) {
    head.size = static_cast<std::uint32_t>(payload.size());
    write(record_.assign(head.to_bytes().data(), head_size).append(payload));
}

void BlockWriter::write(std::string_view bytes) {
    cap_.make_room(bytes.size());
    file_.write(size_, bytes);
    size_ += bytes.size();
    total_bytes_ += bytes.size();
}

}  // namespace ambit::journal
