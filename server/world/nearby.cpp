#include "server/world/nearby.hpp"

#include "server/rules/schema.hpp"
#include "server/spatial/shapes.hpp"

namespace ambit::world {

void Nearby::add(const Entity& entity) {
    if (is_indexed(entity.kind)) {
        // An entity with no layers is still filed under one, or no query could find it.
        const Layers layers = world_.interest.entity_rules(entity.id)->layers;
        require(trees_[key_of(entity.space, entity.kind)].insert(entity.id, entity.motion.position,
                                                                 layers != 0 ? layers : 1));
    }
}

void Nearby::remove(const Entity& entity) {
    if (is_indexed(entity.kind)) {
        const auto tree = trees_.find(key_of(entity.space, entity.kind));
        require(tree->second.remove(entity.id));
        if (tree->second.size() == 0) {
            trees_.erase(tree);
        }
    }
}

const Quadtree* Nearby::tree_of(SpaceId space, std::uint32_t kind) {
    if (!is_indexed(kind)) {
        indexed_.resize(world_.rules.kinds.size());
        indexed_[kind] = true;
        for (const Entity& entity : world_.entities) {
            if (entity.alive && entity.kind == kind) {
                add(entity);
            }
        }
    }
    const auto tree = trees_.find(key_of(space, kind));
    return tree != trees_.end() ? &tree->second : nullptr;
}

void Nearby::find_first(const Quadtree& tree, const Circle& circle, const Search& search,
                        std::size_t most, std::vector<EntityId>& out) const {
    // Asking for a few at first keeps a small circle cheap, however many were allowed.
    std::vector<Quadtree::Found> nearest;
    for (std::size_t count = std::clamp<std::size_t>(most, 1, 16);; count *= 4) {
        require(tree.nearest(circle.centre, count, nearest, search.layers));
        out.clear();
        for (const Quadtree::Found& each : nearest) {
            if (world_.passes(search, each.id)) {
                out.push_back(each.id);
            }
        }
        if (out.size() >= most || nearest.size() < count ||
            nearest.back().distance > circle.radius) {
            return;
        }
    }
}

std::vector<EntityId> Nearby::find(const Circle& circle, SpaceId space, const Search& search,
                                   std::size_t most) {
    require(spatial::check(circle));
    std::vector<std::pair<float, EntityId>> found;
    std::vector<EntityId> ids;
    const auto search_kind = [&](std::uint32_t kind) {
        const Quadtree* const tree = tree_of(space, kind);
        ids.clear();
        if (tree != nullptr && most < tree->size()) {
            find_first(*tree, circle, search, most, ids);
        } else if (tree != nullptr) {
            require(tree->query(circle, ids, search.layers));
        }
        for (const EntityId id : ids) {
            const float squared = distance_squared(*world_.interest.position_of(id), circle.centre);
            if (squared <= circle.radius * circle.radius && world_.passes(search, id)) {
                found.emplace_back(squared, id);
            }
        }
    };
    for (const std::string& name : search.kinds) {
        search_kind(rules::index_of_kind(world_.rules.kinds, name));
    }
    for (std::uint32_t kind = 0; search.kinds.empty() && kind < world_.rules.kinds.size(); ++kind) {
        search_kind(kind);
    }
    std::sort(found.begin(), found.end());
    found.erase(std::unique(found.begin(), found.end()), found.end());
    ids.resize(std::min(found.size(), most));
    for (std::size_t at = 0; at < ids.size(); ++at) {
        ids[at] = found[at].second;
    }
    return ids;
}

std::vector<EntityId> Nearby::all_in(SpaceId space) {
    std::vector<EntityId> all;
    std::vector<EntityId> ids;
    for (std::uint32_t kind = 0; kind < world_.rules.kinds.size(); ++kind) {
        if (const Quadtree* tree = tree_of(space, kind)) {
            require(tree->query(Box::around({}, max_coordinate), ids));
            all.insert(all.end(), ids.begin(), ids.end());
        }
    }
    std::sort(all.begin(), all.end());
    return all;
}

bool Nearby::is_in_a_set(Slot slot) {
    if (counting_ == Counting::on) {
        return slot < viewers_.size() && viewers_[slot] != 0;
    }
    // Counting can start only just after a step, when no leave is waiting to be reported.
    counting_ = Counting::wanted;
    std::vector<ObserverId> observers;
    require(world_.interest.observers_of(world_.entities[slot].id, observers));
    return !observers.empty();
}

void Nearby::count_viewers(std::span<const Change> changes) {
    if (counting_ == Counting::off) {
        return;
    }
    viewers_.resize(world_.entities.size());
    if (std::exchange(counting_, Counting::on) == Counting::on) {
        for (const Change& change : changes) {
            viewers_[world_.slots.find(change.entity)] += change.entered ? 1 : -1;
        }
        return;
    }
    std::vector<ObserverId> observers;
    std::vector<EntityId> members;
    world_.interest.observers(observers);
    for (const ObserverId observer : observers) {
        require(world_.interest.set_of(observer, members));
        for (const EntityId member : members) {
            ++viewers_[world_.slots.find(member)];
        }
    }
}

}  // namespace ambit::world
