#include <ambit/journal/journal.hpp>

#include "server/journal/batch_queue.hpp"
#include "server/journal/collector.hpp"
#include "server/journal/files/run_folder.hpp"
#include "server/journal/writer.hpp"

#include <atomic>
#include <stdexcept>
#include <thread>

namespace ambit {
namespace {

void require_positive(std::string_view name, double value) {
    if (!(value > 0 && value <= 1e9)) {
        throw std::invalid_argument("the journal's " + std::string(name) +
                                    " must be above 0 and at most 1e9");
    }
}

void check(const JournalOptions& options) {
    require_positive("max_file_mb", options.max_file_mb);
    require_positive("max_total_mb", options.max_total_mb);
    require_positive("recording_max_total_mb", options.recording_max_total_mb);
    require_positive("max_queue_mb", options.max_queue_mb);
    require_positive("tick_rate", options.tick_rate);
    if (!(options.recording_exact_share > 0 && options.recording_exact_share <= 1)) {
        throw std::invalid_argument(
            "the journal's recording_exact_share must be above 0 and at most 1");
    }
    journal::check_log_filter(options);
}

}  // namespace

struct Journal::State {
    explicit State(const JournalOptions& options)
        : collector({options.tick_rate, options.radii, options.bounds, options.settings_toml}),
          queue(journal::bytes_in(options.max_queue_mb)) {}

    /// Whether calls are taken: not if both files are off, or after `close`.
    [[nodiscard]] bool is_open() const { return thread.joinable(); }

    void take_tick(Tick tick) {
        if (last_tick && tick <= *last_tick) {
            throw std::invalid_argument("the journal's ticks must rise, but " +
                                        std::to_string(tick) + " follows " +
                                        std::to_string(*last_tick));
        }
        last_tick = tick;
    }

    void end_tick(Tick tick, UtcTime time, const Interest& interest, journal::KnownMoves moves) {
        if (!is_open()) {
            return;
        }
        take_tick(tick);
        // A gap lasts until the writer has caught up, since ending one costs a snapshot.
        if (collector.gap() ? queue.is_empty() : !queue.is_full()) {
            queue.push(collector.finish(tick, time, interest, moves));
        } else {
            skip(tick, interest);
        }
    }

    void skip(Tick tick, const Interest& interest) {
        gaps += collector.gap() ? 0 : 1;
        collector.skip(tick, interest);
        ++skipped_ticks;
    }

    void write_until_closed(const JournalOptions& options) {
        journal::Writer writer(*live_folder, options);
        const auto publish_status = [&] {
            JournalStatus newest = writer.status();
            const std::lock_guard lock(status_mutex);
            std::swap(writer_status, newest);
        };
        std::vector<journal::Batch> batches;
        while (queue.exchange(batches)) {
            for (const journal::Batch& batch : batches) {
                writer.add(batch);
            }
            writer.flush();
            publish_status();
        }
        // The tick's thread is waiting in `close`, so the collector is at rest.
        writer.stop(collector.gap());
        publish_status();
    }

    journal::Collector collector;
    std::optional<Tick> last_tick;
    journal::BatchQueue queue;
    std::optional<journal::RunFolder> live_folder;
    std::filesystem::path folder;
    std::thread thread;

    std::atomic<std::uint64_t> gaps = 0;
    std::atomic<std::uint64_t> skipped_ticks = 0;
    std::mutex status_mutex;
    JournalStatus writer_status;
};

Journal::Journal(JournalOptions options) {
    check(options);
    state_ = std::make_unique<State>(options);
    if (options.log || options.recording) {
        const UtcTime started = options.started.value_or(std::chrono::system_clock::now());
        state_->folder = state_->live_folder.emplace(options.dir, started).path();
        state_->thread = std::thread(&State::write_until_closed, state_.get(), std::move(options));
    }
}

Journal::~Journal() {
    close();
}

void Journal::join(ObserverId observer, std::string_view client_id, std::string_view name) {
    if (state_->is_open()) {
        state_->collector.join(observer, client_id, name);
    }
}

void Journal::quit(ObserverId observer, std::string_view reason) {
    if (state_->is_open()) {
        state_->collector.quit(observer, reason);
    }
}

void Journal::describe(EntityId entity, std::string_view kind, float radius) {
    const Hitbox body{.name = "body", .radius = radius};
    describe(entity, kind, {&body, 1});
}

void Journal::describe(EntityId entity, std::string_view kind, std::span<const Hitbox> hitboxes) {
    if (state_->is_open()) {
        state_->collector.describe(entity, kind, hitboxes);
    }
}

void Journal::describe3(EntityId entity, std::string_view kind, std::span<const Hitbox3> hitboxes) {
    if (state_->is_open()) {
        state_->collector.describe3(entity, kind, hitboxes);
    }
}

void Journal::heading(EntityId entity, float radians) {
    if (state_->is_open() && std::isfinite(radians)) {
        state_->collector.frame().turns.push_back({entity, journal::Heading::of(radians)});
    }
}

void Journal::value(EntityId entity, std::string_view name, std::optional<RecordedValue> value) {
    if (name.size() > journal::max_value_name_bytes) {
        throw std::invalid_argument("the name of a recorded value may be at most 512 bytes");
    }
    if (state_->is_open()) {
        state_->collector.frame().values.push_back({entity, std::string(name), std::move(value)});
    }
}

void Journal::event(EventRecord event) {
    if (state_->is_open()) {
        state_->collector.frame().events.push_back(std::move(event));
    }
}

void Journal::shot(ShotRecord shot) {
    if (state_->is_open()) {
        state_->collector.frame().shots.push_back(std::move(shot));
    }
}

void Journal::link(const LinkRecord& link) {
    if (state_->is_open()) {
        state_->collector.frame().links.push_back(link);
    }
}

void Journal::undelivered(ObserverId observer, EntityId entity, Holdup holdup) {
    if (state_->is_open()) {
        state_->collector.frame().undelivered.push_back({observer, entity, holdup});
    }
}

void Journal::outage(ObserverId observer, Outage outage) {
    if (state_->is_open()) {
        state_->collector.frame().outages.push_back({observer, outage});
    }
}

void Journal::command(std::string_view text, std::string_view error) {
    if (state_->is_open()) {
        state_->collector.frame().commands.push_back({std::string(text), std::string(error)});
    }
}

void Journal::cluster(ClusterRecord cluster) {
    if (state_->is_open()) {
        state_->collector.cluster(std::move(cluster));
    }
}

void Journal::owner(EntityId entity, std::uint32_t node) {
    if (state_->is_open()) {
        state_->collector.frame().owners.push_back({entity, node});
    }
}

void Journal::handoff(ObserverId observer, std::uint32_t from, std::uint32_t to, bool is_restored) {
    if (state_->is_open()) {
        state_->collector.frame().handoffs.push_back({observer, from, to, is_restored});
    }
}

void Journal::settings_changed(Radii radii, std::string settings_toml) {
    state_->collector.revise_info(radii, std::move(settings_toml));
}

void Journal::wall_added(WallId id, const Wall& wall) {
    if (state_->is_open()) {
        state_->collector.frame().walls.push_back({id, std::make_shared<Wall>(wall)});
    }
}

void Journal::wall_removed(WallId id) {
    if (state_->is_open()) {
        state_->collector.frame().walls.push_back({id, nullptr});
    }
}

void Journal::walls_shared(SpaceId space, SpaceId source, std::string_view map_name,
                           const Box& bounds) {
    if (state_->is_open()) {
        const journal::Share share{source, std::string(map_name), bounds};
        state_->collector.frame().shares.push_back(
            {space, std::make_shared<journal::Share>(share)});
    }
}

void Journal::walls_unshared(SpaceId space) {
    if (state_->is_open()) {
        state_->collector.frame().shares.push_back({space, nullptr});
    }
}

void Journal::phase(std::string_view name, float ms) {
    if (state_->is_open()) {
        state_->collector.frame().phases.push_back({std::string(name), ms});
    }
}

void Journal::sent(std::uint64_t bytes) {
    state_->collector.frame().bytes_sent += bytes;
}

void Journal::end_tick(Tick tick, UtcTime time, const Interest& interest) {
    state_->end_tick(tick, time, interest, std::nullopt);
}

void Journal::end_tick(Tick tick, UtcTime time, const Interest& interest,
                       std::span<const Placement> moves) {
    state_->end_tick(tick, time, interest, moves);
}

void Journal::skip_tick(Tick tick, const Interest& interest) {
    if (state_->is_open() && state_->last_tick) {
        state_->take_tick(tick);
        state_->skip(tick, interest);
    }
}

void Journal::flush() {
    state_->queue.wait_until_written();
}

void Journal::close() {
    if (state_->is_open()) {
        state_->queue.close();
        state_->thread.join();
        state_->live_folder.reset();
    }
}

JournalStatus Journal::status() const {
    const std::lock_guard lock(state_->status_mutex);
    JournalStatus status = state_->writer_status;
    status.gaps += state_->gaps;
    status.skipped_ticks += state_->skipped_ticks;
    return status;
}

const std::filesystem::path& Journal::folder() const {
    return state_->folder;
}

}  // namespace ambit
