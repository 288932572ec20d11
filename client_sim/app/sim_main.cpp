#include <ambit/rules/arena.hpp>
#include <ambit/sim/simulator.hpp>

int main(int argc, char** argv) {
    return ambit::run_simulator({.rules = ambit::arena::rules()}, argc, argv);
}
