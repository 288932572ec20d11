#pragma once

#include "server/world/news.hpp"
#include "server/world/records.hpp"

namespace ambit::mesh {
class Entity;
class Seat;
class Space;
}  // namespace ambit::mesh

namespace ambit::world {

/// All that a cluster may change in the world: ghosts, and who owns what. For the tick's thread
/// only. What comes from another node is checked, and a call throws std::invalid_argument if that
/// is not valid.
class Tenancy {
public:
    /// Each node takes its ids from a block of this many.
    static constexpr std::uint64_t ids_per_node = 10'000'000'000;
    static constexpr std::uint32_t max_node = 900'000;
    /// Space ids have only 32 bits, so their blocks come round again after this many nodes.
    static constexpr std::uint32_t space_blocks = 4000;
    /// How long despawned entities, and events, are kept for the clients that are between nodes.
    static constexpr Tick memory_s = 3;

    explicit Tenancy(State& state) : state_(state) {}

    void join(std::uint32_t node);
    void skip_to(Tick tick);
    /// What has happened so far in the open tick.
    [[nodiscard]] const News& news() const;

    /// Makes or updates the entity from its owner's copy of that tick, as a ghost unless the deed
    /// is this node's. Gives `no_slot` if it is gone from here, as when its space has closed.
    Slot put(const mesh::Entity& copy, const Deed& deed, Tick tick);
    /// Moves a ghost to an `Entity.place`. Once all that moved in that tick have been, call
    /// `amend` for each, which tells the histories when they really were there.
    void move(Slot ghost, std::span<const float> place);
    void amend(Slot ghost, Tick tick);
    void animate(Slot ghost, std::span<const float> poses);
    /// A ghost that is not `destroyed` is only no longer wanted here.
    void drop(Slot ghost, bool destroyed);
    /// Makes a local entity a ghost, or notes that a ghost has changed hands. Release the entity's
    /// clients afterwards.
    void sign_over(Slot slot, const Deed& deed);
    void count_holder(Slot slot, int change);

    void put(const mesh::Space& copy, const Deed& deed);
    void sign_over_space(SpaceId space, const Deed& deed);
    void close(SpaceId space);
    /// In order of id.
    [[nodiscard]] std::vector<EntityId> entities_in(SpaceId space);
    [[nodiscard]] std::vector<ClientId> clients_in(SpaceId space) const;

    /// Seats a client that was in play on another node. Put its entities first.
    const Seat& put(const mesh::Seat& copy);
    /// Takes a client out, and leaves its entities as they are.
    void release(ClientId client);
    void set_generation(ClientId client, std::uint64_t generation);

    /// Puts another node's event in the news, or repeats one ahead of all that are there.
    void announce(News::AddressedEvent event);
    void repeat(std::span<const News::AddressedEvent> events);
    void post(Letter letter);
    [[nodiscard]] std::vector<Letter> take_letters();
    [[nodiscard]] std::size_t letters() const;

    /// Calls `visit` for each entity that a local one's property names.
    void for_references(const std::function<void(EntityId)>& visit) const;
    /// Empties those that name this one.
    void drop_references(EntityId entity);

private:
    State& state_;
};

}  // namespace ambit::world
