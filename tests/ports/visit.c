// usage: visit URL [trust]
// Joins as a guest, and plays 30 ticks over a WebSocket. `trust` has it trust the file 日本.pem.

#include "check.h"

#include <time.h>

int main(int argc, char** argv) {
    ambit_client_def def;
    ambit_client* client;
    check(ambit_default_client_def(&def, sizeof def));
    def.server = argv[1];
    def.use_websocket = true;
    def.trusted_certificates = argc > 2 ? "日本.pem" : NULL;
    check(ambit_client_create(&def, &client));

    ambit_client_state state = {0};
    const time_t end = time(NULL) + 60;
    while (state.phase != AMBIT_ENDED && state.input_number < 30 && time(NULL) < end) {
        const ambit_event* events;
        size_t count;
        check(ambit_client_update(client, 0.1, &events, &count));
        check(ambit_client_get_state(client, &state, sizeof state));
    }
    printf("%s\n", state.end_text);
    ambit_client_destroy(client);
    return state.phase == AMBIT_PLAYING && state.input_number >= 30 ? 0 : 1;
}
