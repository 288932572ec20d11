// write_ticket_run DIR records a run for a support ticket, for the tests of the inspector's page.
// With --cluster, it records the runs of three nodes, each in a subfolder.

#include "tests/inspector/cluster_run.hpp"
#include "tests/inspector/ticket_run.hpp"

#include <iostream>
#include <string_view>

int main(int argc, char** argv) {
    if (argc == 3 && std::string_view(argv[2]) == "--cluster") {
        const ambit::test::ClusterRun runs(argv[1], {.has_subfolders = true});
        return 0;
    }
    if (argc != 2) {
        std::cerr << "usage: write_ticket_run DIR [--cluster]\n";
        return 2;
    }
    ambit::Journal journal(ambit::test::TicketRun::options(argv[1]));
    const ambit::test::TicketRun run(journal);
}
