#pragma once

#include "tests/support/temp_folder.hpp"

#include <sys/types.h>

#include <optional>
#include <vector>

namespace ambit::test {

using Arguments = std::vector<std::string>;

/// One of the build's programs, or one with an absolute path, running in a folder of its own. It is
/// killed if it outlives this.
class Child {
public:
    Child(const std::string& program, const Arguments& arguments);
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child();

    /// The exit status, or 128 and the signal that ended it.
    int wait();
    void signal(int number) const;
    /// Sends SIGSTOP, and waits until it has stopped.
    void freeze() const;
    /// From now on, a write that would make any of its files longer fails, as on a full disk. With
    /// no size, the limit is lifted.
    void limit_file_size(std::optional<std::size_t> bytes) const;

    /// What it has printed so far.
    [[nodiscard]] std::string out() const { return read_file(folder() / "stdout"); }
    [[nodiscard]] std::string err() const { return read_file(folder() / "stderr"); }
    /// Waits for a word or a phrase on standard error, and gives the next word. Throws if none
    /// comes.
    std::string word_after(const std::string& word);

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_.path(); }

private:
    bool reap(int options);

    TempFolder folder_;
    pid_t pid_ = 0;
    std::optional<int> status_;
};

/// `ambit-server`'s arguments for free ports, a report in report.json, and these settings.
Arguments server_arguments(const std::vector<std::string>& settings);

}  // namespace ambit::test
