// usage: unload URL
// Loads and frees ambit.dll as an editor does, with threads that have used it ending both before
// and after it is freed. A fault in the library's per-thread data crashes this program.

#include <ambit/ambit.h>

#include <windows.h>

#include <stdio.h>
#include <stdlib.h>

#define CALL(name, ...) \
    ((__typeof__(&name))(void (*)(void))GetProcAddress(library, #name))(__VA_ARGS__)

enum { ITEMS = 100 };

static HMODULE library;
static HANDLE has_queried, is_freed;

static void require(bool is_true, const char* what) {
    if (!is_true) {
        fprintf(stderr, "cannot %s\n", what);
        exit(1);
    }
}

static DWORD WINAPI query(void* outlives_library) {
    ambit_quadtree_def def;
    ambit_quadtree* tree;
    ambit_item items[ITEMS] = {0};
    ambit_id found[ITEMS];
    size_t count = 0;
    const ambit_box all = {{-1, -1}, {1, 1}};
    for (ambit_id id = 0; id < ITEMS; ++id) {
        items[id].id = id;
        items[id].layers = 1;
    }
    CALL(ambit_default_quadtree_def, &def, sizeof def);
    require(CALL(ambit_quadtree_create, &def, NULL) != AMBIT_OK, "get an error");
    require(CALL(ambit_quadtree_create, &def, &tree) == AMBIT_OK, "make a tree");
    CALL(ambit_quadtree_insert, tree, items, ITEMS);
    CALL(ambit_quadtree_query_box, tree, &all, 1, found, ITEMS, &count);
    require(count == ITEMS, "query the tree");
    CALL(ambit_quadtree_destroy, tree);
    if (outlives_library != NULL) {
        SetEvent(has_queried);
        WaitForSingleObject(is_freed, INFINITE);
    }
    return 0;
}

/// Starts the threads, sockets and TLS of a client, and leaves while they are at work.
static void dial(const char* url) {
    ambit_client_def def;
    ambit_client* client;
    const ambit_event* events;
    size_t count;
    CALL(ambit_default_client_def, &def, sizeof def);
    def.server = url;
    require(CALL(ambit_client_create, &def, &client) == AMBIT_OK, "make a client");
    for (int i = 0; i < 5; ++i) {
        CALL(ambit_client_update, client, 0.01, &events, &count);
    }
    CALL(ambit_client_destroy, client);
}

static void join(HANDLE thread) {
    require(WaitForSingleObject(thread, 20000) == WAIT_OBJECT_0, "end a thread");
    CloseHandle(thread);
}

int main(int argc, char** argv) {
    require(argc == 2, "tell the URL");
    has_queried = CreateEventW(NULL, FALSE, FALSE, NULL);
    is_freed = CreateEventW(NULL, FALSE, FALSE, NULL);
    for (int round = 0; round < 10; ++round) {
        library = LoadLibraryW(L"ambit.dll");
        require(library != NULL, "load ambit.dll");
        query(NULL);
        dial(argv[1]);
        for (int i = 0; i < 10; ++i) {
            join(CreateThread(NULL, 0, query, NULL, 0, NULL));
        }
        HANDLE late = CreateThread(NULL, 0, query, &late, 0, NULL);
        WaitForSingleObject(has_queried, INFINITE);
        FreeLibrary(library);
        require(GetModuleHandleW(L"ambit.dll") == NULL, "free ambit.dll");
        SetEvent(is_freed);
        join(late);
    }
    return 0;
}
