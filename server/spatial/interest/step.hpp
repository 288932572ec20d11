#pragma once

#include "server/spatial/interest/set_updater.hpp"

namespace ambit::spatial {

/// Runs steps over an index.
///
/// A set changes little from one step to the next, so it is not recomputed. One search serves a
/// whole leaf of observers; a vector scan of old and new positions finds the few pairs that crossed
/// a ring; and only those touch a set. Observers whose rules the rings cannot vouch for (a cone, a
/// filter, walls, a cap that binds) are judged in full instead.
class InterestStep {
public:
    explicit InterestStep(InterestIndex& index) : index_(index) {}

    void run(Workers& workers);

    [[nodiscard]] std::span<const Change> changes() const { return changes_; }

private:
    /// A leaf of observers or, with no space, one observer that is in no tree.
    struct Job {
        const Space* space = nullptr;
        Leaf leaf;
        Box bounds;
        Slot observer = no_slot;
        std::size_t cost_before = 0;
    };

    struct alignas(64) Worker {
        explicit Worker(InterestIndex& index) : updater(index) {}

        SetUpdater updater;
        std::vector<Leaf> leaves;
        Candidates nearby;
        Candidates movers;
        std::vector<MovingObserver> moving;
        std::vector<MovingObserver> resting;
        std::vector<Slot> ranged;
        std::vector<Suspect> suspects;
        std::size_t first_change = 0;
    };

    void list_jobs();
    void update_sets(std::size_t part);
    void scan(const Job& job, Worker& worker) const;
    void scan_unusual(const MovingObserver& mover, Worker& worker) const;
    void publish(std::size_t part);
    void update_seen_by(std::span<const SlotChange> changes, std::size_t part) const;

    InterestIndex& index_;
    std::vector<Job> jobs_;
    std::size_t total_cost_ = 0;
    std::vector<Worker> workers_;
    std::size_t parts_ = 1;
    std::vector<Change> changes_;
};

}  // namespace ambit::spatial
