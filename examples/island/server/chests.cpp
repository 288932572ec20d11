#include "server/chests.hpp"

#include "server/refusal.hpp"

namespace island {

void Chest::tick(World& world, Scene& /*scene*/, EntityId self) {
    if (refills_at && world.tick() >= *refills_at) {
        world.set(self, "open", false);
        refills_at.reset();
    }
}

void Chest::hear(World& world, Scene& /*scene*/, EntityId self, Verb verb, Note note) {
    if (verb == Verb::put_back) {
        refills_at = world.tick();
        return;
    }
    refuse_if(world.get(self, "open").flag(), "The chest is empty.");
    world.set(self, "open", true);
    const MapProperties& properties = world.map(world.space_of(self))->object(object).properties;
    if (properties.has("refill_s")) {
        refills_at = world.tick() + world.ticks_in(properties.number("refill_s"));
    }
    note.mutable_item()->set_name(properties.text("item"));
    note.mutable_item()->set_count(static_cast<std::uint32_t>(properties.integer("count")));
    tell_back(world, self, Verb::take_item, note);
}

}  // namespace island
