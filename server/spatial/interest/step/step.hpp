#pragma once

#include "server/spatial/interest/step/cohort_updater.hpp"

#include <memory>

namespace ambit::spatial {

/// Runs steps over an index, and holds the sets that they make.
///
/// A set is not a container. Nearby observers form a cohort, which has a word for each entity near
/// it and a bit in that word for each observer. A step computes every word afresh from the present
/// positions and rules, and reports the bits that changed. So each rule is one more mask, and a
/// jump, a spawn or an edit needs no handling of its own.
class InterestStep {
public:
    explicit InterestStep(InterestIndex& index) : index_(index) {}

    void run(Workers& workers);

    [[nodiscard]] std::span<const Change> changes() const { return changes_.all(); }

    [[nodiscard]] std::size_t set_size(Slot observer) const {
        const Cohort* cohort = index_.cohorts.cohort_of(observer);
        return cohort ? cohort->lookouts[index_.cohorts.place_of(observer).index].set_size : 0;
    }
    [[nodiscard]] bool sees(Slot observer, Slot entity) const;

    /// Calls `visit(entity)` for each member of the observer's set.
    template <class Visit>
    void for_members_of(Slot observer, Visit visit) const {
        if (const Cohort* cohort = index_.cohorts.cohort_of(observer)) {
            const unsigned at = index_.cohorts.place_of(observer).index;
            const std::span<const ObserverBits> bits = cohort->rows.observers();
            for (std::size_t row = 0; row < bits.size(); ++row) {
                if ((bits[row] >> at & 1) != 0) {
                    visit(cohort->rows.entities()[row]);
                }
            }
        }
    }

    /// Calls `visit(observer)` for each set that holds the entity, in no fixed order.
    template <class Visit>
    void for_observers_of(Slot entity, Visit visit) const {
        for_rows_of(entity, [&](ObserverBits bits, const Cohort& cohort) {
            for_bits(bits, [&](unsigned at) { visit(cohort.observers[at]); });
        });
    }

private:
    /// One share of the cohorts, and the memory that it needs. A job keeps its memory whichever
    /// thread runs it, so that none allocates for having been quicker than usual.
    struct alignas(64) Job {
        explicit Job(InterestIndex& index) : updater(index) {}

        CohortUpdater updater;
        /// This step's and the last's, by turns.
        std::array<SetTable, 2> tables;
        std::vector<Slot> strays;
        Column<Change> changes;
    };

    /// Calls `visit(bits, cohort)` for each of the entity's rows.
    template <class Visit>
    void for_rows_of(Slot entity, Visit visit) const {
        const EntityTrees::Lane filed = index_.trees.lane_of(entity);
        for (const auto& job : jobs_) {
            SetTable& table = job->tables[steps_ % 2];
            const auto follow = [&](Slot first, std::uint32_t lane) {
                table.for_links_of(
                    first, job->updater.sheet().last_link_of(first), [&](const RowLink& link) {
                        if (lane < link.rows) {
                            visit(table.observers[link.row + lane], index_.cohorts[link.cohort]);
                        }
                    });
            };
            follow(entity, 0);
            if (filed.lane != 0) {
                follow(filed.first, filed.lane);
            }
        }
    }

    /// Calls `work(job, first, end)` for each job, with its share of `items`.
    template <class Work>
    void share_out(Workers& workers, std::size_t items, const Work& work);

    void close_removed();
    void file_entities(Workers& workers);
    void file_observers();
    void update_sets(Workers& workers);
    void plan_tables();
    void update_cohorts(Job& job, std::size_t first, std::size_t end, Column<Change>& changes);

    InterestIndex& index_;
    std::uint64_t steps_ = 0;
    std::vector<std::unique_ptr<Job>> jobs_;
    /// How many of them this step uses.
    std::size_t job_count_ = 0;
    /// The room that each job's tables were last given, by column.
    std::array<std::size_t, 4> planned_{};
    std::vector<Slot> slots_;
    Column<Change> changes_;
    /// How many changes the step before the last made.
    std::size_t changes_before_ = 0;
};

}  // namespace ambit::spatial
