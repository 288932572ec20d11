#pragma once

#include "server/spatial/interest/step/cap.hpp"
#include "server/spatial/interest/step/occlusion.hpp"
#include "server/spatial/interest/step/offspring.hpp"
#include "server/spatial/interest/step/search.hpp"

namespace ambit::spatial {

/// Works out a cohort's sets afresh, one rule at a time, and lists how they differ from the last
/// step's. Each job has one.
class CohortUpdater {
public:
    explicit CohortUpdater(InterestIndex& index) : index_(index) {}

    /// Call it before the first `update` of a step.
    void begin_step() {
        sheet_.begin_step(index_.entities.positions);
        occlusion_.begin_step();
    }

    /// With `check_keys`, it also notes which observers have strayed from the cohort.
    void update(std::uint32_t cohort, bool check_keys, SetTable& table, Column<Change>& changes);

    [[nodiscard]] const Sheet& sheet() const { return sheet_; }

private:
    /// The bits of `now` as a rule found them, from which the reason for a leave is read.
    struct Stage {
        ObserverBits observers = 0;
        Column<ObserverBits> before;

        [[nodiscard]] bool reached(std::uint32_t row, ObserverBits bit) const {
            return (observers & bit) != 0 && (before[row] & bit) != 0;
        }
    };

    /// An entity, and the observers in its `always_for`.
    struct Always {
        Slot entity;
        ObserverBits audience;
    };

    /// A bit that differs between `was` and `now`.
    struct Flip {
        std::uint32_t row;
        std::uint32_t observer;
    };

    void note_strays();
    void recall_sets();
    void add_always();
    void remove_selves();
    void apply_filter();
    /// Returns false if the rule applies to nobody.
    bool begin_stage(Stage& stage, ObserverBits observers);
    void apply_walls_and_cap(SetTable& table);
    std::span<const std::uint32_t> changed_rows();
    void list_changes(std::span<const std::uint32_t> rows, Column<Change>& changes);
    [[nodiscard]] Reason reason_to_enter(std::uint32_t row, ObserverBits bit) const;
    Reason reason_to_leave(std::uint32_t row, unsigned observer);

    InterestIndex& index_;
    Lookouts lookouts_{index_};
    Sheet sheet_{index_.trees};
    Search search_{index_, lookouts_, sheet_};
    Occlusion occlusion_{index_, lookouts_, sheet_};
    Cap cap_{index_.entities, lookouts_, sheet_};
    Offspring offspring_{index_, lookouts_, sheet_};
    /// By row: the observers in its `always_for`. Empty if no row has any.
    Column<ObserverBits> always_;
    Column<Always> listed_always_;
    Column<EntityId> ids_;
    Column<Flip> flips_;
    Stage filter_;
    Stage walls_;
    Stage crowding_;
};

}  // namespace ambit::spatial
