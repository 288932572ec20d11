#include "client_sim/bots/referee/views.hpp"

#include <numbers>

namespace ambit::sim {
namespace {

/// How far a point is from the viewpoint, as the view measures it.
float range_from(const View& view, Vec3 point) {
    const Vec3 offset = point - Vec3{view.position, view.z};
    return view.measure == ViewMeasure::sphere ? length(offset) : length(offset.xy());
}

/// How far inside a view a point is, at the size at which entities enter it or at which they leave;
/// negative outside. Near an outside corner it errs toward 0.
float depth_in(const View& view, Vec3 point, float Radii::* size) {
    constexpr float pi = std::numbers::pi_v<float>;
    const float radius = view.radii.*size;
    const float angle = size == &Radii::enter ? view.enter_angle : view.leave_angle;
    const Vec2 offset = point.xy() - view.position;
    const float half_height =
        view.measure == ViewMeasure::cylinder ? view.half_height.*size : radius;
    const float depth =
        view.measure == ViewMeasure::column ? HUGE_VALF : half_height - std::abs(point.z - view.z);
    if (view.shape == ViewShape::box) {
        return std::min(
            {depth, radius - std::abs(offset.x), radius * view.aspect - std::abs(offset.y)});
    }
    const float spare = std::min(depth, radius - range_from(view, point));
    if (view.shape == ViewShape::circle || angle >= pi) {
        return spare;
    }
    const float off_axis =
        std::atan2(std::abs(cross(view.facing, offset)), dot(view.facing, offset));
    return std::min(spare,
                    length(offset) * std::sin(std::clamp(angle - off_axis, -pi / 2, pi / 2)));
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
        views_ = {View{.position = truth.position.xy(),
                       .radii = client.info().radii,
                       .z = truth.eye_above(truth.position).z}};
    }
    for (const View& view : views_) {
        const float radius = view.radii.leave + slack_m;
        const float height = view.radii.leave * view.aspect + slack_m;
        const float furthest = view.shape == ViewShape::box ? std::hypot(radius, height) : radius;
        reach_ = std::max(reach_, distance(view.position, truth.position.xy()) + furthest);
    }
}

bool Views::place(View& view) const {
    if (!view.follows) {
        return true;
    }
    const std::optional<Vec3> followed =
        view.follows == truth_.entity ? truth_.position
                                      : latest_position(client_, client_.find(*view.follows));
    if (followed) {
        view.position = followed->xy();
        view.z += followed->z;
    }
    return followed.has_value();
}

bool Views::are_from_body() const {
    return std::ranges::all_of(views_, [&](const View& view) {
        const float off_eyes = std::abs(view.z - truth_.position.z - truth_.eyes.middle);
        return view.position == truth_.position.xy() && off_eyes < truth_.eyes.spread + slack_m / 2;
    });
}

bool Views::contain(Vec3 point) const {
    return std::any_of(views_.begin(), views_.end(),
                       [&](const View& view) { return depth_in(view, point, &Radii::enter) >= 0; });
}

bool Views::must_show(Vec3 point) const {
    const Vec3 middle = point + Vec3{0, 0, stature_of(client_.info()) / 2};
    return std::any_of(views_.begin(), views_.end(), [&](const View& view) {
        return depth_in(view, point, &Radii::enter) >= slack_m &&
               !(client_.info().line_of_sight &&
                 is_blocked(client_, {view.position, view.z}, middle, truth_.space));
    });
}

bool Views::must_not_show(Vec3 point) const {
    return std::all_of(views_.begin(), views_.end(), [&](const View& view) {
        return depth_in(view, point, &Radii::leave) < -slack_m;
    });
}

float Views::distance_to(Vec3 point) const {
    float nearest = HUGE_VALF;
    for (const View& view : views_) {
        nearest = std::min(nearest, range_from(view, point));
    }
    return nearest;
}

}  // namespace ambit::sim
