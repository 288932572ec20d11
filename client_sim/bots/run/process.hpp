#pragma once

#include <cstdint>
#include <memory>

namespace ambit::sim {

/// What the simulator needs of the operating system, other than sockets.
class Process {
public:
    /// Takes over SIGINT and SIGTERM.
    Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    [[nodiscard]] bool is_interrupted();

    /// Raises the limit on open files. Throws std::invalid_argument, saying how, if it cannot.
    static void allow_sockets(std::size_t count);
    static void sleep(double seconds);
    [[nodiscard]] static std::uint64_t unix_now();
    [[nodiscard]] static bool errors_go_to_a_terminal();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace ambit::sim
