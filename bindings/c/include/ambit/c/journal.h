/// The journal: the interest log and the recording of your own server, for `ambit-inspect`.
#ifndef AMBIT_C_JOURNAL_H
#define AMBIT_C_JOURNAL_H

#include <ambit/c/history.h>
#include <ambit/c/interest.h>

/// Report what happens during a tick, then call `ambit_journal_end_tick`. A thread of its own
/// writes the files. If the disk is slow or full, ticks are dropped, and the files record the gap.
/// Text that is marked optional may be null.
typedef struct ambit_journal ambit_journal;

/// A megabyte is 1,000,000 bytes. docs/logs.md describes the files and their caps.
typedef struct ambit_journal_def {
    uint32_t size;
    bool log, recording;
    /// Each run gets a subfolder of this one ("logs").
    const char* dir;
    double max_file_mb, max_total_mb;
    double recording_max_total_mb, recording_exact_share;
    double max_queue_mb;
    /// If there are any, only these observers, and only these events, are logged.
    const ambit_id* log_observers;
    size_t log_observer_count;
    const char* const* log_events;
    size_t log_event_count;
    /// These describe the run in the files. The text is optional.
    double tick_rate;
    ambit_radii radii;
    ambit_box bounds;
    const char* settings_toml;
} ambit_journal_def;

typedef struct ambit_shot_def {
    uint32_t size;
    uint32_t space;
    /// Unique in the run, and best if it rises with time.
    uint64_t id;
    ambit_id shooter;
    ambit_id observer;
    ambit_id target;
    /// For a projectile's impact, the id of the shot that launched it.
    uint64_t launched_by;
    /// The moment that the client said it was showing, and the one that you rewound to.
    ambit_moment claimed, used;
    /// Optional short words, such as "rifle", "hit", "wall" and "head".
    const char *weapon, *verdict, *reason, *hitbox;
    /// Set exactly one of these six.
    const ambit_ray* ray;
    const ambit_cone* cone;
    const ambit_circle* circle;
    const ambit_ray3* ray3;
    const ambit_cone3* cone3;
    const ambit_sphere* sphere;
    /// With the history that judged the shot, the target and `bodies` are recorded as they were at
    /// `used`, for the inspector to draw, if they had bodies then. A flat shot takes the first, and
    /// one with height the second.
    const ambit_history* history;
    const ambit_history3* history3;
    const ambit_id* bodies;
    size_t body_count;
    bool has_observer, has_target, has_launched_by;
} ambit_shot_def;

/// The health of one client's connection.
typedef struct ambit_link_report {
    ambit_id observer;
    float rtt_ms;
    /// From 0 to 1.
    float loss;
    uint32_t bytes_per_second;
    /// How many updates a bandwidth budget has held back since the last report.
    uint32_t starved;
} ambit_link_report;

/// Why a client lacks an entity that is in its set.
typedef uint8_t ambit_holdup;
enum { AMBIT_HOLDUP_UNACKNOWLEDGED = 0, AMBIT_HOLDUP_BUDGET = 1 };

/// Why a client is being shown nothing new at all.
typedef uint8_t ambit_outage;
enum { AMBIT_OUTAGE_SILENT = 0, AMBIT_OUTAGE_DISCONNECTED = 1, AMBIT_OUTAGE_LOADING = 2 };

typedef struct ambit_journal_status {
    /// A gap is a series of ticks that was skipped because the disk was behind or a write failed.
    uint64_t gaps, skipped_ticks;
    uint64_t log_bytes, recording_bytes;
    uint64_t write_errors;
    /// Both are valid until the next `ambit_journal_get_status`. The folder is this run's.
    const char *last_error, *folder;
    /// How many hours fit in the caps at the present rate; 0 while that is not known.
    double log_hours, recording_hours;
} ambit_journal_status;

AMBIT_API ambit_status ambit_default_journal_def(ambit_journal_def* def, size_t size);
AMBIT_API ambit_status ambit_default_shot_def(ambit_shot_def* def, size_t size);

AMBIT_API ambit_status ambit_journal_create(const ambit_journal_def* def, ambit_journal** out);
/// Closes it, if you have not.
AMBIT_API void ambit_journal_destroy(ambit_journal* journal);

/// Records which client an observer belongs to, until it quits. `name` is optional.
AMBIT_API ambit_status ambit_journal_join(ambit_journal* journal, ambit_id observer,
                                          const char* client_id, const char* name);
AMBIT_API ambit_status ambit_journal_quit(ambit_journal* journal, ambit_id observer,
                                          const char* reason);

/// Records an entity's kind and shape, which hold until it is removed from the interest index.
AMBIT_API ambit_status ambit_journal_describe(ambit_journal* journal, ambit_id entity,
                                              const char* kind, const ambit_hitbox* hitboxes,
                                              size_t count);
AMBIT_API ambit_status ambit_journal_describe3(ambit_journal* journal, ambit_id entity,
                                               const char* kind, const ambit_hitbox3* hitboxes,
                                               size_t count);
/// Records which way entities face. Each holds until the next.
AMBIT_API ambit_status ambit_journal_headings(ambit_journal* journal, const ambit_id* entities,
                                              const float* headings, size_t count);
/// These record one of your own values for an entity, such as its health. It holds until the next
/// with that name. Null text removes a value of any type.
AMBIT_API ambit_status ambit_journal_number(ambit_journal* journal, ambit_id entity,
                                            const char* name, double value);
AMBIT_API ambit_status ambit_journal_flag(ambit_journal* journal, ambit_id entity, const char* name,
                                          bool value);
AMBIT_API ambit_status ambit_journal_text(ambit_journal* journal, ambit_id entity, const char* name,
                                          const char* value);
/// Records something that happened, such as a trade. The text, the entity that it is about and the
/// one observer that was told of it are optional.
AMBIT_API ambit_status ambit_journal_event(ambit_journal* journal, const char* name,
                                           const char* text, const ambit_id* entity,
                                           const ambit_id* observer);
AMBIT_API ambit_status ambit_journal_shot(ambit_journal* journal, const ambit_shot_def* def);
/// Logs what an operator asked for. `error` is optional, and says why it was not done.
AMBIT_API ambit_status ambit_journal_command(ambit_journal* journal, const char* text,
                                             const char* error);

/// Report each link about once a second, and the other two in each tick in which they hold.
AMBIT_API ambit_status ambit_journal_links(ambit_journal* journal, const ambit_link_report* links,
                                           size_t count);
AMBIT_API ambit_status ambit_journal_undelivered(ambit_journal* journal, ambit_id observer,
                                                 const ambit_id* entities, size_t count,
                                                 ambit_holdup holdup);
AMBIT_API ambit_status ambit_journal_outage(ambit_journal* journal, ambit_id observer,
                                            ambit_outage outage);

/// For a space that shares another's walls, until it stops: what the inspector calls it, and how
/// much of it to show.
AMBIT_API ambit_status ambit_journal_describe_space(ambit_journal* journal, uint32_t space,
                                                    const char* map_name, const ambit_box* bounds);

/// For the inspector's charts: how long a phase of this tick took, and bytes sent in it.
AMBIT_API ambit_status ambit_journal_phase(ambit_journal* journal, const char* name, float ms);
AMBIT_API ambit_status ambit_journal_sent(ambit_journal* journal, uint64_t bytes);

/// Records the step, the index's edits and its walls, and all that you have reported since the last
/// call. `tick` must rise each time. `unix_time_s` is in seconds since 1970, or 0 for now.
///
/// Call it once after every step, before the index or its walls are edited again. Otherwise it
/// fails with `AMBIT_BAD_STATE`, and if it has missed anything, the files show a gap at this tick.
AMBIT_API ambit_status ambit_journal_end_tick(ambit_journal* journal, uint64_t tick,
                                              double unix_time_s, const ambit_interest* interest);
/// Waits until every tick so far is in the files. A loop that runs faster than real time calls this
/// now and then, to avoid gaps.
AMBIT_API ambit_status ambit_journal_flush(ambit_journal* journal);
/// Finishes the files, without anything reported since the last tick ended. After that, only its
/// status can be read.
AMBIT_API ambit_status ambit_journal_close(ambit_journal* journal);
AMBIT_API ambit_status ambit_journal_get_status(ambit_journal* journal, ambit_journal_status* out,
                                                size_t size);

#endif
