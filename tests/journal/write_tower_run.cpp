// write_tower_run DIR records a small run with heights, for the tests of the inspector's page.

#include "tests/journal/tower_run.hpp"

#include <iostream>

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "usage: write_tower_run DIR\n";
        return 2;
    }
    ambit::Journal journal(ambit::test::options_in(argv[1]));
    const ambit::test::TowerRun run(journal);
}
