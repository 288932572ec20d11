// The acceptance program for C99. accept.sh says what each command must print.

#include <ambit/ambit.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX_IDS = 4096 };

static void check(ambit_status status) {
    if (status != AMBIT_OK) {
        fprintf(stderr, "%s\n", ambit_last_error());
        exit(1);
    }
}

/// The rows of one tick, and which ids are in the index.
typedef struct replay {
    ambit_interest* interest;
    ambit_view_def view;
    uint64_t tick;
    size_t count;
    ambit_id ids[MAX_IDS];
    ambit_vec2 positions[MAX_IDS];
    bool has_row[MAX_IDS], exists[MAX_IDS];
} replay;

static void add_walker(replay* run, ambit_id id) {
    ambit_entity_def entity;
    ambit_observer_def observer;
    check(ambit_default_entity_def(&entity, sizeof entity));
    check(ambit_interest_add_entity(run->interest, id, (ambit_vec3){0, 0, 0}, &entity));

    run->view.has_follows = true;
    run->view.follows = id;
    run->view.facing = (ambit_vec2){(float)(id % 7) - 3, (float)(id % 5) - 2.5F};
    run->view.enter_angle = 0.5F + (float)(id % 16) / 16;
    run->view.leave_angle = run->view.enter_angle + 0.125F;
    check(ambit_default_observer_def(&observer, sizeof observer));
    observer.has_self = true;
    observer.self = id;
    observer.views = &run->view;
    observer.view_count = 1;
    check(ambit_interest_add_observer(run->interest, id, &observer));
}

static void step(replay* run) {
    for (ambit_id id = 0; id < MAX_IDS; ++id) {
        if (run->has_row[id] && !run->exists[id]) {
            add_walker(run, id);
        } else if (!run->has_row[id] && run->exists[id]) {
            check(ambit_interest_remove_entity(run->interest, id));
            check(ambit_interest_remove_observer(run->interest, id));
        }
        run->exists[id] = run->has_row[id];
        run->has_row[id] = false;
    }
    check(ambit_interest_move_entities(run->interest, run->ids, run->positions, run->count));
    run->count = 0;

    const ambit_change* changes;
    size_t count;
    check(ambit_interest_step(run->interest, &changes, &count));
    for (size_t i = 0; i < count; ++i) {
        printf("%s %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", changes[i].entered ? "enter" : "leave",
               run->tick, changes[i].observer, changes[i].entity);
    }
}

static int trace(char** arguments) {
    static replay run;
    ambit_interest_def def;
    check(ambit_default_interest_def(&def, sizeof def));
    check(ambit_interest_create(&def, &run.interest));
    check(ambit_default_view_def(&run.view, sizeof run.view));
    run.view.radii = (ambit_radii){strtof(arguments[1], NULL), strtof(arguments[2], NULL)};
    run.view.shape = strcmp(arguments[3], "cone") == 0 ? AMBIT_VIEW_CONE : AMBIT_VIEW_CIRCLE;

    char line[256];
    FILE* file = fopen(arguments[0], "r");
    if (file == NULL) {
        perror(arguments[0]);
        return 1;
    }
    for (bool is_header = true; fgets(line, sizeof line, file) != NULL; is_header = false) {
        char* next = line;
        const uint64_t tick = strtoull(next, &next, 10);
        const ambit_id id = strtoull(next + 1, &next, 10);
        if (is_header) {
            continue;
        }
        if (run.count > 0 && tick != run.tick) {
            step(&run);
        }
        if (id >= MAX_IDS || run.has_row[id]) {
            fprintf(stderr, "an id is too large, or has two rows in a tick: %s", line);
            exit(1);
        }
        run.tick = tick;
        run.has_row[id] = true;
        run.ids[run.count] = id;
        run.positions[run.count].x = strtof(next + 1, &next);
        run.positions[run.count++].y = strtof(next + 1, &next);
    }
    step(&run);
    fclose(file);
    ambit_interest_destroy(run.interest);
    return 0;
}

/// Walks towards the nearest living player, and fires when the rifle is ready.
static void hunt(void* context, ambit_client* client) {
    uint64_t* next_shot = context;
    ambit_client_state state;
    const ambit_drawn *drawn, *prey = NULL;
    size_t count;
    check(ambit_client_get_state(client, &state, sizeof state));
    check(ambit_client_draw(client, &drawn, &count));

    ambit_arena_controls controls = {{0, 0}, 0, AMBIT_ARENA_NO_WEAPON};
    float least = INFINITY;
    for (size_t i = 0; i < count; ++i) {
        const float x = drawn[i].position.x - state.predicted.position.x;
        const float y = drawn[i].position.y - state.predicted.position.y;
        ambit_value health;
        if (drawn[i].entity != state.entity && x * x + y * y < least &&
            ambit_client_value(client, drawn[i].entity, "health", &health) == AMBIT_OK &&
            health.number > 0) {
            least = x * x + y * y;
            prey = &drawn[i];
            controls.move = (ambit_vec2){x, y};
        }
    }
    if (prey != NULL && state.input_number >= *next_shot) {
        ambit_server_info server;
        ambit_aim aim;
        double interval_s;
        check(ambit_client_get_server(client, &server, sizeof server));
        check(ambit_client_constant(client, "rifle.interval_s", &interval_s));
        check(ambit_client_aim_at(client, prey->position, &controls, sizeof controls, &aim));
        controls.aim = aim.heading;
        controls.fire = AMBIT_ARENA_RIFLE;
        *next_shot = state.input_number + (uint64_t)(interval_s * server.tick_rate) + 1;
    }
    check(ambit_client_set_input(client, &controls, sizeof controls));
}

static void print_set(const ambit_client* client, const ambit_client_state* state) {
    ambit_id ids[MAX_IDS];
    size_t count;
    check(ambit_client_entities(client, ids, MAX_IDS, &count));
    printf("set %" PRIu64, state->newest_tick);
    for (size_t i = 0; i < count; ++i) {
        if (ids[i] != state->entity) {
            printf(" %" PRIu64, ids[i]);
        }
    }
    printf("\n");
}

static int print_hits(const ambit_event* events, size_t count) {
    int hits = 0;
    for (size_t i = 0; i < count; ++i) {
        ambit_arena_verdict verdict;
        if (events[i].type == AMBIT_EVENT_MESSAGE && events[i].code == AMBIT_ARENA_VERDICT &&
            events[i].value.bytes.size >= sizeof verdict) {
            memcpy(&verdict, events[i].value.bytes.data, sizeof verdict);
            if (verdict.outcome == AMBIT_ARENA_HIT) {
                printf("hit %" PRIu64 "\n", verdict.target);
                ++hits;
            }
        }
    }
    return hits;
}

static int play(const char* url) {
    uint64_t next_shot = 0, next_set = 0, last_tick = 0;
    ambit_client_def def;
    ambit_client* client;
    check(ambit_default_client_def(&def, sizeof def));
    def.server = url;
    def.context = &next_shot;
    def.on_input = hunt;
    check(ambit_client_create(&def, &client));

    int hits = 0;
    ambit_server_info server = {0};
    ambit_client_state state = {0};
    for (const time_t began = time(NULL); state.phase != AMBIT_ENDED && time(NULL) < began + 60;) {
        const ambit_event* events;
        size_t count;
        check(ambit_client_update(client, 0.1, &events, &count));
        hits += print_hits(events, count);
        check(ambit_client_get_state(client, &state, sizeof state));
        if (state.phase != AMBIT_PLAYING) {
            continue;
        }
        if (server.observer == 0) {
            check(ambit_client_get_server(client, &server, sizeof server));
            printf("observer %" PRIu64 "\n", server.observer);
            next_set = state.newest_tick + server.tick_rate;
            last_tick = state.newest_tick + (uint64_t)4 * server.tick_rate;
        }
        if (state.newest_tick >= next_set) {
            print_set(client, &state);
            next_set = state.newest_tick + server.tick_rate / 5;
        }
        if (hits > 0 && state.newest_tick >= last_tick) {
            check(ambit_client_disconnect(client));
        }
    }
    const bool has_left = strcmp(state.end_reason, "left") == 0;
    if (!has_left) {
        fprintf(stderr, "after %d hits: %s %s\n", hits, state.end_reason, state.end_text);
    }
    ambit_client_destroy(client);
    return has_left ? 0 : 1;
}

int main(int argc, char** argv) {
    if (argc == 6 && strcmp(argv[1], "trace") == 0) {
        return trace(argv + 2);
    }
    if (argc == 3 && strcmp(argv[1], "play") == 0) {
        return play(argv[2]);
    }
    fprintf(stderr, "usage: accept trace FILE ENTER LEAVE circle|cone, or accept play URL\n");
    return 2;
}
