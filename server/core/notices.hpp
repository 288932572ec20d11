#pragma once

#include <functional>
#include <map>
#include <string>

namespace ambit::core {

/// Lines for the operator, at most one on each topic in ten seconds.
class Notices {
public:
    using Sink = std::function<void(const std::string&)>;

    explicit Notices(Sink sink) : sink_(std::move(sink)) {}

    /// `topic` must come from a small, fixed set.
    void say(const std::string& topic, const std::string& line, double now) {
        constexpr double quiet_s = 10;
        const auto [entry, is_new] = topics_.try_emplace(topic);
        Topic& state = entry->second;
        if (!is_new && now - state.said_at < quiet_s) {
            ++state.unsaid;
            return;
        }
        if (sink_) {
            sink_(state.unsaid == 0 ? line
                                    : line + " (and " + std::to_string(state.unsaid) + " like it)");
        }
        state = {now, 0};
    }

private:
    struct Topic {
        double said_at = 0;
        std::size_t unsaid = 0;
    };

    Sink sink_;
    std::map<std::string, Topic> topics_;
};

}  // namespace ambit::core
