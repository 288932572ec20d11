#pragma once

#include "server/spatial/interest/judge.hpp"
#include "server/spatial/interest/ranking.hpp"

namespace ambit::spatial {

/// A change, before its slots are turned into the caller's ids.
struct SlotChange {
    Slot observer;
    Slot entity;
    float distance_squared;
    bool entered;
    Reason reason;
};

/// Judges pairs and changes observers' sets. Each worker has one, and observers of its own.
class SetUpdater {
public:
    explicit SetUpdater(InterestIndex& index) : index_(index), ranking_(index.entities.roster) {}

    /// In a `Suspect`, asks for every pair of its observer to be judged.
    static constexpr Slot every_entity = no_slot;
    /// In a `Suspect`, says that the ring test did not find it.
    static constexpr float unmeasured = -1;

    /// Each observer's suspects must be together.
    void settle(std::span<const Suspect> suspects);

    /// Works out an observer's whole set afresh.
    void reassess(Slot observer);

    std::vector<SlotChange> changes;

private:
    struct Judged {
        Slot entity;
        bool member;
        Judgement judgement;
    };
    struct Child {
        std::uint32_t depth;
        Slot entity;

        friend auto operator<=>(const Child&, const Child&) = default;
    };

    void settle_by_rings(const Suspect& suspect, Membership& membership);
    void settle_by_rules(Slot observer, Slot entity);
    void judge_all(Slot observer, const Judge& judge);
    void expire_lingering(Slot observer);
    bool cut_to(std::uint32_t max_visible);
    void note_children_of(EntityId parent);
    void note_child(Slot entity);
    void settle_children(Slot observer, std::size_t first_change);
    void apply(Slot observer, Slot entity, const Judgement& judgement);

    InterestIndex& index_;
    std::vector<Judged> judged_;
    std::vector<Judged*> ranked_;
    std::vector<Ranking::Rank> ranks_;
    Ranking ranking_;
    Vantage vantage_;
    std::vector<Child> children_;
    std::vector<Lingering> lingering_;
    std::vector<Leaf> leaves_;
    Candidates candidates_;
    /// The round in which each entity was last judged, so that none is judged twice.
    std::vector<std::uint32_t> judged_in_;
    std::uint32_t round_ = 0;
};

}  // namespace ambit::spatial
