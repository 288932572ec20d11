#include "server/spatial/interest/step/step.hpp"

#include "server/base/prefetch.hpp"

#include <atomic>

namespace ambit::spatial {
namespace {

/// Enough that threads finish together. Each job has four bytes for each entity, hence the limit.
constexpr std::size_t jobs_per_part = 8;
constexpr std::size_t most_jobs = 32;

/// Each cohort looks for observers that have walked away from it once in this many steps.
constexpr std::uint64_t steps_between_checks = 16;

/// Up to this many rows are quicker to scan than an entity's links, of which a crowd makes many.
constexpr std::uint32_t most_rows_to_scan = 2048;

/// A first step can make a thousand times the changes of any later one, so a large list is freed if
/// it is far larger than `usual`.
void clear_and_trim(Column<Change>& changes, std::size_t usual) {
    changes.resize(0);
    if (changes.capacity() > (1U << 20) && usual < changes.capacity() / 32) {
        changes.release();
        changes.reserve(std::max<std::size_t>(4 * usual, 1U << 16));
    }
}

/// Growing a large list copies it, and for a moment takes twice its memory. This grows it early, to
/// fit what the cohorts so far suggest; room that is never used costs only address space.
void plan_room(Column<Change>& changes, std::size_t cohorts_done, std::size_t cohorts) {
    if (changes.size() > (1U << 18) && changes.size() > changes.capacity() / 4 * 3) {
        const std::size_t scale = std::min<std::size_t>(cohorts * 16 / cohorts_done, 256);
        if (changes.size() * scale / 16 > changes.capacity()) {
            changes.reserve(changes.size() * scale / 8);
        }
    }
}

}  // namespace

void InterestStep::run(Workers& workers) {
    const std::size_t last = changes_.size();
    const std::size_t usual = std::min(std::exchange(changes_before_, last), last);
    clear_and_trim(changes_, usual);
    for (const auto& job : jobs_) {
        clear_and_trim(job->changes, usual);
    }
    const std::size_t parts = workers.count();
    const std::size_t worth_sharing =
        index_.observers.roster.slots() / Cohort::capacity + index_.entities.roster.slots() / 4096;
    const std::size_t wanted = std::max(std::min(jobs_per_part * parts, most_jobs), parts);
    job_count_ = parts > 1 ? std::clamp<std::size_t>(worth_sharing, 1, wanted) : 1;
    close_removed();
    file_entities(workers);
    file_observers();
    update_sets(workers);
    index_.entities.end_step();
    index_.observers.roster.end_step();
}

bool InterestStep::sees(Slot observer, Slot entity) const {
    const Cohort* cohort = index_.cohorts.cohort_of(observer);
    if (cohort == nullptr) {
        return false;
    }
    ObserverBits bits = 0;
    if (const TableRange& rows = cohort->rows; rows.count <= most_rows_to_scan) {
        const std::size_t row = find_row(rows.entities(), entity);
        bits = row != rows.count ? rows.observers()[row] : 0;
    } else {
        for_rows_of(entity, [&](ObserverBits its, const Cohort& holder) {
            bits |= &holder == cohort ? its : 0;
        });
    }
    return (bits >> index_.cohorts.place_of(observer).index & 1) != 0;
}

template <class Work>
void InterestStep::share_out(Workers& workers, std::size_t items, const Work& work) {
    if (items == 0) {
        return;
    }
    while (jobs_.size() < job_count_) {
        jobs_.push_back(std::make_unique<Job>(index_));
    }
    std::atomic<std::size_t> next = 0;
    const auto take_jobs = [&](std::size_t) {
        for (std::size_t at; (at = next.fetch_add(1, std::memory_order_relaxed)) < job_count_;) {
            work(*jobs_[at], items * at / job_count_, items * (at + 1) / job_count_);
        }
    };
    if (job_count_ > 1) {
        // A reference fits inside std::function, which would allocate for the lambda.
        workers.run(std::cref(take_jobs));
    } else {
        take_jobs(0);
    }
}

void InterestStep::close_removed() {
    const Roster& entities = index_.entities.roster;
    Observers& observers = index_.observers;
    const auto leave = [&](Slot observer, Slot entity, Reason reason) {
        *changes_.extend(1) = {observers.roster.id_of(observer), entities.id_of(entity), infinity,
                               false, reason};
        const Cohorts::Place& place = index_.cohorts.place_of(observer);
        Cohort& cohort = index_.cohorts[place.cohort];
        --cohort.lookouts[place.index].set_size;
        cohort.settled &= ~(ObserverBits{1} << place.index);
    };
    for (const Slot entity : entities.edited()) {
        if (entities.is_live(entity)) {
            continue;
        }
        slots_.clear();
        for_observers_of(entity, [&](Slot observer) { slots_.push_back(observer); });
        std::ranges::sort(slots_);
        for (const Slot observer : slots_) {
            leave(observer, entity, Reason::destroyed);
        }
        for_rows_of(entity, [](ObserverBits& bits, const Cohort&) { bits = 0; });
    }
    for (const Slot observer : observers.roster.edited()) {
        if (!observers.roster.is_live(observer) && index_.cohorts.cohort_of(observer) != nullptr) {
            for_members_of(observer,
                           [&](Slot entity) { leave(observer, entity, Reason::observer_removed); });
            index_.cohorts.erase(observer);
        }
    }
}

void InterestStep::file_entities(Workers& workers) {
    const Entities& entities = index_.entities;
    const std::size_t room = entities.positions.size() / 8;
    share_out(workers, index_.trees.begin_upkeep(entities, index_.observers),
              [&](Job& job, std::size_t first, std::size_t end) {
                  job.strays.reserve(std::min(room, 4 * room / job_count_));
                  for (std::size_t batch = first; batch != end; ++batch) {
                      index_.trees.move_batch(batch, entities, job.strays);
                  }
              });
    slots_.clear();
    slots_.reserve(room);
    for (const auto& job : jobs_) {
        slots_.insert(slots_.end(), job->strays.begin(), job->strays.end());
        job->strays.clear();
    }
    index_.trees.end_upkeep(entities, index_.observers, slots_);
}

void InterestStep::file_observers() {
    Observers& observers = index_.observers;
    Cohorts& cohorts = index_.cohorts;
    for (const Slot slot : observers.roster.edited()) {
        const Cohort* cohort = cohorts.cohort_of(slot);
        if (cohort != nullptr && cohort->space != observers.rules[slot].space) {
            cohorts.take_out(slot);
        } else if (cohort != nullptr) {
            cohorts.outdate(slot);
        }
        if (!observers.rules[slot].sight_margin) {
            observers.lingering[slot] = {};
        }
    }
    cohorts.refile_strays();
    for (const Slot slot : observers.roster.edited()) {
        if (observers.roster.is_live(slot) && cohorts.cohort_of(slot) == nullptr) {
            const ObserverRules& rules = observers.rules[slot];
            const View view = rules.views.empty() ? View{} : rules.views[0];
            const Slot anchor = view.follows ? index_.entities.roster.find(*view.follows) : no_slot;
            const Vec2 viewpoint =
                anchor != no_slot ? index_.entities.positions[anchor] : view.position;
            cohorts.insert(rules.space, Cohort::key_for(slot, viewpoint));
        }
    }
    cohorts.regroup();
    if (index_.heirs.are_any()) {
        index_.heirs.seat(observers.roster, index_.entities.roster, cohorts);
    }
}

void InterestStep::update_sets(Workers& workers) {
    ++steps_;
    for (const auto& job : jobs_) {
        job->tables[steps_ % 2].clear();
    }
    share_out(workers, index_.cohorts.in_order().size(),
              [&](Job& job, std::size_t first, std::size_t end) {
                  update_cohorts(job, first, end, job_count_ == 1 ? changes_ : job.changes);
              });
    // In the order of the jobs, they are as one job would have listed them.
    for (const auto& job : jobs_) {
        changes_.append(job->changes.all());
    }
    if (job_count_ > 1) {
        plan_tables();
    }
}

// What one job needs wanders as cohorts come and go, but at a steady load the average does not. So
// each is given three times that, and again only when that has doubled.
void InterestStep::plan_tables() {
    const auto plan = [&](auto column, std::size_t& planned) {
        std::size_t total = 0;
        for (const auto& job : jobs_) {
            total += (job->tables[steps_ % 2].*column).size();
        }
        if (3 * total / job_count_ <= 2 * planned) {
            return;
        }
        planned = 3 * total / job_count_;
        for (const auto& job : jobs_) {
            for (SetTable& table : job->tables) {
                (table.*column).reserve(planned);
            }
        }
    };
    plan(&SetTable::entities, planned_[0]);
    plan(&SetTable::observers, planned_[1]);
    plan(&SetTable::links, planned_[2]);
    plan(&SetTable::lingering, planned_[3]);
}

void InterestStep::update_cohorts(Job& job, std::size_t first, std::size_t end,
                                  Column<Change>& changes) {
    job.updater.begin_step();
    const std::span<const std::uint32_t> order = index_.cohorts.in_order();
    const auto cohort_at = [&](std::size_t at) -> const Cohort& {
        // Those past the end are another job's to change.
        return index_.cohorts[order[std::min(at, end - 1)]];
    };
    const Vec2* const positions = index_.entities.positions.data();
    for (std::size_t at = first; at != end; ++at) {
        // The sights' anchors can be fetched only once the sights have been, a cohort earlier.
        const Cohort& later = cohort_at(at + 2);
        prefetch_line(&cohort_at(at + 3));
        prefetch(later.lookouts.data(), Cohort::capacity);
        prefetch(later.sights.data(), later.sights.size());
        for (const Sight& sight : cohort_at(at + 1).sights) {
            prefetch_line(positions + (sight.anchor != no_slot ? sight.anchor : 0));
        }
        job.updater.update(order[at], (order[at] + steps_) % steps_between_checks == 0,
                           job.tables[steps_ % 2], changes);
        plan_room(changes, at + 1 - first, end - first);
    }
}

}  // namespace ambit::spatial
