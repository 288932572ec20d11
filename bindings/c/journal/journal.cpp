#include "bindings/c/history.hpp"
#include "bindings/c/journal/follower.hpp"
#include "bindings/c/journal/shot.hpp"
#include "server/base/paths.hpp"
#include "server/spatial/interest/sight.hpp"

#include <ambit/journal/journal.hpp>

using namespace ambit;
using namespace ambit::c;

struct ambit_journal : Handle<ambit_journal> {
    explicit ambit_journal(JournalOptions options) : journal(std::move(options)) {}

    Journal journal;
    Follower follower;
    bool is_closed = false;
    /// What the last status points to.
    std::string last_error;
    std::string folder = utf8_of(journal.folder());
};

namespace {

static_assert(AMBIT_HOLDUP_BUDGET == static_cast<int>(Holdup::budget));
static_assert(AMBIT_OUTAGE_LOADING == static_cast<int>(Outage::loading));

ambit_journal_def journal_defaults() {
    const JournalOptions options;
    return {.log = options.log,
            .recording = options.recording,
            .dir = "logs",
            .max_file_mb = options.max_file_mb,
            .max_total_mb = options.max_total_mb,
            .recording_max_total_mb = options.recording_max_total_mb,
            .recording_exact_share = options.recording_exact_share,
            .max_queue_mb = options.max_queue_mb,
            .tick_rate = options.tick_rate,
            .radii = to_c(options.radii)};
}

Journal& journal_of(ambit_journal* journal) {
    if (handle(journal, "journal").is_closed) {
        throw Failure(AMBIT_BAD_STATE, "the journal is closed");
    }
    return journal->journal;
}

UtcTime utc_time(double unix_time_s) {
    // The clock may count in nanoseconds, which overflow in 2262.
    constexpr double year_2200 = 7'258'118'400;
    if (!(unix_time_s >= 0 && unix_time_s <= year_2200)) {
        refuse_argument("unix_time_s", "must be in seconds, from 1970 to 2200");
    }
    const std::chrono::duration<double> seconds(unix_time_s);
    return unix_time_s == 0 ? UtcTime::clock::now()
                            : UtcTime(std::chrono::round<std::chrono::microseconds>(seconds));
}

void record_value(ambit_journal* journal, ambit_id entity, const char* name,
                  std::optional<RecordedValue> value) {
    journal_of(journal).value(entity, given_text(name, "name"), std::move(value));
}

/// Refuses the hitboxes that a history would.
template <class Bodies>
auto checked_hitboxes(const auto* hitboxes, std::size_t count) {
    auto all = read_hitboxes(hitboxes, count);
    ShapeId unused{};
    succeed(Bodies().add_shape(all, unused));
    return all;
}

Box checked_bounds(const ambit_box& bounds) {
    if (const Status status = spatial::check(from_c(bounds)); status != Status::ok) {
        refuse(status, "bounds");
    }
    return from_c(bounds);
}

template <class T>
std::optional<T> if_given(const T* value) {
    return value != nullptr ? std::optional(*value) : std::nullopt;
}

}  // namespace

ambit_status ambit_default_journal_def(ambit_journal_def* def, size_t size) {
    return fill_def(__func__, journal_defaults, def, size);
}

ambit_status ambit_journal_create(const ambit_journal_def* def, ambit_journal** out) {
    return create(__func__, out, [&] {
        const ambit_journal_def in = read_def(def, journal_defaults);
        if (!spatial::are_radii(from_c(in.radii))) {
            refuse(Status::bad_size, "radii");
        }
        const auto observers = given(in.log_observers, in.log_observer_count, "log_observers");
        return new ambit_journal(
            {.dir = path_of_utf8(given_text(in.dir, "dir")),
             .log = in.log,
             .max_file_mb = in.max_file_mb,
             .max_total_mb = in.max_total_mb,
             .log_observers = {observers.begin(), observers.end()},
             .log_events = given_texts(in.log_events, in.log_event_count, "log_events"),
             .recording = in.recording,
             .recording_max_total_mb = in.recording_max_total_mb,
             .max_queue_mb = in.max_queue_mb,
             .tick_rate = in.tick_rate,
             .radii = from_c(in.radii),
             .bounds = checked_bounds(in.bounds),
             .settings_toml = std::string(optional_text(in.settings_toml)),
             .recording_exact_share = in.recording_exact_share});
    });
}

void ambit_journal_destroy(ambit_journal* journal) {
    destroy(__func__, journal);
}

ambit_status ambit_journal_join(ambit_journal* journal, ambit_id observer, const char* client_id,
                                const char* name) {
    return guarded(__func__, [&] {
        journal_of(journal).join(observer, given_text(client_id, "client_id"), optional_text(name));
    });
}

ambit_status ambit_journal_quit(ambit_journal* journal, ambit_id observer, const char* reason) {
    return guarded(__func__,
                   [&] { journal_of(journal).quit(observer, given_text(reason, "reason")); });
}

ambit_status ambit_journal_describe(ambit_journal* journal, ambit_id entity, const char* kind,
                                    const ambit_hitbox* hitboxes, size_t count) {
    return guarded(__func__, [&] {
        journal_of(journal).describe(entity, given_text(kind, "kind"),
                                     checked_hitboxes<History>(hitboxes, count));
    });
}

ambit_status ambit_journal_describe3(ambit_journal* journal, ambit_id entity, const char* kind,
                                     const ambit_hitbox3* hitboxes, size_t count) {
    return guarded(__func__, [&] {
        journal_of(journal).describe3(entity, given_text(kind, "kind"),
                                      checked_hitboxes<History3>(hitboxes, count));
    });
}

ambit_status ambit_journal_headings(ambit_journal* journal, const ambit_id* entities,
                                    const float* headings, size_t count) {
    return guarded(__func__, [&] {
        Journal& open = journal_of(journal);
        const auto ids = given(entities, count, "entities");
        const auto angles = given(headings, count, "headings");
        edit_each(ids, angles, [](EntityId, float angle) {
            return std::isfinite(angle) ? Status::ok : Status::bad_direction;
        });
        for (std::size_t at = 0; at < count; ++at) {
            open.heading(ids[at], angles[at]);
        }
    });
}

ambit_status ambit_journal_number(ambit_journal* journal, ambit_id entity, const char* name,
                                  double value) {
    return guarded(__func__, [&] { record_value(journal, entity, name, value); });
}

ambit_status ambit_journal_flag(ambit_journal* journal, ambit_id entity, const char* name,
                                bool value) {
    return guarded(__func__, [&] { record_value(journal, entity, name, value); });
}

ambit_status ambit_journal_text(ambit_journal* journal, ambit_id entity, const char* name,
                                const char* value) {
    return guarded(__func__, [&] {
        record_value(journal, entity, name,
                     if_set<RecordedValue>(value != nullptr, std::string(optional_text(value))));
    });
}

ambit_status ambit_journal_event(ambit_journal* journal, const char* name, const char* text,
                                 const ambit_id* entity, const ambit_id* observer) {
    return guarded(__func__, [&] {
        journal_of(journal).event({std::string(given_text(name, "name")),
                                   std::string(optional_text(text)), if_given(entity),
                                   if_given(observer)});
    });
}

ambit_status ambit_journal_shot(ambit_journal* journal, const ambit_shot_def* def) {
    return guarded(__func__, [&] { journal_of(journal).shot(read_shot(def)); });
}

ambit_status ambit_journal_command(ambit_journal* journal, const char* text, const char* error) {
    return guarded(__func__, [&] {
        journal_of(journal).command(given_text(text, "text"), optional_text(error));
    });
}

ambit_status ambit_journal_links(ambit_journal* journal, const ambit_link_report* links,
                                 size_t count) {
    return guarded(__func__, [&] {
        Journal& open = journal_of(journal);
        for (const ambit_link_report& link : given(links, count, "links")) {
            if (!spatial::is_size(link.rtt_ms) || !(link.loss >= 0 && link.loss <= 1)) {
                refuse_argument("the link of observer " + std::to_string(link.observer),
                                "needs an rtt_ms of 0 or more, and a loss from 0 to 1");
            }
        }
        for (const ambit_link_report& link : std::span(links, count)) {
            open.link({link.observer, link.rtt_ms, link.loss, link.bytes_per_second, link.starved});
        }
    });
}

ambit_status ambit_journal_undelivered(ambit_journal* journal, ambit_id observer,
                                       const ambit_id* entities, size_t count,
                                       ambit_holdup holdup) {
    return guarded(__func__, [&] {
        Journal& open = journal_of(journal);
        const Holdup cause = given_enum(holdup, Holdup::budget, "holdup");
        for (const ambit_id entity : given(entities, count, "entities")) {
            open.undelivered(observer, entity, cause);
        }
    });
}

ambit_status ambit_journal_outage(ambit_journal* journal, ambit_id observer, ambit_outage outage) {
    return guarded(__func__, [&] {
        journal_of(journal).outage(observer, given_enum(outage, Outage::loading, "outage"));
    });
}

ambit_status ambit_journal_describe_space(ambit_journal* journal, uint32_t space,
                                          const char* map_name, const ambit_box* bounds) {
    return guarded(__func__, [&] {
        journal_of(journal);
        journal->follower.describe_space(space, std::string(given_text(map_name, "map_name")),
                                         checked_bounds(given(bounds, "bounds")));
    });
}

ambit_status ambit_journal_phase(ambit_journal* journal, const char* name, float ms) {
    return guarded(__func__, [&] {
        succeed(spatial::is_size(ms) ? Status::ok : Status::bad_size);
        journal_of(journal).phase(given_text(name, "name"), ms);
    });
}

ambit_status ambit_journal_sent(ambit_journal* journal, uint64_t bytes) {
    return guarded(__func__, [&] { journal_of(journal).sent(bytes); });
}

ambit_status ambit_journal_end_tick(ambit_journal* journal, uint64_t tick, double unix_time_s,
                                    const ambit_interest* interest) {
    return guarded(__func__, [&] {
        Journal& open = journal_of(journal);
        index_of(interest);
        journal->follower.end_tick(open, given_tick(tick, "tick"), utc_time(unix_time_s),
                                   *interest);
    });
}

ambit_status ambit_journal_flush(ambit_journal* journal) {
    return guarded(__func__, [&] { journal_of(journal).flush(); });
}

ambit_status ambit_journal_close(ambit_journal* journal) {
    return guarded(__func__, [&] {
        handle(journal, "journal").journal.close();
        journal->is_closed = true;
    });
}

ambit_status ambit_journal_get_status(ambit_journal* journal, ambit_journal_status* out,
                                      size_t size) {
    return guarded(__func__, [&] {
        const JournalStatus status = handle(journal, "journal").journal.status();
        journal->last_error = status.last_error;
        write_sized({status.gaps, status.skipped_ticks, status.log_bytes, status.recording_bytes,
                     status.write_errors, journal->last_error.c_str(), journal->folder.c_str(),
                     status.log_hours.value_or(0), status.recording_hours.value_or(0)},
                    out, size);
    });
}
