#include "server/spatial/interest/step/step.hpp"

#include "server/base/prefetch.hpp"

#include <atomic>

namespace ambit::spatial {
namespace {

/// Enough that workers finish together, however uneven the jobs or the threads.
constexpr std::size_t jobs_per_worker = 32;

/// Each cohort looks for observers that have walked away from it once in this many steps.
constexpr std::uint64_t steps_between_checks = 16;

/// A first step can make a thousand times the changes of any later one, so a large list is freed if
/// it is far larger than `usual`.
void clear_and_trim(Column<Change>& changes, std::size_t usual) {
    changes.resize(0);
    if (changes.capacity() > (1U << 20) && usual < changes.capacity() / 32) {
        changes.release();
        changes.reserve(std::max<std::size_t>(4 * usual, 1U << 16));
    }
}

/// Growing a large column copies it, and for a moment takes twice its memory. This grows it early,
/// to fit what the jobs so far suggest; room that is never used costs only address space.
template <class Element>
void plan_room(Column<Element>& column, std::size_t jobs_done, std::size_t jobs) {
    const std::size_t expected = column.size() * std::min<std::size_t>(jobs / jobs_done, 16);
    if (column.size() * sizeof(Element) > (1U << 22) && column.size() > column.capacity() / 2 &&
        expected > column.capacity()) {
        column.reserve(2 * expected);
    }
}

}  // namespace

void InterestStep::run(Workers& workers) {
    const std::size_t last = changes_.size();
    const std::size_t usual = std::min(std::exchange(changes_before_, last), last);
    clear_and_trim(changes_, usual);
    for (const auto& worker : workers_) {
        clear_and_trim(worker->changes, usual);
    }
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
    const std::size_t row = find_row(cohort->rows.entities(), entity);
    return row != cohort->rows.count &&
           (cohort->rows.observers()[row] >> index_.cohorts.place_of(observer).index & 1) != 0;
}

void InterestStep::add_workers(std::size_t count) {
    while (workers_.size() < std::max<std::size_t>(count, 1)) {
        workers_.push_back(std::make_unique<Worker>(index_));
    }
}

template <class Work>
void InterestStep::share_out(Workers& workers, std::size_t jobs, const Work& work) {
    if (jobs == 0) {
        return;
    }
    const std::size_t parts = jobs > 1 ? workers.count() : 1;
    add_workers(parts);
    std::atomic<std::size_t> next = 0;
    const auto take_jobs = [&](std::size_t part) {
        for (std::size_t job; (job = next.fetch_add(1, std::memory_order_relaxed)) < jobs;) {
            work(*workers_[part], job);
        }
    };
    if (parts > 1) {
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
    share_out(workers, index_.trees.begin_upkeep(entities, index_.observers.typical_radius()),
              [&](Worker& worker, std::size_t job) {
                  index_.trees.run_job(job, entities, worker.strays);
              });
    const std::size_t room = entities.positions.size() / 8;
    slots_.clear();
    slots_.reserve(room);
    for (const auto& worker : workers_) {
        slots_.insert(slots_.end(), worker->strays.begin(), worker->strays.end());
        worker->strays.clear();
        worker->strays.reserve(room);
    }
    index_.trees.end_upkeep(entities, slots_);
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
}

void InterestStep::update_sets(Workers& workers) {
    ++steps_;
    if (!index_.cohorts.in_order().empty()) {
        add_workers(workers.count());
    }
    for (const auto& worker : workers_) {
        worker->tables[steps_ % 2].clear();
        worker->updater.begin_step();
    }
    const std::span<const std::uint32_t> cohorts = index_.cohorts.in_order();
    const std::size_t most_jobs = std::max<std::size_t>(workers.count(), 1) * jobs_per_worker;
    const std::size_t jobs = std::min(cohorts.size(), most_jobs);
    const bool alone = workers.count() <= 1 || jobs <= 1;
    outputs_.reserve(jobs > 1 ? most_jobs : 0);
    outputs_.resize(jobs);
    share_out(workers, jobs, [&](Worker& worker, std::size_t job) {
        Column<Change>& changes = alone ? changes_ : worker.changes;
        const std::size_t first = cohorts.size() * job / jobs;
        const std::size_t before = changes.size();
        update_cohorts(worker, first, cohorts.size() * (job + 1) / jobs, changes);
        outputs_[job] = {&worker, before, changes.size() - before};
        plan_room(changes, job + 1, jobs);
    });
    if (!alone) {
        // In the order of the jobs, they are as one worker would have listed them.
        for (const auto [worker, first, count] : outputs_) {
            changes_.append(worker->changes.all().subspan(first, count));
        }
        even_out_room();
    }
}

void InterestStep::update_cohorts(Worker& worker, std::size_t first, std::size_t end,
                                  Column<Change>& changes) {
    const std::span<const std::uint32_t> order = index_.cohorts.in_order();
    const auto cohort_at = [&](std::size_t at) -> const Cohort& {
        // Those past the end are another worker's to change.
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
        worker.updater.update(order[at], (order[at] + steps_) % steps_between_checks == 0,
                              worker.tables[steps_ % 2], changes);
    }
}

// In the next step any worker may get more of the jobs than in this one, and should not allocate.
void InterestStep::even_out_room() {
    const auto even_out = [&](auto column_of) {
        std::size_t total = 0;
        for (const auto& worker : workers_) {
            total += column_of(*worker).size();
        }
        const std::size_t share = std::min(total, 4 * total / workers_.size());
        for (const auto& worker : workers_) {
            if (column_of(*worker).capacity() < share + share / 8) {
                column_of(*worker).reserve(2 * share);
            }
        }
    };
    const std::size_t turn = steps_ % 2;
    even_out([](Worker& worker) -> auto& { return worker.changes; });
    even_out([&](Worker& worker) -> auto& { return worker.tables[turn].entities; });
    even_out([&](Worker& worker) -> auto& { return worker.tables[turn].observers; });
    even_out([&](Worker& worker) -> auto& { return worker.tables[turn].links; });
    even_out([&](Worker& worker) -> auto& { return worker.tables[turn].lingering; });
}

}  // namespace ambit::spatial
