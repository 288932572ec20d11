#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

namespace ambit::net::nats {

using Clock = std::chrono::steady_clock;

/// Carries lines for the operator from any thread to the tick's.
class Notices {
public:
    void say(std::string line) {
        const std::scoped_lock lock(mutex_);
        add(std::move(line));
    }

    /// For what may happen many times a second. Each line is said at most once in ten seconds, with
    /// the number of times that it has happened.
    void complain(const std::string& line) {
        const std::scoped_lock lock(mutex_);
        if (complaints_.size() == max_lines && !complaints_.contains(line)) {
            complaints_.clear();
        }
        Complaint& complaint = complaints_[line];
        ++complaint.count;
        if (const Clock::time_point now = Clock::now(); now >= complaint.quiet_until) {
            complaint.quiet_until = now + std::chrono::seconds(10);
            add(complaint.count == 1
                    ? line
                    : line + " (" + std::to_string(complaint.count) + " times so far)");
        }
    }

    std::vector<std::string> take() {
        const std::scoped_lock lock(mutex_);
        return std::exchange(lines_, {});
    }

private:
    /// If the tick stalls while more are said, the oldest go.
    static constexpr std::size_t max_lines = 64;

    struct Complaint {
        std::uint64_t count = 0;
        Clock::time_point quiet_until;
    };

    void add(std::string line) {
        if (lines_.size() == max_lines) {
            lines_.erase(lines_.begin());
        }
        lines_.push_back(std::move(line));
    }

    std::mutex mutex_;
    std::vector<std::string> lines_;
    std::map<std::string, Complaint> complaints_;
};

}  // namespace ambit::net::nats
