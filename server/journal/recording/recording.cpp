#include "server/base/paths.hpp"
#include "server/journal/files/run_folder.hpp"
#include "server/journal/recording/recording_index.hpp"

#include <utility>

namespace ambit::journal {
namespace {

using Record = RecordingFile::Record;

/// Calls `visit` with the events of each tick, in those records of a block that `wanted` picks.
template <typename Wanted, typename Take>
void for_each_frame(RecordingFile& file, const Record& block, Wanted wanted, Take visit,
                    RecordKind kind = RecordKind::ticks) {
    FrameDecoder decoder;
    Frame frame;
    for (auto record = file.find(kind, block, block.begin()); record;
         record = kind == RecordKind::ticks ? file.ticks_after(*record, block) : std::nullopt) {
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

bool any_record(const RecordHead&) {
    return true;
}

/// Blocks that are open, and those of the first release, have none.
bool has_sound_roster(RecordingFile& file, const Record& block) {
    try {
        for_each_frame(file, block, any_record, [](const Frame&) {}, RecordKind::roster);
        return file.find(RecordKind::roster, block, block.begin()).has_value();
    } catch (const std::invalid_argument&) {
        return false;
    }
}

}  // namespace

void Recording::State::list_files() {
    std::map<std::uint32_t, std::shared_ptr<RecordingFile>> present;
    for (const std::filesystem::path& path : files_of(folder, FileKind::recording)) {
        const std::uint32_t number = file_number(FileKind::recording, path);
        // A writer that fails before a file's first tick deletes it, and uses the name again.
        if (files.contains(number) && !files[number]->blocks().empty() &&
            files[number]->name() == utf8_of(path)) {
            present[number] = files[number];
        } else if (File file = File::open(path); file.is_open()) {
            present[number] = std::make_shared<RecordingFile>(utf8_of(path), std::move(file),
                                                              default_record_limit);
        }
    }
    files = std::move(present);
}

void Recording::State::list_blocks() {
    spoiled.clear();
    for (const auto& [number, file] : files) {
        try {
            file->scan();
        } catch (const std::invalid_argument& error) {
            spoiled.emplace_back(error.what());
        }
    }
    blocks.clear();
    places.clear();
    for (const auto& [number, file] : files) {
        add_blocks(number, file);
    }
    if (blocks.empty() && !spoiled.empty()) {
        throw std::invalid_argument(spoiled.front());
    }
}

void Recording::State::add_blocks(std::uint32_t number,
                                  const std::shared_ptr<RecordingFile>& file) {
    const auto found = files.find(number - 1);
    const RecordingFile* const previous = found != files.end() ? found->second.get() : nullptr;
    for (const Record& block : file->blocks()) {
        const RecordHead& head = block.head;
        if (!blocks.empty() && head.first_tick <= blocks.back().last_tick) {
            throw std::invalid_argument("the recordings in " + utf8_of(folder) +
                                        " overlap: keep each run's files in its own folder");
        }
        // The block before must be whole, and no file between the two may be missing.
        const RecordingFile* const last = places.empty() ? nullptr : places.back().file.get();
        const bool follows_whole =
            last == nullptr ? is_lone_file
                            : places.back().block.head.filter_size > 0 &&
                                  (last == file.get() || (last == previous && last->is_whole()));
        const bool should_follow = (head.flags & RecordHead::continues) != 0;
        if (should_follow && !follows_whole && last != file.get() && previous != nullptr) {
            spoiled.push_back(previous->name() + " lacks its last ticks");
        }
        blocks.push_back({head.first_tick, head.last_tick, from_nanoseconds(head.first_time_ns),
                          from_nanoseconds(head.last_time_ns), follows_whole && should_follow,
                          (head.flags & RecordHead::starts_run) != 0,
                          is_thinned(path_of_utf8(file->name()))});
        places.push_back({file, block});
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

Recording Recording::from_file(const std::filesystem::path& file) {
    auto state = std::make_unique<State>(State{.is_lone_file = true});
    state->files[1] =
        std::make_shared<RecordingFile>(utf8_of(file), File::open(file), default_record_limit);
    return Recording(std::move(state));
}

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

std::shared_ptr<const ClusterRecord> Recording::cluster() const {
    return empty() ? nullptr : state_->places.back().file->header().cluster;
}

bool Recording::stopped() const {
    return !state_->files.empty() && state_->files.rbegin()->second->stopped();
}

std::vector<std::string> Recording::damage() const {
    std::vector<std::string> sentences = state_->spoiled;
    for (const auto& [number, file] : state_->files) {
        for (const std::uint64_t offset : file->damage()) {
            sentences.push_back(file->damaged_at(offset));
        }
    }
    return sentences;
}

void Recording::check_indexes(std::size_t index) const {
    RecordingFile& file = *state_->places[index].file;
    const Record& block = state_->places[index].block;
    for_each_frame(file, block, any_record, [](const Frame&) {}, RecordKind::roster);
    const std::optional<Record> filter = file.find(RecordKind::filter, block, block.begin());
    for_each_frame(file, block, any_record, [&](const Frame& frame) {
        for (const Change& change : frame.changes) {
            if (!file.may_have_changed(block, change.observer, change.entity)) {
                file.refuse(filter.value_or(block), "the block's filter lacks some of its changes");
            }
        }
    });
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

std::optional<UtcTime> Recording::time_at(Tick tick) const {
    const std::size_t index = state_->block_reaching(tick);
    if (index == blocks().size() || blocks()[index].first_tick > tick) {
        return {};
    }
    const BlockInfo& block = blocks()[index];
    const double share = static_cast<double>(tick - block.first_tick) /
                         std::max(static_cast<double>(block.last_tick - block.first_tick), 1.0);
    return block.first_time + std::chrono::duration_cast<UtcTime::duration>(
                                  (block.last_time - block.first_time) * share);
}

std::vector<Visit> Recording::visits(
    const std::function<bool(const std::string&, const std::string&)>& wanted) const {
    std::vector<Visit> all;
    // The place in `all` of each visit that has not ended.
    std::map<ObserverId, std::size_t> open;
    const std::shared_ptr<const ClusterRecord> own = cluster();
    const auto take = [&](const Frame& frame, Tick tick) {
        for (const Frame::Presence& each : frame.presences) {
            if (auto ended = open.extract(each.observer)) {
                Visit& visit = all[ended.mapped()];
                visit.last_tick = std::max(visit.first_tick + 1, tick) - 1;
            }
            if (each.joined && wanted(each.client_id, each.name)) {
                open[each.observer] = all.size();
                all.push_back({each.observer, each.client_id, each.name, tick, tick});
            }
        }
        for (const Frame::Handoff& handoff : frame.handoffs) {
            const auto visit = open.find(handoff.observer);
            if (visit != open.end() && own && handoff.to == own->node) {
                all[visit->second].arrival = handoff;
            }
        }
    };
    bool has_read_previous = false;
    for (std::size_t index = 0; index < blocks().size(); ++index) {
        const auto& [file, block] = state_->places[index];
        const Tick first_tick = block.head.first_tick;
        try {
            if (!has_read_previous || !blocks()[index].continues) {
                open.clear();
                for_each_frame(
                    *file, block, any_record, [&](const Frame& frame) { take(frame, first_tick); },
                    RecordKind::snapshot);
            }
            for_each_frame(
                *file, block, any_record, [&](const Frame& frame) { take(frame, frame.tick); },
                has_sound_roster(*file, block) ? RecordKind::roster : RecordKind::ticks);
            has_read_previous = true;
        } catch (const std::invalid_argument&) {
            has_read_previous = false;
        }
        for (const auto& [observer, place] : open) {
            all[place].last_tick = block.head.last_tick;
        }
    }
    return all;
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

void Recording::for_events(Tick first, Tick last,
                           const std::function<bool(const Frame&)>& visit) const {
    bool goes_on = true;
    const auto overlaps = [&](const RecordHead& head) {
        return goes_on && head.first_tick <= last && head.last_tick >= first;
    };
    for (const auto& [file, block] :
         std::span(state_->places).subspan(state_->block_reaching(first))) {
        if (!overlaps(block.head)) {
            return;
        }
        for_each_frame(*file, block, overlaps, [&](const Frame& frame) {
            goes_on = goes_on && (frame.tick < first || frame.tick > last || visit(frame));
        });
    }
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
        try {
            if (file->may_have_changed(block, observer, entity)) {
                for_each_frame(
                    *file, block, [&](const RecordHead& head) { return head.first_tick <= tick; },
                    note_changes);
            }
        } catch (const std::invalid_argument&) {
            if (block.head.last_tick >= tick) {
                throw;
            }
            return {.known_since = history.known_since};
        }
        history.known_since = block.head.first_tick;
        if (history.change || !blocks()[index].continues) {
            return history;
        }
    }
}

}  // namespace ambit::journal
