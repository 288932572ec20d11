#include "server/island.hpp"
#include "server/saves/file_saves.hpp"

#include <ambit/server/server.hpp>

#include <iostream>

int main(int argc, char** argv) {
    island::FileSaves saves("saves");
    island::Island game(saves);
    const int status = ambit::run_server(game, argc, argv);
    for (const auto& [what, count] : game.totals()) {
        std::cout << what << ": " << count << '\n';
    }
    return status;
}
