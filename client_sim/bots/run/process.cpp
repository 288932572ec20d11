#include "client_sim/bots/run/process.hpp"

#include <utility>

#include <sys/resource.h>
#include <unistd.h>
#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>

#include <thread>

namespace ambit::sim {

struct Process::State {
    boost::asio::io_context context{1};
    boost::asio::signal_set signals{context, SIGINT, SIGTERM};
    bool interrupted = false;
};

Process::Process() : state_(std::make_unique<State>()) {
    state_->signals.async_wait(
        [this](boost::system::error_code, int) { state_->interrupted = true; });
}

Process::~Process() = default;

bool Process::is_interrupted() {
    state_->context.poll();
    return state_->interrupted;
}

void Process::allow_sockets(std::size_t count) {
    constexpr std::size_t spare = 128;
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    if (limit.rlim_max < count + spare || setrlimit(RLIMIT_NOFILE, &limit) != 0) {
        throw std::invalid_argument("each bot needs a socket, and this process may open only " +
                                    std::to_string(limit.rlim_max) + " files; run `ulimit -n " +
                                    std::to_string(count + spare) +
                                    "` as root, or start several simulators");
    }
}

void Process::sleep(double seconds) {
    std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
}

std::uint64_t Process::unix_now() {
    return static_cast<std::uint64_t>(
        std::chrono::system_clock::to_time_t(std::chrono::system_clock::now()));
}

bool Process::errors_go_to_a_terminal() {
    return isatty(STDERR_FILENO) != 0;
}

}  // namespace ambit::sim
