#include "tests/support/child.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <sstream>
#include <thread>

namespace ambit::test {

Child::Child(const std::string& program, const Arguments& arguments) {
    // Tests are in the build's tests/NAME, and benchmarks beside the programs.
    const std::filesystem::path own_folder =
        std::filesystem::read_symlink("/proc/self/exe").parent_path();
    Arguments words{std::filesystem::exists(own_folder / program)
                        ? own_folder / program
                        : own_folder / "../../bin" / program};
    words.insert(words.end(), arguments.begin(), arguments.end());
    std::vector<char*> pointers(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) {
        pointers[i] = words[i].data();
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, folder().c_str());
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "stdout", O_WRONLY | O_CREAT, 0666);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "stderr", O_WRONLY | O_CREAT, 0666);
    const int error = posix_spawn(&pid_, pointers[0], &actions, nullptr, pointers.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        throw std::runtime_error("cannot start " + words[0]);
    }
}

Child::~Child() {
    signal(SIGKILL);
    wait();
}

bool Child::reap(int options) {
    if (int status = 0; !status_ && waitpid(pid_, &status, options) == pid_) {
        status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
    return status_.has_value();
}

int Child::wait() {
    reap(0);
    return status_.value_or(-1);
}

void Child::signal(int number) const {
    if (!status_) {
        kill(pid_, number);
    }
}

void Child::freeze() const {
    signal(SIGSTOP);
    siginfo_t info{};
    waitid(P_PID, static_cast<id_t>(pid_), &info, WSTOPPED | WEXITED | WNOWAIT);
}

void Child::limit_file_size(std::optional<std::size_t> bytes) const {
    rlimit limit{};
    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = bytes.value_or(limit.rlim_max);
    if (prlimit(pid_, RLIMIT_FSIZE, &limit, nullptr) != 0) {
        throw std::runtime_error("cannot limit the size of the program's files");
    }
}

std::string Child::word_after(const std::string& word) {
    for (int attempt = 0; attempt < 6000; ++attempt) {
        const bool has_ended = reap(WNOHANG);
        const std::string text = err();
        std::istringstream lines(text.substr(0, text.rfind('\n') + 1));
        std::string said = " ";
        for (std::string each; lines >> each; said.append(each).push_back(' ')) {
            if (said.ends_with(' ' + word + ' ')) {
                return each;
            }
        }
        if (has_ended) {
            break;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    throw std::runtime_error("the program never said \"" + word + "\", but: " + err());
}

Arguments server_arguments(const std::vector<std::string>& settings) {
    Arguments arguments{"--report=report.json", "--set=net.udp_port=0", "--set=net.http_port=0",
                        "--set=admin.port=0"};
    for (const std::string& setting : settings) {
        arguments.push_back("--set=" + setting);
    }
    return arguments;
}

}  // namespace ambit::test
