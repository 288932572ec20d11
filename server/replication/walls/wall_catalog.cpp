#include "server/replication/walls/wall_catalog.hpp"

#include "proto/codec/schema_codec.hpp"
#include "proto/codec/wall_codec.hpp"
#include "proto/messages.pb.h"

namespace ambit::replication {
namespace {

using codec::IdRuns;

constexpr std::size_t step_bytes = 2800;

/// A tile map's walls fill a step with about this many, in a batch and one by one.
constexpr std::size_t most_in_batch = 1024;
constexpr std::size_t most_one_by_one = 64;

/// What one step removes. In a batch a run costs the same however long it is.
IdRuns first_removals(const IdRuns& unwanted, bool as_batch) {
    constexpr std::size_t most = 400;
    if (!as_batch) {
        return IdRuns::of(unwanted.highest(most));
    }
    IdRuns removed;
    for (const IdRuns::Run run : unwanted.runs().last(std::min(unwanted.runs().size(), most))) {
        removed.append(run);
    }
    return removed;
}

/// The highest of the ids that one message may add.
std::span<const WallId> last_within_points(std::span<const WallId> ids,
                                           const codec::SpaceWalls& walls) {
    std::size_t count = 0;
    for (std::size_t points = 0; count < ids.size(); ++count) {
        points += walls.at(ids[ids.size() - 1 - count]).points.size();
        if (points > codec::max_batch_points) {
            break;
        }
    }
    return ids.last(count);
}

WallCatalog::Step make_step(const IdRuns& held, const WallSet& wanted,
                            const codec::SpaceWalls& walls, bool as_batch) {
    const IdRuns removed = first_removals(held - *wanted, as_batch);
    const std::vector<WallId> lacking =
        (*wanted - held).highest(as_batch ? most_in_batch : most_one_by_one);
    std::span<const WallId> added = last_within_points(lacking, walls);
    wire::ServerMessage message;
    for (;; added = added.last(added.size() / 2)) {
        message.Clear();
        if (as_batch) {
            codec::write_walls(removed, added, walls, *message.mutable_wall_batch());
        } else {
            codec::write_walls(removed, added, walls, *message.mutable_walls());
        }
        if (added.size() <= 1 || message.ByteSizeLong() <= step_bytes) {
            break;
        }
    }
    IdRuns after = (held - removed) | IdRuns::of(added);
    return {message.SerializeAsString(),
            after == *wanted ? wanted : std::make_shared<const IdRuns>(std::move(after))};
}

}  // namespace

WallCatalog::WallCatalog(const Walls& walls) : walls_(walls) {
    std::vector<WallId> ids;
    walls.ids(ids);
    std::map<SpaceId, IdRuns> by_space;
    for (const WallId id : ids) {
        by_space[walls.find(id)->space].append({id, id + 1});
    }
    for (auto& [space, runs] : by_space) {
        spaces_[space] = std::make_shared<const IdRuns>(std::move(runs));
    }
}

void WallCatalog::update(const world::News& news) {
    for (const world::News::OpenedSpace& opened : news.opened) {
        open(opened);
    }
    struct Changes {
        std::vector<WallId> added;
        std::vector<WallId> removed;
    };
    std::map<SpaceId, Changes> by_space;
    for (const auto [wall, space] : news.walls) {
        Changes& changes = by_space[space];
        (walls_.find(wall) != nullptr ? changes.added : changes.removed).push_back(wall);
    }
    for (auto& [space, changes] : by_space) {
        std::sort(changes.added.begin(), changes.added.end());
        std::sort(changes.removed.begin(), changes.removed.end());
        IdRuns now = (*walls_of(space) | IdRuns::of(changes.added)) - IdRuns::of(changes.removed);
        if (now.empty()) {
            spaces_.erase(space);
        } else {
            spaces_[space] = std::make_shared<const IdRuns>(std::move(now));
        }
        steps_.erase(space);
        ++version_;
    }
    for (const SpaceId space : news.closed) {
        spaces_.erase(space);
        opened_.erase(space);
        steps_.erase(space);
    }
}

void WallCatalog::open(const world::News::OpenedSpace& opened) {
    wire::ServerMessage message;
    message.mutable_space()->set_id(opened.space);
    message.mutable_space()->set_map(opened.map->name);
    codec::write_box(opened.map->bounds, *message.mutable_space()->mutable_bounds());
    opened_[opened.space] = {message.SerializeAsString(), opened.shift};
    if (const WallId first = opened.first_wall + opened.shift; !opened.map->walls.empty()) {
        IdRuns ids;
        ids.append({first, first + opened.map->walls.size()});
        spaces_[opened.space] = std::make_shared<const IdRuns>(std::move(ids));
    }
}

std::string_view WallCatalog::introduction_to(SpaceId space) const {
    const auto found = opened_.find(space);
    return found != opened_.end() ? std::string_view(found->second.introduction) : "";
}

const WallSet& WallCatalog::walls_of(SpaceId space) const {
    const auto found = spaces_.find(space);
    return found != spaces_.end() ? found->second : no_walls_;
}

std::shared_ptr<const WallCatalog::Step> WallCatalog::step_from(const WallSet& held, SpaceId space,
                                                                bool as_batch) const {
    const std::scoped_lock lock(steps_mutex_);
    if (remembered_bytes_ > max_remembered_bytes) {
        steps_.clear();
        remembered_bytes_ = 0;
    }
    std::shared_ptr<const Step>& step = steps_[space][{held, as_batch}];
    if (step == nullptr) {
        const auto opened = opened_.find(space);
        const codec::SpaceWalls walls{walls_, space,
                                      opened != opened_.end() ? opened->second.shift : 0};
        step = std::make_shared<const Step>(make_step(*held, walls_of(space), walls, as_batch));
        remembered_bytes_ += sizeof(Step) + step->message.size() + held->runs().size_bytes() +
                             step->held->runs().size_bytes();
    }
    return step;
}

}  // namespace ambit::replication
