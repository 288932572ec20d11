#pragma once

#include "server/base/block_pool.hpp"
#include "server/spatial/interest/set_table.hpp"

#include <array>
#include <bit>
#include <map>

namespace ambit::spatial {

/// Calls `visit(index)` for each bit that is set, from the lowest.
template <class Visit>
void for_bits(ObserverBits bits, Visit visit) {
    for (; bits != 0; bits &= bits - 1) {
        visit(static_cast<unsigned>(std::countr_zero(bits)));
    }
}

/// Up to 32 observers of one space that are near each other. They share one search of the entities,
/// and one run of rows in a `SetTable`.
struct Cohort {
    static constexpr unsigned capacity = 32;

    /// An observer's place along a curve that fills the plane. Its slot breaks ties.
    struct Key {
        std::uint64_t along = 0;
        Slot observer = 0;

        friend auto operator<=>(const Key&, const Key&) = default;
    };

    /// What every step needs of an observer, copied from its rules. A cohort keeps these and the
    /// sights together, since fetching them from all over memory would cost more than the step.
    struct Lookout {
        ObserverId id = 0;
        /// The slot of its own entity, as of the last step.
        Slot self = no_slot;
        /// The row that its own entity had, and probably still has.
        std::uint32_t self_row = 0;
        Layers layers = 0;
        std::uint32_t max_visible = 0;
        std::uint32_t set_size = 0;
        std::uint16_t first_sight = 0;
        std::uint8_t sights = 0;
        bool has_self = false;
        bool filtered = false;
        bool has_line_of_sight = false;
        bool measures_height = false;
        /// It has no filter, line of sight, height or cap, and sees every layer.
        bool is_plain = false;
    };

    static Key key_for(Slot observer, Vec2 viewpoint);

    [[nodiscard]] unsigned size() const { return static_cast<unsigned>(std::popcount(used)); }

    SpaceId space = 0;
    ObserverBits used = 0;
    /// Those that joined since the last step, whose sets are not yet in `rows`.
    ObserverBits arrived = 0;
    /// Those of `arrived` whose sets are inherited.
    ObserverBits heirs = 0;
    /// Those whose keys have left the cohort's stretch of the curve.
    ObserverBits strayed = 0;
    /// Those that have left, arrived or been given new rules since their rules were last copied.
    ObserverBits outdated = 0;
    /// Those whose sets did not change in the last step, and that have not been edited since.
    ObserverBits settled = 0;
    TableRange rows;
    /// The lookouts' sights, in a block of 2^`sights_order`.
    std::span<Sight> sights;
    unsigned sights_order = 0;
    std::array<Lookout, capacity> lookouts{};
    std::array<Slot, capacity> observers{};
    /// The cohort's stretch is from `first_key` up to `end_key`, where the next one's begins.
    Key first_key;
    Key end_key{~std::uint64_t{0}, no_slot};
    std::array<std::uint64_t, capacity> along{};
};

/// Sorts observers into cohorts. Only the speed of a step, and the order of its changes, depend on
/// who is with whom. So an observer that walks away may stay in its cohort for a few steps.
class Cohorts {
public:
    static constexpr std::uint32_t none = ~std::uint32_t{0};

    /// Where an observer is filed.
    struct Place {
        std::uint32_t cohort = none;
        std::uint8_t index = 0;
        /// For one that has `arrived`: its bit in `old_rows`, which hold its set.
        std::uint8_t old_index = 0;
        std::uint32_t old_set_size = 0;
        TableRange old_rows;
    };

    /// The observer keeps its set, if it had one.
    void insert(SpaceId space, Cohort::Key key);
    /// Has an observer that is new, and will move no more in this step, recall bit 0 of the rows.
    void bequeath(Slot observer, const TableRange& rows) {
        Place& place = places_[observer];
        place.old_rows = rows;
        place.old_index = 0;
        cohorts_[place.cohort].heirs |= ObserverBits{1} << place.index;
    }
    void take_out(Slot observer);
    /// Takes the observer out and forgets its set.
    void erase(Slot observer);
    /// Has the next step copy the observer's rules again.
    void outdate(Slot observer);
    /// Copies the position, height and facing of one of the observer's views.
    void move_sight(Slot observer, std::size_t which, const View& view);
    /// Replaces a cohort's sights. Workers may call it at once, for different cohorts.
    void set_sights(Cohort& cohort, std::span<const Sight> sights);
    /// A step calls this before any `insert`, which relies on the keys being in order.
    void refile_strays();
    /// Joins small cohorts, and lists them all in `in_order`.
    void regroup();

    [[nodiscard]] std::span<const std::uint32_t> in_order() const { return in_order_; }
    [[nodiscard]] Cohort& operator[](std::uint32_t cohort) { return cohorts_[cohort]; }
    [[nodiscard]] const Cohort& operator[](std::uint32_t cohort) const { return cohorts_[cohort]; }
    [[nodiscard]] const Place& place_of(Slot observer) const { return places_[observer]; }
    /// Null for an observer that no step has seen.
    [[nodiscard]] const Cohort* cohort_of(Slot observer) const {
        const bool filed = observer < places_.size() && places_[observer].cohort != none;
        return filed ? &cohorts_[places_[observer].cohort] : nullptr;
    }

private:
    using Line = std::vector<std::uint32_t>;

    struct Stray {
        SpaceId space;
        Cohort::Key key;
    };

    std::uint32_t add_cohort(SpaceId space);
    void seat(std::uint32_t index, Cohort::Key key);
    void make_room(Line& line, std::size_t at);
    /// Moves observers between two neighbours, so that the first has `count` of them.
    void share(std::uint32_t first, std::uint32_t second, unsigned count);

    BlockPool<Sight> sight_pool_;
    std::vector<Cohort> cohorts_;
    std::vector<std::uint32_t> spare_;
    /// Each space's cohorts, along the curve.
    std::map<SpaceId, Line> lines_;
    std::vector<std::uint32_t> in_order_;
    std::vector<Place> places_;
    std::vector<Stray> strays_;
};

}  // namespace ambit::spatial
