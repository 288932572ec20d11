#pragma once

#include "client_sim/client/replica_table.hpp"

namespace ambit::client {

/// What a client's inputs move, ahead of the server by the inputs that it has not yet heard back
/// about; and so where everything that rides on that is drawn.
class Prediction {
public:
    /// Over two seconds at any tick rate. Older ones are long past what the server would apply.
    static constexpr std::size_t max_pending = 256;

    struct PendingInput {
        Tick number = 0;
        Blob input;
        Moment moment = 0;
        Motion result;
    };

    /// The client's own entity or its vehicle, exactly as the server had it.
    struct Exact {
        EntityId entity = 0;
        /// May be null.
        const Kind* kind = nullptr;
        /// In the carrier's coordinates, if there is one.
        Motion motion;
        std::uint32_t jumps = 0;
        bool passable = false;
        /// 0 for none.
        EntityId carrier = 0;
        Figure carrier_figure;
        std::optional<Box> deck;
    };
    struct Correction {
        OwnState own;
        Exact body;
        std::optional<Exact> vehicle;
        /// The last input that it includes.
        Tick done = 0;
    };

    /// The frame that is being drawn. `progress` is how far it is from the last input to the next.
    struct Frame {
        Moment moment = 0;
        float progress = 0;
    };

    /// The table must outlive it.
    Prediction(MovementRule rule, const ReplicaTable& replicas)
        : rule_(std::move(rule)), replicas_(replicas) {}

    void add(Tick number, const Blob& input, Moment moment, const Surroundings& around);
    /// Starts again from the server's state.
    void correct(const Correction& correction, const Frame& frame, const Surroundings& around);
    void lose_control() { last_.reset(); }
    /// Lets the visible part of past corrections fade.
    void smooth(double seconds);

    /// The motion of the client's own entity after one more input, in the world's coordinates.
    [[nodiscard]] Motion after(Tick number, const Blob& input, Moment moment,
                               const Surroundings& around) const;

    /// Where a point of the frame is after one more input: it moves if it is on the steered deck.
    [[nodiscard]] Vec3 carried_on(Vec3 point, Tick number, const Blob& input, const Frame& frame,
                                  const Surroundings& around) const;
    /// Where the client's own entity has its eye, with such a motion.
    [[nodiscard]] Vec3 eye_of(const Motion& own_motion) const;

    /// Where an entity is drawn, on its carrier; and in the world.
    [[nodiscard]] std::optional<Placed> placed(EntityId entity, const Frame& frame) const;
    [[nodiscard]] std::optional<Figure> drawn(EntityId entity, const Frame& frame) const;
    [[nodiscard]] std::optional<Figure> drawn(const Replica& entity, const Frame& frame) const;

    [[nodiscard]] std::uint64_t refused_inputs() const { return refused_inputs_; }
    [[nodiscard]] const OwnState* own() const { return last_ ? &last_->own : nullptr; }
    [[nodiscard]] const Motion& motion() const { return own_motion_; }
    [[nodiscard]] std::span<const PendingInput> pending() const { return pending_; }

private:
    [[nodiscard]] const Exact& mover() const {
        return last_->vehicle ? *last_->vehicle : last_->body;
    }
    [[nodiscard]] bool is_predicted(EntityId entity) const {
        return last_ && (entity == last_->body.entity || entity == mover().entity);
    }
    [[nodiscard]] float solid_radius() const;
    /// Calls `visit(circle)` for each body that would block the mover at that moment and height.
    template <class Visit>
    void for_obstacles(Moment moment, float z, Visit visit) const;
    /// As `placed`, with the mover as a given figure.
    [[nodiscard]] std::optional<Placed> placed_with(EntityId entity, Moment moment,
                                                    const Figure& mover_figure) const;
    [[nodiscard]] Pose carrier_at(Moment moment) const;
    /// Empty if the rule refuses the input.
    [[nodiscard]] std::optional<Motion> moved(Tick number, const Blob& input, Moment moment,
                                              const Surroundings& around) const;
    [[nodiscard]] Motion own_motion_with(const Motion& mover_motion, Moment moment) const;
    [[nodiscard]] Figure drawn_mover(const Frame& frame) const;
    void replay(const Surroundings& around);

    MovementRule rule_;
    const ReplicaTable& replicas_;
    std::optional<Correction> last_;
    std::uint64_t refused_inputs_ = 0;
    std::vector<PendingInput> pending_;
    /// The mover's, in its carrier's coordinates; and the own entity's, in the world's.
    Motion motion_;
    Motion own_motion_;
    /// The last input's step and, for a vehicle, its turn.
    Vec3 step_;
    float turn_ = 0;
    /// For a mover that tumbles, the rotation that would undo the last input's.
    Quat tumble_back_;
    /// How far from `motion_` the mover is still drawn.
    Vec3 error_;
    /// A vehicle that is no longer steered, and how far ahead of the moment it is still drawn.
    EntityId released_ = 0;
    Vec3 released_error_;
};

}  // namespace ambit::client
