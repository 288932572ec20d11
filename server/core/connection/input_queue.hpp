#pragma once

#include "server/base/prefetch.hpp"

#include <ambit/rules/game_rules.hpp>

namespace ambit::core {

/// One client's inputs, from their arrival until their tick. Each number is used at most once and
/// never early, which is all that it takes to stop a client from running its clock fast.
class InputQueue {
public:
    static constexpr Tick max_lead = 48;

    struct QueuedInput {
        Tick number = 0;
        Moment claimed = 0;
        Blob data;
    };

    /// Inputs for earlier ticks will be ignored, since an earlier connection may have sent them.
    void open(Tick now) { first_ = now; }

    /// False if it is too early. Repeats, and inputs overtaken by later ones, are ignored.
    bool add(const QueuedInput& input, Tick now) {
        if (input.number > now + max_lead) {
            return false;
        }
        if (input.number > newest_) {
            newest_ = input.number;
            if (input.number >= first_) {
                waiting_.push_back(input);
            }
        }
        return true;
    }

    /// The next input that is due, after dropping those more than `max_lateness` behind.
    std::optional<QueuedInput> take(Tick now, Tick max_lateness) {
        auto next = waiting_.begin();
        for (; next != waiting_.end() && next->number + max_lateness < now; ++next) {
            done_ = next->number;
        }
        std::optional<QueuedInput> taken;
        if (next != waiting_.end() && next->number <= now) {
            taken = *next++;
            done_ = taken->number;
        }
        waiting_.erase(waiting_.begin(), next);
        return taken;
    }

    [[nodiscard]] bool has(Tick number) const {
        return std::any_of(waiting_.begin(), waiting_.end(),
                           [&](const QueuedInput& input) { return input.number == number; });
    }

    /// For a handoff: those that wait, and the number below which any is ignored; and the reverse.
    [[nodiscard]] std::span<const QueuedInput> waiting() const { return waiting_; }
    [[nodiscard]] Tick first() const { return first_; }
    void restore(std::vector<QueuedInput> waiting, Tick first, Tick newest, Tick done) {
        waiting_ = std::move(waiting);
        first_ = first;
        newest_ = newest;
        done_ = done;
    }

    void prefetch() const {
        base::prefetch(waiting_.data(), std::min(waiting_.size() + 1, waiting_.capacity()));
    }

    /// The highest number received, and the highest applied or dropped; 0 for none.
    [[nodiscard]] Tick newest() const { return newest_; }
    [[nodiscard]] Tick done() const { return done_; }

private:
    std::vector<QueuedInput> waiting_;
    Tick first_ = 0;
    Tick newest_ = 0;
    Tick done_ = 0;
};

}  // namespace ambit::core
