#pragma once

#include <ambit/client/client.hpp>

namespace ambit::client {

/// The client's own entity, ahead of the server by the inputs that it has not yet heard back about.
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

    explicit Prediction(MovementRule rule) : rule_(std::move(rule)) {}

    void add(Tick number, const Blob& input, Moment moment, const Surroundings& around);
    /// Starts again from the server's state, which includes the inputs up to `done`.
    void correct(const OwnState& own, Tick done, const Surroundings& around);
    void lose_control() { own_.reset(); }
    /// Lets the visible part of past corrections fade.
    void smooth(double seconds);

    [[nodiscard]] Motion after(const Blob& input, const Surroundings& around) const;
    /// `progress` is how far it is from the last input to the next.
    [[nodiscard]] Pose drawn(float progress) const;

    [[nodiscard]] const OwnState* own() const { return own_ ? &*own_ : nullptr; }
    [[nodiscard]] const Motion& motion() const { return motion_; }
    [[nodiscard]] std::span<const PendingInput> pending() const { return pending_; }

private:
    MovementRule rule_;
    std::optional<OwnState> own_;
    std::vector<PendingInput> pending_;
    Motion motion_;
    /// The last input's step, and how far from `motion_` the entity is still drawn.
    Vec2 step_;
    Vec2 error_;
};

}  // namespace ambit::client
