#pragma once

#include "server/cluster/context.hpp"

namespace ambit::cluster {

/// Where this node's own entities and viewpoints are, taken a few times a second. It gives the
/// node's wants and its load, and lets another node's wants be met without a look at every entity.
class Survey {
public:
    /// The local entities in one square of one space, or in all of an opened space.
    struct Tile {
        Wants::Area area;
        std::vector<Slot> slots;
        double weight = 0;
    };

    explicit Survey(Context& context) : context_(context) {}

    /// `guests` is what the clients that are on their way here want.
    void take(const Wants& guests);
    /// Empties the references to entities that no node has. The world must be open to change.
    void drop_dangling_references();
    /// Whether something has gone where the last survey's wants do not reach.
    [[nodiscard]] bool misses(const Wants::Area& area) const;
    [[nodiscard]] bool misses(const world::Seat& seat) const;

    /// How far things may come toward each other before a survey has had its effect.
    [[nodiscard]] float slack() const;

    [[nodiscard]] const Wants& wants() const { return wants_; }
    [[nodiscard]] const mesh::Load& load() const { return load_; }
    [[nodiscard]] std::span<const Tile> tiles() const { return {tiles_.data(), keys_.size()}; }
    /// The entities that may be wanted from afar, or for the sake of another.
    [[nodiscard]] std::span<const Slot> specials() const { return specials_; }

private:
    Tile& add(const Wants::Area& area);
    void add_entities(std::vector<Regions::Weight>& weights);
    void add_seats(std::vector<Regions::Weight>& weights);
    void pin(EntityId entity);
    void pin_references();
    void find_quantiles(std::vector<Regions::Weight>& weights);

    Context& context_;
    float tile_m_ = 0;
    IdTable keys_;
    std::vector<Tile> tiles_;
    std::vector<Slot> specials_;
    Wants wants_;
    mesh::Load load_;
    /// The entities that local ones name and that this node lacks, and since when.
    std::map<EntityId, double> unfound_;
};

}  // namespace ambit::cluster
