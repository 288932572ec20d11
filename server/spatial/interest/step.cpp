#include "server/spatial/interest/step.hpp"

namespace ambit::spatial {
namespace {

/// Enough to fetch sets well ahead of their use, and few enough to stay in the cache.
constexpr std::size_t suspects_per_batch = 1024;

/// Judging an observer in full costs about as much as scanning for this many.
constexpr std::size_t cost_of_reassessing = 20;

constexpr std::size_t changes_ahead = 16;

/// A first step can make a thousand times the changes of any later one.
template <class Element>
void clear_and_trim(std::vector<Element>& buffer) {
    const std::size_t used = buffer.size();
    buffer.clear();
    if (buffer.capacity() > (1U << 20) && used < buffer.capacity() / 32) {
        buffer = std::vector<Element>();
        buffer.reserve(std::max<std::size_t>(4 * used, 1U << 16));
    }
}

}  // namespace

void InterestStep::run(Workers& workers) {
    clear_and_trim(changes_);
    close_removed(index_, changes_);
    refile(index_);
    list_jobs();

    parts_ = std::max<std::size_t>(workers.count(), 1);
    while (workers_.size() < parts_) {
        workers_.emplace_back(index_);
    }
    workers.run([this](std::size_t part) { update_sets(part); });

    // Parts are consecutive runs of jobs, so joining them gives the order that one worker would.
    std::size_t total = changes_.size();
    for (std::size_t part = 0; part < parts_; ++part) {
        workers_[part].first_change = total;
        total += workers_[part].updater.changes.size();
    }
    changes_.resize(total);
    workers.run([this](std::size_t part) { publish(part); });

    index_.entities.roster.end_step();
    index_.observers.roster.end_step();
}

void InterestStep::list_jobs() {
    jobs_.clear();
    total_cost_ = 0;
    for (const auto& entry : index_.spaces) {
        const Space& space = entry.second;
        space.observers.for_leaves(CellTree::is_occupied, [&](Leaf leaf, const Box& bounds) {
            jobs_.push_back({&space, leaf, bounds, no_slot, total_cost_});
            total_cost_ += leaf.count;
        });
    }
    for (const Slot observer : index_.observers.unfiled) {
        jobs_.push_back({.observer = observer, .cost_before = total_cost_});
        total_cost_ += cost_of_reassessing;
    }
}

void InterestStep::update_sets(std::size_t part) {
    Worker& worker = workers_[part];
    clear_and_trim(worker.updater.changes);
    worker.suspects.reserve(std::min(8 * total_cost_, 4 * suspects_per_batch));
    const auto start_of = [&](std::size_t which) {
        return std::partition_point(jobs_.begin(), jobs_.end(), [&](const Job& job) {
            return job.cost_before * parts_ < total_cost_ * which;
        });
    };
    const auto end = start_of(part + 1);
    for (auto job = start_of(part); job != end; ++job) {
        if (job->space != nullptr) {
            scan(*job, worker);
        } else {
            worker.suspects.push_back({job->observer, SetUpdater::every_entity, 0});
        }
        if (worker.suspects.size() >= suspects_per_batch || job + 1 == end) {
            worker.updater.settle(worker.suspects);
            worker.suspects.clear();
        }
    }
}

void InterestStep::scan(const Job& job, Worker& worker) const {
    const Observers& observers = index_.observers;
    Neighbourhood group{job.bounds, infinity, 0};
    worker.moving.resize(job.leaf.count);
    worker.resting.resize(job.leaf.count);
    worker.ranged.clear();
    job.space->ranged.for_touched({job.bounds},
                                  [&](const Entry& entry) { worker.ranged.push_back(entry.slot); });
    const auto mover_at = [&](std::uint32_t at) {
        const Entry entry = job.leaf.get(at);
        return MovingObserver{entry.anchor, entry.opposite, observers.rings[entry.slot],
                              entry.slot};
    };
    const auto is_usual = [&](const MovingObserver& mover) {
        return observers.attention[mover.slot] == Attention::none && worker.ranged.empty();
    };
    std::size_t moving = 0;
    std::size_t resting = 0;
    for (std::uint32_t at = 0; at < job.leaf.count; ++at) {
        const MovingObserver mover = mover_at(at);
        group.smallest_enter = std::min(group.smallest_enter, mover.rings.enter);
        group.largest_leave = std::max(group.largest_leave, mover.rings.leave);
        const std::size_t usual = is_usual(mover) ? 1 : 0;
        const std::size_t moved = mover.now != mover.before ? 1 : 0;
        worker.moving[moving] = mover;
        worker.resting[resting] = mover;
        moving += usual & moved;
        resting += usual & ~moved;
    }
    job.space->gather(group, worker.leaves, worker.nearby);
    find_crossings(worker.nearby, {worker.moving.data(), moving}, worker.suspects);
    if (resting != 0) {
        keep_movers(worker.nearby, worker.movers);
        find_crossings(worker.movers, {worker.resting.data(), resting}, worker.suspects);
    }
    for (std::uint32_t at = 0; moving + resting != job.leaf.count && at < job.leaf.count; ++at) {
        if (const MovingObserver mover = mover_at(at); !is_usual(mover)) {
            scan_unusual(mover, worker);
        }
    }
}

void InterestStep::scan_unusual(const MovingObserver& mover, Worker& worker) const {
    const auto suspect = [&](Slot entity) {
        worker.suspects.push_back({mover.slot, entity, SetUpdater::unmeasured});
    };
    Attention& attention = index_.observers.attention[mover.slot];
    if (attention == Attention::every_pair) {
        suspect(SetUpdater::every_entity);
        return;
    }
    find_crossings(worker.nearby, {&mover, 1}, worker.suspects);
    for (const Slot entity : worker.ranged) {
        const RuleRecord& record = index_.entities.records[index_.entities.record_of[entity]];
        const auto [enter, leave] = *record.rules.range;
        if (crosses({enter * enter, leave * leave},
                    distance_squared(record.previous_position, mover.before),
                    distance_squared(record.stepped_position, mover.now))) {
            suspect(entity);
        }
    }
    if (std::exchange(attention, Attention::none) == Attention::some_pairs) {
        const std::vector<Recheck>& rechecks = index_.rechecks;
        for (std::size_t at = index_.observers.memberships[mover.slot].first_recheck;
             at < rechecks.size() && rechecks[at].observer == mover.slot; ++at) {
            suspect(rechecks[at].entity);
        }
    }
}

void InterestStep::publish(std::size_t part) {
    Change* out = changes_.data() + workers_[part].first_change;
    for (const SlotChange& change : workers_[part].updater.changes) {
        *out++ = {index_.observers.roster.id_of(change.observer),
                  index_.entities.roster.id_of(change.entity), std::sqrt(change.distance_squared),
                  change.entered, change.reason};
    }
    for (std::size_t source = 0; source < parts_; ++source) {
        update_seen_by(workers_[source].updater.changes, part);
    }
}

void InterestStep::update_seen_by(std::span<const SlotChange> changes, std::size_t part) const {
    SlotSet* const seen_by = index_.entities.seen_by.data();
    const std::size_t slots = index_.entities.seen_by.size();
    const std::size_t first = slots * part / parts_;
    const std::size_t owned = slots * (part + 1) / parts_ - first;
    // Each worker owns a range of entities. Picking out its changes first leaves the loop that
    // waits on memory with no branch but the one between enter and leave.
    std::array<const SlotChange*, suspects_per_batch> mine;
    for (std::size_t next = 0; next < changes.size();) {
        std::size_t count = 0;
        for (; next < changes.size() && count < mine.size(); ++next) {
            mine[count] = &changes[next];
            count += changes[next].entity - first < owned ? 1 : 0;
        }
        for (std::size_t at = 0; at < count; ++at) {
            prefetch_line(&seen_by[mine[std::min(at + 2 * changes_ahead, count - 1)]->entity]);
            const SlotChange& coming = *mine[std::min(at + changes_ahead, count - 1)];
            seen_by[coming.entity].prefetch(coming.observer);
            const SlotChange& change = *mine[at];
            if (change.entered) {
                seen_by[change.entity].insert(change.observer, index_.set_pool);
            } else {
                seen_by[change.entity].erase(change.observer, index_.set_pool);
            }
        }
    }
}

}  // namespace ambit::spatial
