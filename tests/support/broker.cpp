#include "tests/support/broker.hpp"

#include <csignal>
#include <cstdlib>
#include <sstream>

namespace ambit::test {
namespace {

std::string find_broker() {
    const char* const path = std::getenv("PATH");  // NOLINT(concurrency-mt-unsafe)
    std::istringstream folders(std::string(path != nullptr ? path : "") +
                               ":/usr/sbin:" AMBIT_BROKER_FOLDER);
    for (std::string folder; std::getline(folders, folder, ':');) {
        const std::filesystem::path program = std::filesystem::path(folder) / "nats-server";
        if (std::error_code ignored; is_regular_file(program, ignored)) {
            return absolute(program);
        }
    }
    throw std::runtime_error("this test needs nats-server, which `./dev test` fetches");
}

}  // namespace

Broker::Broker(const std::string& config, bool has_jetstream) {
    const std::string store = "jetstream { store_dir: '" + folder_.path().string() + "' }\n";
    folder_.write("nats.conf", (has_jetstream ? store : "") + config + '\n');
    start();
}

void Broker::start() {
    const std::string port = address_.empty() ? "-1" : address_.substr(address_.find(':') + 1);
    child_.emplace(find_broker(),
                   Arguments{"-c", folder_.path() / "nats.conf", "-a", "127.0.0.1", "-p", port});
    address_ = child_->word_after("Listening for client connections on");
}

void Broker::kill() {
    child_.reset();
}

void Broker::freeze() const {
    child_.value().freeze();
}

void Broker::thaw() const {
    child_.value().signal(SIGCONT);
}

}  // namespace ambit::test
