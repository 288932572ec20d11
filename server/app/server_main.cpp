#include "server/arena/arena_game.hpp"

#include <ambit/server/server.hpp>

int main(int argc, char** argv) {
    ambit::arena::ArenaGame game;
    return ambit::run_server(game, argc, argv);
}
