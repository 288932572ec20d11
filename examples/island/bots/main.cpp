#include "bots/adventurer.hpp"

int main(int argc, char** argv) {
    return ambit::run_simulator(island::bot_game(), argc, argv);
}
