#include "bindings/c/journal/follower.hpp"

#include <utility>

namespace ambit::c {

void Follower::describe_space(SpaceId space, std::string map_name, const Box& bounds) {
    labels_[space] = {std::move(map_name), bounds};
    edits_->spaces.insert(space);
}

void Follower::end_tick(Journal& journal, Tick tick, UtcTime time, const ambit_interest& interest) {
    const Progress& progress = *interest.progress;
    if (followed_ && followed_ != interest.progress) {
        refuse_argument("interest", "is not the index that this journal has been recording");
    }
    if (progress.steps == steps_) {
        throw Failure(AMBIT_BAD_STATE, "the index has not been stepped for this tick");
    }
    const bool is_edited =
        progress.is_edited || (interest.walls && interest.walls->edit_count != progress.wall_edits);
    if (!followed_ && is_edited) {
        throw Failure(AMBIT_BAD_STATE, "the index or its walls have been edited since the step");
    }
    if (interest.walls) {
        report_walls(journal, interest.walls->walls);
    }
    if (followed_ && (is_edited || progress.steps > steps_ + 1)) {
        journal.skip_tick(tick, interest.index);
        steps_ = progress.steps;
        throw Failure(AMBIT_BAD_STATE,
                      "a tick must end after each step, and before the index or its walls are "
                      "edited again; this tick is recorded as a gap");
    }
    journal.end_tick(tick, time, interest.index);
    steps_ = progress.steps;
    if (!std::exchange(followed_, interest.progress) && interest.walls) {
        interest.walls->tell(edits_);
    }
}

void Follower::report_walls(Journal& journal, const Walls& walls) {
    for (const WallId id : std::exchange(edits_->walls, {})) {
        if (const Wall* const wall = walls.find(id)) {
            journal.wall_added(id, *wall);
        } else {
            journal.wall_removed(id);
        }
    }
    for (const SpaceId space : std::exchange(edits_->spaces, {})) {
        if (const std::optional<SpaceId> source = walls.source_of(space)) {
            journal.walls_shared(space, *source, labels_[space].map_name, labels_[space].bounds);
        } else {
            journal.walls_unshared(space);
            labels_.erase(space);
        }
    }
}

}  // namespace ambit::c
