#include "client_sim/bots/referee/views.hpp"

#include <numbers>

namespace ambit::sim {
namespace {

/// How far inside a view of this radius and angle a point is; negative outside. Near an outside
/// corner it errs toward 0.
float depth_in(const View& view, Vec2 point, float radius, float angle) {
    constexpr float pi = std::numbers::pi_v<float>;
    const Vec2 offset = point - view.position;
    if (view.shape == ViewShape::box) {
        return std::min(radius - std::abs(offset.x), radius * view.aspect - std::abs(offset.y));
    }
    const float range = length(offset);
    if (view.shape == ViewShape::circle || angle >= pi) {
        return radius - range;
    }
    const float off_axis =
        std::atan2(std::abs(cross(view.facing, offset)), dot(view.facing, offset));
    return std::min(radius - range,
                    range * std::sin(std::clamp(angle - off_axis, -pi / 2, pi / 2)));
}

float depth_in_enter(const View& view, Vec2 point) {
    return depth_in(view, point, view.radii.enter, view.enter_angle);
}

}  // namespace

Views::Views(const BotGame& game, const Client& client, const Truth& truth)
    : client_(client), truth_(truth) {
    if (game.views_of) {
        views_ = game.views_of(client);
    }
    are_known_ = !views_.empty() || !client.has_custom_views();
    for (View& view : views_) {
        are_known_ = are_known_ && place(view);
    }
    if (views_.empty() || !are_known_) {
        views_ = {View{.position = truth.position, .radii = client.info().radii}};
    }
    for (const View& view : views_) {
        const float radius = view.radii.leave + slack_m;
        const float height = view.radii.leave * view.aspect + slack_m;
        const float furthest = view.shape == ViewShape::box ? std::hypot(radius, height) : radius;
        reach_ = std::max(reach_, distance(view.position, truth.position) + furthest);
    }
}

bool Views::place(View& view) const {
    // The server's world is flat, so only a raised viewpoint would bring height into it.
    if (view.measure != ViewMeasure::column && view.z != 0) {
        return false;
    }
    if (view.follows == truth_.entity) {
        view.position = truth_.position;
    } else if (view.follows) {
        const std::optional<Vec2> position = latest_position(client_, client_.find(*view.follows));
        view.position = position.value_or(Vec2());
        return position.has_value();
    }
    return true;
}

bool Views::are_from_body() const {
    return std::all_of(views_.begin(), views_.end(),
                       [&](const View& view) { return view.position == truth_.position; });
}

bool Views::contain(Vec2 point) const {
    return std::any_of(views_.begin(), views_.end(),
                       [&](const View& view) { return depth_in_enter(view, point) >= 0; });
}

bool Views::must_show(Vec2 point) const {
    return std::any_of(views_.begin(), views_.end(), [&](const View& view) {
        return depth_in_enter(view, point) >= slack_m &&
               !(client_.info().line_of_sight &&
                 client_.walls().blocks(view.position, point, truth_.space));
    });
}

bool Views::must_not_show(Vec2 point) const {
    return std::all_of(views_.begin(), views_.end(), [&](const View& view) {
        return depth_in(view, point, view.radii.leave, view.leave_angle) < -slack_m;
    });
}

float Views::distance_to(Vec2 point) const {
    float nearest = HUGE_VALF;
    for (const View& view : views_) {
        nearest = std::min(nearest, distance(view.position, point));
    }
    return nearest;
}

}  // namespace ambit::sim
