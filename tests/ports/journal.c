// Writes a run of 600 ticks to the folder lögs/日本, with a log that is rotated and compressed.

#include "check.h"

enum { WALKERS = 40 };

int main(void) {
    ambit_interest_def interest_def;
    ambit_interest* interest;
    check(ambit_default_interest_def(&interest_def, sizeof interest_def));
    check(ambit_interest_create(&interest_def, &interest));

    ambit_journal_def def;
    ambit_journal* journal;
    check(ambit_default_journal_def(&def, sizeof def));
    def.dir = "lögs/日本";
    def.max_file_mb = 0.05;
    check(ambit_journal_create(&def, &journal));

    ambit_id ids[WALKERS];
    for (ambit_id id = 0; id < WALKERS; ++id) {
        ambit_entity_def entity;
        ambit_view_def view;
        ambit_observer_def observer;
        check(ambit_default_entity_def(&entity, sizeof entity));
        check(ambit_interest_add_entity(interest, id, (ambit_vec3){0, 0, 0}, &entity));
        check(ambit_default_view_def(&view, sizeof view));
        view.has_follows = true;
        view.follows = id;
        view.radii = (ambit_radii){20, 22};
        check(ambit_default_observer_def(&observer, sizeof observer));
        observer.views = &view;
        observer.view_count = 1;
        check(ambit_interest_add_observer(interest, id, &observer));
        check(ambit_journal_join(journal, id, "guest", "Zoë"));
        ids[id] = id;
    }

    for (uint64_t tick = 0; tick < 600; ++tick) {
        ambit_vec2 positions[WALKERS];
        for (ambit_id id = 0; id < WALKERS; ++id) {
            positions[id] = (ambit_vec2){(float)(tick * id % 1500) / 10, (float)id};
        }
        const ambit_change* changes;
        size_t count;
        check(ambit_interest_move_entities(interest, ids, positions, WALKERS));
        check(ambit_interest_step(interest, &changes, &count));
        check(ambit_journal_end_tick(journal, tick, 1.7e9 + (double)tick / 30, interest));
    }

    ambit_journal_status status;
    check(ambit_journal_close(journal));
    check(ambit_journal_get_status(journal, &status, sizeof status));
    printf("folder %s\n%s", status.folder, status.last_error);
    const bool is_whole = status.write_errors == 0 && status.gaps == 0;
    ambit_journal_destroy(journal);
    ambit_interest_destroy(interest);
    return is_whole ? 0 : 1;
}
