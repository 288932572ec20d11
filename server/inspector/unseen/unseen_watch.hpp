#pragma once

#include "server/inspector/questions/recorded_model.hpp"
#include "server/inspector/unseen/ghost_watch.hpp"
#include "server/inspector/unseen/unseen.hpp"

#include <map>
#include <unordered_map>

namespace ambit::inspector {

/// Follows one visit tick by tick, and notes in `cases` who is near and not on the client's screen.
class UnseenWatch {
public:
    using Cases = std::map<std::pair<EntityId, std::string_view>, Unseen::Case>;

    /// `nodes` has the recordings of all the cluster's nodes, if they are at hand.
    UnseenWatch(const journal::Recording& recording,
                std::span<const journal::Recording* const> nodes, const UnseenQuestion& question,
                ObserverId observer, const journal::RunState& state, Cases& cases)
        : recording_(recording),
          question_(question),
          id_(observer),
          state_(state),
          cases_(cases),
          rules_(recording.info()),
          ghosts_(nodes, recording) {}

    /// Carries on the spells that another node's watch saw in its last look, before a handoff.
    void go_on_from(Tick last_look) { handed_look_ = last_look; }
    [[nodiscard]] std::optional<Tick> looked_at() const { return looked_at_; }

    /// `state` is now that of the frame. True if nothing was reaching the client.
    bool step(const journal::Frame& frame, bool continuous);

private:
    struct Viewpoint {
        Vec2 position;
        float reach = 0;
    };

    void follow_walls(const journal::Frame& frame, bool continuous);
    /// "Near" is a circle about each view whatever its shape, and about the client's own entity.
    void find_viewpoints();
    /// From the nearest viewpoint, and whether it is within any one's reach.
    [[nodiscard]] std::pair<float, bool> range_of(Vec2 position) const;
    void note_deliveries(const journal::Frame& frame, bool is_out);
    void freeze(Tick tick);
    void look(std::optional<Outage> outage);
    [[nodiscard]] bool is_frozen_in_place(EntityId entity, Vec2 position) const;
    [[nodiscard]] bool is_wanted(const journal::RunState::Entity& body) const;
    void put_with_ancestors(std::optional<EntityId> next);
    /// The model is given no set and no cap, since counting the set for each entity would take most
    /// of the time. If it would then show the entity, the cap or the game's filter is what is left.
    std::string_view rule_against(EntityId entity);
    /// It goes on with a stretch that was last noted within `bridge` ticks, or else starts one that
    /// has lasted `step` ticks.
    void note(EntityId entity, std::string_view cause, Tick bridge, Tick step) {
        note(state_, entity, cause, bridge, step);
    }
    /// The same, for an entity as `holder` has it.
    void note(const journal::RunState& holder, EntityId entity, std::string_view cause, Tick bridge,
              Tick step);
    void note_hits(const journal::Frame& frame);

    const journal::Recording& recording_;
    const UnseenQuestion& question_;
    ObserverId id_;
    const journal::RunState& state_;
    Cases& cases_;
    const journal::RunState::Observer* observer_ = nullptr;
    RecordedModel rules_;
    GhostWatch ghosts_;
    bool has_walls_ = false;
    std::vector<Viewpoint> viewpoints_;
    std::optional<Tick> looked_at_;
    std::optional<Tick> handed_look_;
    /// When each entity last entered, left or was held up.
    std::unordered_map<EntityId, Tick> owed_at_;
    /// During an outage, where the client's screen has those that it had been sent.
    std::optional<std::unordered_map<EntityId, Vec2>> frozen_;
};

}  // namespace ambit::inspector
