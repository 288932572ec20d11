#pragma once

#include "server/base/assert.hpp"
#include "server/base/id_table.hpp"

#include <span>

namespace ambit::spatial {

/// The ids of one kind of thing, and what the caller has done to them since the last step. A
/// removed one keeps its slot until then, because sets still name it.
class Roster {
public:
    [[nodiscard]] Slot find(std::uint64_t id) const { return live_.find(id); }

    /// The slot that the id had in the last step, even if it has been removed since.
    [[nodiscard]] Slot find_stepped(std::uint64_t id) const {
        const Slot departed = departed_.find(id);
        return departed != no_slot ? departed_slots_[departed] : find(id);
    }

    [[nodiscard]] const std::uint64_t& id_of(Slot slot) const { return live_.id_of(slot); }
    [[nodiscard]] bool is_live(Slot slot) const { return states_[slot].live; }
    /// Whether `find(id)` would give the slot, which may be any number.
    [[nodiscard]] bool names(Slot slot, std::uint64_t id) const {
        return slot < slots() && id_of(slot) == id && is_live(slot);
    }
    [[nodiscard]] Slot slots() const { return static_cast<Slot>(live_.slots()); }

    Slot add(std::uint64_t id) {
        const Slot slot = live_.insert(id);
        states_.resize(slots());
        states_[slot] = {.live = true};
        touch(slot);
        return slot;
    }

    void touch(Slot slot) {
        if (!std::exchange(states_[slot].edited, true)) {
            edited_.push_back(slot);
        }
    }

    /// Has the id listed among the changed ones, without counting as an edit for the step.
    void mention(Slot slot) {
        if (!std::exchange(states_[slot].mentioned, true)) {
            mentioned_.push_back(slot);
        }
    }

    void remove(Slot slot) {
        AMBIT_ASSERT(is_live(slot));
        touch(slot);
        live_.unlink(slot);
        states_[slot].live = false;
        if (states_[slot].stepped) {
            const Slot departed = departed_.insert(id_of(slot));
            departed_slots_.resize(departed_.slots());
            departed_slots_[departed] = slot;
        }
    }

    /// Every slot that was added, touched or removed, once.
    [[nodiscard]] std::span<const Slot> edited() const { return edited_; }

    void end_step() {
        changed_ids_.clear();
        removed_ids_.clear();
        changed_ids_.reserve(edited_.capacity() + mentioned_.capacity());
        for (const Slot slot : mentioned_) {
            states_[slot].mentioned = false;
            if (!states_[slot].edited) {
                changed_ids_.push_back(id_of(slot));
            }
        }
        mentioned_.clear();
        for (const Slot slot : edited_) {
            if (is_live(slot)) {
                changed_ids_.push_back(id_of(slot));
                states_[slot] = {.live = true, .stepped = true};
                continue;
            }
            if (states_[slot].stepped) {
                removed_ids_.push_back(id_of(slot));
                departed_.erase(departed_.find(id_of(slot)));
            }
            live_.release(slot);
        }
        edited_.clear();
    }

    [[nodiscard]] std::span<const std::uint64_t> changed_ids() const { return changed_ids_; }
    [[nodiscard]] std::span<const std::uint64_t> removed_ids() const { return removed_ids_; }

private:
    struct State {
        bool live = false;
        bool stepped = false;
        bool edited = false;
        bool mentioned = false;
    };

    IdTable live_;
    IdTable departed_;
    std::vector<Slot> departed_slots_;
    std::vector<State> states_;
    std::vector<Slot> edited_;
    std::vector<Slot> mentioned_;
    std::vector<std::uint64_t> changed_ids_;
    std::vector<std::uint64_t> removed_ids_;
};

}  // namespace ambit::spatial
