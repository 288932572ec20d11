// What the page is told about the run, and about the whole world at one tick.

#include "server/inspector/page/page_json.hpp"
#include "server/inspector/page/page_names.hpp"
#include "server/inspector/page/page_replies.hpp"
#include "server/spatial/interest/tree_options.hpp"
#include "server/text/utc.hpp"

#include <ambit/spatial/quadtree.hpp>

#include <bit>
#include <set>

namespace ambit::inspector::page {
namespace {

using journal::RunState;

constexpr std::size_t max_entities = 100'000;
constexpr std::size_t max_wall_points = 500'000;
constexpr std::size_t max_spaces = 4000;
constexpr std::size_t largest_sets_listed = 5;
/// As in `World::open_space`. An opened space belongs whole to one node, and has no regions.
constexpr SpaceId first_opened_space = 1'000'000;

using Resident = std::pair<EntityId, const RunState::Entity*>;

void note_left_out(Json& reply, std::size_t count, std::string_view things) {
    if (count > 0) {
        reply["left_out"].push_back(std::to_string(count) + " " + std::string(things));
    }
}

std::optional<SpaceId> space_asked(const PageQuery& query) {
    const auto space = query.optional_number("space", std::numeric_limits<SpaceId>::max());
    return space ? std::optional(static_cast<SpaceId>(*space)) : std::nullopt;
}

/// A body is drawn as its kind's mark, at the size of the circle that its hitboxes can sweep.
float reach_of(const journal::Look& look) {
    float reach = 0;
    for (const Hitbox& hitbox : look.hitboxes) {
        reach = std::max(reach, length(hitbox.centre) + length(hitbox.half_size) + hitbox.radius);
    }
    return reach;
}

std::vector<Resident> residents_of(const RunState& state, SpaceId space) {
    std::vector<Resident> residents;
    for (const auto& [id, entity] : state.entities) {
        if (entity.rules.space == space) {
            residents.emplace_back(id, &entity);
        }
    }
    std::ranges::sort(residents, {}, &Resident::first);
    return residents;
}

/// Each kind is spelt once, and an entity gives its place in that list.
void add_kinds(Json& columns, std::span<const Resident> residents) {
    std::map<std::string_view, std::size_t> places;
    Json::array_t kinds;
    Json::array_t column;
    for (const auto& [id, entity] : residents) {
        const auto [place, is_new] = places.try_emplace(kind_of(*entity), kinds.size());
        if (is_new) {
            kinds.emplace_back(clipped(place->first));
        }
        column.emplace_back(place->second);
    }
    columns["kinds"] = std::move(kinds);
    columns["kind"] = std::move(column);
}

Json headings_json(std::span<const Resident> residents) {
    Json::array_t headings;
    const auto has_heading = [](const Resident& each) { return each.second->heading.has_value(); };
    if (std::ranges::any_of(residents, has_heading)) {
        for (const auto& [id, entity] : residents) {
            headings.push_back(entity->heading ? Json(rounded(entity->heading->radians()))
                                               : Json());
        }
    }
    return headings;
}

Json columns_json(const Names& names, std::span<const Resident> residents, const Glide& glide) {
    Json::array_t ids;
    Json::array_t xs;
    Json::array_t ys;
    Json::array_t zs;
    Json::array_t radii;
    Json::array_t teams;
    Json::array_t labels;
    const bool has_heights =
        std::ranges::any_of(residents, [](const Resident& each) { return each.second->z != 0; });
    for (const auto& [id, entity] : residents) {
        ids.push_back(id_json(id));
        const Vec2 position = glide.position_of(id, *entity);
        xs.emplace_back(rounded(position.x));
        ys.emplace_back(rounded(position.y));
        if (has_heights) {
            zs.emplace_back(rounded(entity->z));
        }
        radii.emplace_back(entity->look ? rounded(reach_of(*entity->look)) : 0);
        teams.push_back(entity->rules.group ? Json(*entity->rules.group) : Json());
        labels.emplace_back(names.of_entity(id));
    }
    Json columns = {{"id", std::move(ids)},       {"x", std::move(xs)},
                    {"y", std::move(ys)},         {"z", std::move(zs)},
                    {"radius", std::move(radii)}, {"team", std::move(teams)},
                    {"name", std::move(labels)}};
    columns["heading"] = headings_json(residents);
    add_kinds(columns, residents);
    return columns;
}

Json cells_json(std::span<const Resident> residents) {
    std::vector<Quadtree::Item> items;
    items.reserve(residents.size());
    for (const auto& [id, entity] : residents) {
        items.push_back({.id = id, .box = {entity->position, entity->position}});
    }
    Quadtree tree(spatial::entity_tree_options);
    require(tree.load(items));
    std::vector<Box> cells;
    tree.cells(cells);
    Json::array_t edges;
    for (const Box& cell : cells) {
        for (const float edge : {cell.min.x, cell.min.y, cell.max.x, cell.max.y}) {
            edges.emplace_back(rounded(edge));
        }
    }
    return edges;
}

Json cluster_json(const ClusterRecord& cluster, SpaceId space,
                  std::span<const Resident> residents) {
    Json::array_t nodes;
    for (const auto& [number, name] : cluster.nodes) {
        nodes.push_back({{"number", number}, {"name", clipped(name)}});
    }
    Json::array_t regions;
    for (const auto& [box, node] : cluster.regions) {
        // The outer regions may have no end, and JSON has no infinity.
        const Box world = Box::around({}, max_coordinate);
        const Vec2 min = world.clamp(box.min);
        const Vec2 max = world.clamp(box.max);
        if (space < first_opened_space) {
            regions.push_back({{"bounds", {min.x, min.y, max.x, max.y}}, {"node", node}});
        }
    }
    Json::array_t owners;
    for (const auto& [id, entity] : residents) {
        owners.emplace_back(entity->node != 0 ? entity->node : cluster.node);
    }
    return {{"node", cluster.node},
            {"nodes", std::move(nodes)},
            {"regions", std::move(regions)},
            {"owner", std::move(owners)}};
}

Json largest_sets_json(const RunState& state) {
    std::vector<std::pair<std::size_t, ObserverId>> sizes;
    sizes.reserve(state.observers.size());
    for (const auto& [id, observer] : state.observers) {
        sizes.emplace_back(observer.set.size(), id);
    }
    const auto listed = first_of(sizes, largest_sets_listed);
    std::ranges::partial_sort(sizes, sizes.begin() + std::ssize(listed), [](auto a, auto b) {
        return a.first != b.first ? a.first > b.first : a.second < b.second;
    });
    Json::array_t largest;
    for (const auto& [size, id] : listed) {
        largest.push_back(party_json(state, party_of_observer(state, id)));
        largest.back()["size"] = size;
    }
    return largest;
}

/// FNV-1a, a word at a time, so that the page fetches walls only when they have changed.
std::string walls_key(const RunState& state, SpaceId space) {
    std::uint64_t hash = 0xcbf29ce484222325;
    const auto mix = [&](std::uint32_t word) { hash = (hash ^ word) * 0x100000001b3; };
    for (const auto& wall : state.walls_in(space)) {
        mix(wall->solid ? 1 : 2);
        mix(std::bit_cast<std::uint32_t>(wall->base));
        mix(std::bit_cast<std::uint32_t>(wall->top));
        for (const Vec2 point : wall->points) {
            mix(std::bit_cast<std::uint32_t>(point.x));
            mix(std::bit_cast<std::uint32_t>(point.y));
        }
    }
    return std::to_string(hash);
}

/// Gives the space to show: the one asked for, or the selection's, or the lowest with anyone in it.
SpaceId add_spaces(Json& frame, const RunState& state, std::optional<SpaceId> asked) {
    std::set<SpaceId> spaces;
    for (const auto& [id, entity] : state.entities) {
        spaces.insert(entity.rules.space);
    }
    SpaceId shown = spaces.empty() ? 0 : *spaces.begin();
    if (const Json& focus = frame.at("focus"); !focus.is_null()) {
        shown = focus.at("space");
    }
    shown = asked.value_or(shown);
    if (spaces.size() > max_spaces) {
        note_left_out(frame, spaces.size() - max_spaces, "spaces");
        spaces.erase(std::next(spaces.begin(), max_spaces), spaces.end());
    }
    spaces.insert(shown);
    Json::array_t map_names;
    for (const SpaceId space : spaces) {
        const journal::Share* share = state.share_of(space);
        map_names.emplace_back(share != nullptr ? clipped(share->map_name) : "");
    }
    frame["spaces"] = spaces;
    frame["map_names"] = std::move(map_names);
    frame["space"] = shown;
    return shown;
}

/// Those of the space's map if the game gave any, or else the run's.
Json bounds_json(const PageCursor& cursor, SpaceId space) {
    const journal::Share* share = cursor.state().share_of(space);
    const bool has_own = share != nullptr && is_valid(share->bounds.min) &&
                         is_valid(share->bounds.max) && share->bounds.min.x < share->bounds.max.x;
    const auto& [min, max] = has_own ? share->bounds : cursor.recording().info().bounds;
    return {min.x, min.y, max.x, max.y};
}

void add_selection(Json& frame, const PageCursor& cursor, const PageQuery& query,
                   const Glide& glide) {
    Party party;
    if (const auto entity = query.optional_number("entity")) {
        party = party_of_entity(cursor.state(), *entity);
    } else if (const auto observer = query.optional_number("observer")) {
        party = party_of_observer(cursor.state(), *observer);
    }
    const auto other = query.optional_number("other");
    frame["focus"] = focus_json(cursor.state(), party, glide);
    frame["why"] = other && party.observer ? why_json(cursor, *party.observer, *other) : Json();
}

void add_trail(Json& frame, PageCursor& cursor, const Names& names, SpaceId space) {
    Json::array_t shots;
    std::size_t left_out = 0;
    for (const PageCursor::Volley& volley : cursor.trail()) {
        left_out += volley.left_out;
        for (const ShotRecord& shot : volley.shots) {
            if (shot.space == space) {
                shots.push_back(shot_json(volley.tick, shot, names, cursor.distance_to_wall(shot)));
            }
        }
    }
    frame["shots"] = std::move(shots);
    frame["trail_ticks"] = PageCursor::trail_ticks;
    note_left_out(frame, left_out, "shots");
}

/// The first and the last tick of each unbroken series of thinned blocks.
Json thinned_json(const journal::Recording& recording) {
    std::vector<std::pair<Tick, Tick>> parts;
    bool was_thinned = false;
    for (const journal::BlockInfo& block : recording.blocks()) {
        if (block.is_thinned && !was_thinned) {
            parts.emplace_back(block.first_tick, block.last_tick);
        } else if (block.is_thinned) {
            parts.back().second = block.last_tick;
        }
        was_thinned = block.is_thinned;
    }
    return parts;
}

}  // namespace

std::string run_reply(const journal::Recording& recording, std::string_view name,
                      std::string_view current, bool live, std::span<const NodeLink> nodes) {
    const char* state = recording.stopped() ? "stopped" : live ? "live" : "killed";
    Json reply = {{"name", name}, {"current", current}, {"state", state}, {"recorded", nullptr}};
    const std::vector<std::string> damage = recording.damage();
    reply["damage"] = damage.empty() ? Json() : Json(damage.front());
    reply["nodes"] = Json::array();
    for (const auto& [node, run] : nodes) {
        reply["nodes"].push_back(
            {{"number", node.number}, {"name", clipped(node.name)}, {"run", run}});
    }
    if (!recording.empty()) {
        const journal::RunInfo& info = recording.info();
        const auto& [min, max] = info.bounds;
        reply["recorded"] = {{"first_tick", recording.first_tick()},
                             {"last_tick", recording.last_tick()},
                             {"has_start", recording.blocks().front().starts_run},
                             {"thinned", thinned_json(recording)},
                             {"tick_rate", info.tick_rate},
                             {"bounds", {min.x, min.y, max.x, max.y}},
                             {"radii", radii_json(info.radii)}};
    }
    return dump(reply);
}

std::string no_run_reply(std::string_view name, std::string_view current) {
    return dump({{"name", clipped(name)},
                 {"current", current},
                 {"state", current.empty() ? "off" : "missing"},
                 {"damage", nullptr},
                 {"nodes", Json::array()},
                 {"recorded", nullptr}});
}

std::string frame_reply(PageCursor& cursor, const PageQuery& query) {
    cursor.go_to(query.number("tick"));
    const RunState& state = cursor.state();
    Json frame = {{"tick", state.tick},
                  {"time", text::format_utc(state.time, true)},
                  {"sampled_tick", state.sampled_tick},
                  {"entity_count", state.entities.size()},
                  {"client_count", state.clients.size()},
                  {"largest_sets", largest_sets_json(state)},
                  {"left_out", Json::array()}};
    const Glide glide = query.optional_number("glide", 1) == 1U ? cursor.glide() : Glide();
    add_selection(frame, cursor, query, glide);
    const SpaceId space = add_spaces(frame, state, space_asked(query));
    const Names names(state);
    add_trail(frame, cursor, names, space);

    const std::vector<Resident> residents = residents_of(state, space);
    const auto shown = first_of(residents, max_entities);
    note_left_out(frame, residents.size() - shown.size(), "entities");
    frame["entities"] = columns_json(names, shown, glide);
    frame["cells"] = query.optional_number("cells", 1) == 1U ? cells_json(shown) : Json::array();
    frame["cluster"] = state.cluster ? cluster_json(*state.cluster, space, shown) : Json();
    frame["bounds"] = bounds_json(cursor, space);
    frame["walls_key"] = walls_key(state, space);
    return dump(frame);
}

std::string walls_reply(PageCursor& cursor, const PageQuery& query) {
    cursor.go_to(query.number("tick"));
    const SpaceId space = space_asked(query).value_or(0);
    Json::array_t walls;
    std::size_t points = 0;
    std::size_t left_out = 0;
    for (const auto& wall : cursor.state().walls_in(space)) {
        points += wall->points.size();
        if (points > max_wall_points) {
            ++left_out;
            continue;
        }
        Json::array_t coordinates;
        for (const Vec2 point : wall->points) {
            coordinates.emplace_back(rounded(point.x));
            coordinates.emplace_back(rounded(point.y));
        }
        walls.push_back({{"solid", wall->solid}, {"points", std::move(coordinates)}});
        for (const auto& [key, z] : {std::pair("base", wall->base), std::pair("top", wall->top)}) {
            if (std::isfinite(z)) {
                walls.back()[key] = rounded(z);
            }
        }
    }
    Json reply = {{"key", walls_key(cursor.state(), space)},
                  {"walls", std::move(walls)},
                  {"left_out", Json::array()}};
    note_left_out(reply, left_out, "walls");
    return dump(reply);
}

}  // namespace ambit::inspector::page
