#include "server/replication/walls/wall_feed.hpp"

#include "server/base/assert.hpp"

namespace ambit::replication {

void WallFeed::follow(SpaceId space, const WallCatalog& catalog) {
    if (space == space_ && version_ == catalog.version()) {
        return;
    }
    if (space != space_) {
        move_to(space, catalog);
    }
    version_ = catalog.version();
    const WallSet& wanted = catalog.walls_of(space);
    is_behind_ = owes_introduction_ || (held_ != wanted && *held_ != *wanted);
    if (!is_behind_) {
        held_ = wanted;
        loaded_at_ = std::min(loaded_at_, sent_until_);
    }
}

void WallFeed::move_to(SpaceId space, const WallCatalog& catalog) {
    if (space_ && !held_->empty()) {
        left_.push_back({*space_, held_, sent_until_});
    }
    if (space_ || held_ == nullptr) {
        held_ = catalog.no_walls();
    }
    space_ = space;
    owes_introduction_ = !catalog.introduction_to(space).empty();
    sent_until_ = 0;
    loaded_at_ = not_yet;
    if (const auto known = std::ranges::find(left_, space, &Left::space); known != left_.end()) {
        held_ = known->held;
        sent_until_ = known->sent_until;
        left_.erase(known);
    }
    // Counted among the present space's walls, those of the oldest space are removed like any other
    // that it does not have.
    if (left_.size() == kept_spaces) {
        held_ = std::make_shared<const codec::IdRuns>(*held_ | *left_.front().held);
        left_.erase(left_.begin());
    }
}

void WallFeed::send_step(const WallCatalog& catalog, bool as_batch,
                         protocol::ReliableStream& stream) {
    const auto send = [&](std::string_view message) {
        [[maybe_unused]] const bool fits = stream.send(message);
        AMBIT_ASSERT(fits);
    };
    if (std::exchange(owes_introduction_, false)) {
        send(catalog.introduction_to(*space_));
    }
    const std::shared_ptr<const WallCatalog::Step> step =
        catalog.step_from(held_, *space_, as_batch);
    send(step->message);
    held_ = step->held;
    sent_until_ = stream.queued();
    is_behind_ = held_ != catalog.walls_of(*space_);
    loaded_at_ = is_behind_ ? loaded_at_ : std::min(loaded_at_, sent_until_);
}

}  // namespace ambit::replication
