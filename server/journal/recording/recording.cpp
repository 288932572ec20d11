#include "server/journal/files/run_folder.hpp"
#include "server/journal/recording/recording_index.hpp"

namespace ambit::journal {
namespace {

using Record = RecordingFile::Record;

/// Calls `visit` with the events of each tick, in those records of a block that `wanted` picks.
template <typename Wanted, typename Visit>
void for_each_frame(RecordingFile& file, const Record& block, Wanted wanted, Visit visit) {
    FrameDecoder decoder;
    Frame frame;
    for (auto record = file.find(RecordKind::ticks, block, block.begin()); record;
         record = file.find(RecordKind::ticks, block, record->end())) {
        if (!wanted(record->head)) {
            continue;
        }
        file.unpack(*record, decoder);
        for (std::size_t index = 0; index < decoder.size(); ++index) {
            file.naming_damage(*record, [&] { decoder.decode_events(index, frame); });
            visit(frame);
        }
    }
}

}  // namespace

void Recording::State::list_files() {
    std::map<std::uint32_t, std::shared_ptr<RecordingFile>> present;
    for (const std::filesystem::path& path : files_of(folder, FileKind::recording)) {
        const std::uint32_t number = file_number(FileKind::recording, path);
        // A writer that fails before a file's first tick deletes it, and uses the name again.
        if (files.contains(number) && !files[number]->blocks().empty()) {
            present[number] = files[number];
        } else if (File file = File::open(path); file.is_open()) {
            present[number] =
                std::make_shared<RecordingFile>(path, std::move(file), default_record_limit);
        }
    }
    files = std::move(present);
}

void Recording::State::list_blocks() {
    for (const auto& [number, file] : files) {
        file->scan();
    }
    blocks.clear();
    places.clear();
    for (const auto& [number, file] : files) {
        for (const Record& block : file->blocks()) {
            const RecordHead& head = block.head;
            if (!blocks.empty() && head.first_tick <= blocks.back().last_tick) {
                throw std::invalid_argument("the recordings in " + folder.string() +
                                            " overlap: keep each run's files in its own folder");
            }
            // The block before must be whole, and no file between the two may be missing.
            const auto previous = files.find(number - 1);
            const bool follows_whole =
                !places.empty() && places.back().block.head.filter_size > 0 &&
                (places.back().file == file ||
                 (previous != files.end() && places.back().file == previous->second &&
                  previous->second->is_whole()));
            blocks.push_back({head.first_tick, head.last_tick, from_nanoseconds(head.first_time_ns),
                              from_nanoseconds(head.last_time_ns),
                              follows_whole && (head.flags & RecordHead::continues) != 0,
                              (head.flags & RecordHead::starts_run) != 0});
            places.push_back({file, block});
        }
    }
}

std::size_t Recording::State::block_reaching(Tick tick) const {
    return std::ranges::lower_bound(blocks, tick, {}, &BlockInfo::last_tick) - blocks.begin();
}

Recording::Recording(std::unique_ptr<State> state) : state_(std::move(state)) {
    refresh();
}

Recording::Recording(const std::filesystem::path& run_folder)
    : Recording(std::make_unique<State>(State{.folder = run_folder})) {}

Recording Recording::from_bytes(std::string bytes, std::size_t record_limit) {
    auto state = std::make_unique<State>();
    state->files[1] = std::make_shared<RecordingFile>(std::move(bytes), record_limit);
    return Recording(std::move(state));
}

Recording::Recording(Recording&&) noexcept = default;
Recording& Recording::operator=(Recording&&) noexcept = default;
Recording::~Recording() = default;

void Recording::refresh() {
    if (!state_->folder.empty()) {
        state_->list_files();
    }
    state_->list_blocks();
}

std::span<const BlockInfo> Recording::blocks() const {
    return state_->blocks;
}

const RunInfo& Recording::info() const {
    return state_->places.back().file->header().info;
}

bool Recording::stopped() const {
    return !state_->files.empty() && state_->files.rbegin()->second->stopped();
}

std::vector<std::string> Recording::damage() const {
    std::vector<std::string> sentences;
    for (const auto& [number, file] : state_->files) {
        if (!file->damage().empty()) {
            sentences.push_back(file->damage());
        }
    }
    return sentences;
}

std::optional<Tick> Recording::tick_at(UtcTime time) const {
    constexpr std::chrono::seconds tolerance(1);
    if (empty()) {
        return {};
    }
    // A plain search, since the clock may have been set back during the run.
    std::size_t index = blocks().size();
    while (index > 0 && blocks()[index - 1].first_time > time) {
        --index;
    }
    if (index == 0 || time > blocks()[index - 1].last_time + tolerance) {
        const bool just_before =
            index < blocks().size() && time >= blocks()[index].first_time - tolerance;
        return just_before ? std::optional(blocks()[index].first_tick) : std::nullopt;
    }
    const auto& [file, block] = state_->places[index - 1];
    const std::int64_t limit = to_nanoseconds(time);
    Tick tick = block.head.first_tick;
    for_each_frame(
        *file, block, [&](const RecordHead& head) { return head.first_time_ns <= limit; },
        [&](const Frame& frame) { tick = frame.time <= time ? frame.tick : tick; });
    return tick;
}

std::optional<RecordedShot> Recording::find_shot(std::uint64_t id) const {
    const auto may_hold_shot = [&](const RecordHead& head) {
        return head.first_shot <= id && id <= head.last_shot;
    };
    std::optional<RecordedShot> found;
    for (const auto& [file, block] : state_->places) {
        if (found || !may_hold_shot(block.head)) {
            continue;
        }
        for_each_frame(*file, block, may_hold_shot, [&](const Frame& frame) {
            const auto shot = std::ranges::find(frame.shots, id, &ShotRecord::id);
            if (shot != frame.shots.end()) {
                found = {frame.tick, frame.time, *shot};
            }
        });
    }
    return found;
}

PairHistory Recording::history_of(ObserverId observer, EntityId entity, Tick tick) const {
    PairHistory history{.known_since = tick};
    std::size_t index = state_->block_reaching(tick);
    if (index == blocks().size() || blocks()[index].first_tick > tick) {
        return history;
    }
    const auto note_changes = [&](const Frame& frame) {
        for (const Change& change : frame.changes) {
            if (change.observer == observer && change.entity == entity && frame.tick <= tick) {
                history.change = change;
                history.tick = frame.tick;
                history.time = frame.time;
            }
        }
    };
    for (;; --index) {
        const auto& [file, block] = state_->places[index];
        if (file->may_have_changed(block, observer, entity)) {
            for_each_frame(
                *file, block, [&](const RecordHead& head) { return head.first_tick <= tick; },
                note_changes);
        }
        history.known_since = block.head.first_tick;
        if (history.change || !blocks()[index].continues) {
            return history;
        }
    }
}

}  // namespace ambit::journal
