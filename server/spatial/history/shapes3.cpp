#include "server/spatial/history/shapes3.hpp"

namespace ambit::spatial {
namespace {

bool is_direction3(Vec3 direction) {
    return is_valid(direction) && dot(direction, direction) >= 1e-30F;
}

/// The angle of a cone, as a test of offsets from its apex. It compares chords of the unit sphere,
/// since a float's cosine cannot tell narrow angles apart.
class Aperture {
public:
    explicit Aperture(const Cone3& cone)
        : facing_(cone.facing),
          chord_(2 * direction_of(cone.half_angle / 2).y + 0x1p-21F),
          rounding_(length(cone.apex) * 0x1p-22F) {}

    [[nodiscard]] bool admits(Vec3 offset) const {
        const float size = length(offset);
        return distance(offset, facing_ * size) <= chord_ * size + rounding_;
    }

private:
    Vec3 facing_;
    float chord_;
    float rounding_;
};

/// The shape's nearest point within the cone's angle, at any distance, given that its nearest point
/// of all is outside that angle. It finds every answer for a half angle of up to π/2, and some for
/// a wider one.
///
/// Slide a point out along the axis, and follow the point of the shape that is nearest to it. The
/// follower moves away from the apex, and no point of the shape that is as near to the apex is
/// further forward. So the answer is where the follower first enters the angle. It comes closest to
/// doing so when its distance is the slider's times the cosine, and the search ends there.
std::optional<Contact3> follow_axis(const RoundedBox3& shape, const Cone3& cone) {
    const Aperture aperture(cone);
    const float cosine = direction_of(cone.half_angle).x;
    std::optional<Contact3> found;
    // The slider may have to go very far, so this bisects the exponent of its distance.
    float low = 1e-9F;
    float high = 1e15F;
    for (int step = 0; step < 30; ++step) {
        const float along = std::sqrt(low * high);
        Contact3 follower = shape.nearest_to(cone.apex + cone.facing * along);
        follower.distance = distance(follower.point, cone.apex);
        const bool inside = aperture.admits(follower.point - cone.apex);
        if (inside) {
            found = follower;
        }
        (inside || follower.distance <= along * cosine ? high : low) = along;
    }
    return found;
}

/// The same for a cone wider than a half-space, which is the union of the half-spaces that touch
/// its surface. This finds the nearest point in the one on the side of `start`, then in the one on
/// the side of that point, and so on while the point comes nearer.
std::optional<Contact3> descend_from(Vec3 start, const RoundedBox3& shape, const Cone3& cone) {
    const auto [cosine, sine] = direction_of(cone.half_angle);
    std::optional<Contact3> best;
    for (int step = 0; step < 32; ++step) {
        const Vec3 offset = (best ? best->point : start) - cone.apex;
        Vec3 around = cross(cone.facing, offset);
        if (around == Vec3{}) {
            around =
                cross(cone.facing, std::abs(cone.facing.z) < 0.5F ? Vec3{0, 0, 1} : Vec3{1, 0, 0});
        }
        const Vec3 side = normalised(cross(around, cone.facing));
        const Vec3 inward = cone.facing * sine - side * cosine;
        const auto next = follow_axis(shape, {cone.apex, normalised(inward), pi / 2});
        if (!next || (best && next->distance >= best->distance * (1 - 1e-6F))) {
            break;
        }
        best = next;
    }
    return best;
}

/// What a wide cone leaves out is convex, so a shape that sticks out of that does so at a corner.
std::optional<Contact3> descend_from_corners(const RoundedBox3& shape, const Cone3& cone) {
    std::optional<Contact3> best;
    const Vec3 half = shape.half_size;
    for (int x = half.x > 0 ? -1 : 1; x <= 1; x += 2) {
        for (int y = half.y > 0 ? -1 : 1; y <= 1; y += 2) {
            for (int z = half.z > 0 ? -1 : 1; z <= 1; z += 2) {
                const Vec3 corner{x < 0 ? -half.x : half.x, y < 0 ? -half.y : half.y,
                                  z < 0 ? -half.z : half.z};
                const auto contact = descend_from(corner, shape, cone);
                if (contact && (!best || contact->distance < best->distance)) {
                    best = contact;
                }
            }
        }
    }
    return best;
}

}  // namespace

Status check(const Sphere& sphere) {
    if (!is_valid(sphere.centre)) {
        return Status::bad_coordinate;
    }
    return is_size(sphere.radius) ? Status::ok : Status::bad_size;
}

Status check(const Cone3& cone) {
    if (!is_direction3(cone.facing)) {
        return Status::bad_direction;
    }
    return is_half_angle(cone.half_angle) ? check(Sphere{cone.apex, cone.radius})
                                          : Status::bad_size;
}

Status check(const Ray3& ray) {
    if (!is_direction3(ray.direction)) {
        return Status::bad_direction;
    }
    return is_size(ray.length) ? check(Sphere{ray.origin, ray.radius}) : Status::bad_size;
}

Contact3 RoundedBox3::nearest_to(Vec3 point) const {
    const Vec3 core = Box3{-half_size, half_size}.clamp(point);
    const Vec3 normal = normalised(point - core);
    const float gap = distance(point, core) - radius;
    return gap > 0 ? Contact3{gap, core + normal * radius, normal} : Contact3{0, point, normal};
}

/// Newton's method on the distance to the shape. Each step goes to the plane that touches the shape
/// at its nearest point. The shape is convex, so no step passes the contact, and a ray that does
/// not approach that plane misses. A face takes one step, and a curved part about four.
std::optional<Contact3> RoundedBox3::first_contact(const Ray3& ray) const {
    const float grown = radius + ray.radius;
    const float size = half_size.x + half_size.y + half_size.z + grown;
    Vec3 centre = ray.origin;
    Vec3 offset = offset_to(centre);
    float apart = length(offset);
    float travelled = 0;
    // A grazing ray halves its way to the contact, so it runs out of precision before steps.
    for (int steps = 0; steps < 48 && apart > grown; ++steps) {
        const float closing = -dot(offset, ray.direction);
        if (closing <= 0) {
            return std::nullopt;
        }
        const float step = (apart - grown) * (apart / closing);
        travelled += step;
        if (travelled > ray.length) {
            return std::nullopt;
        }
        centre = centre + ray.direction * step;
        const Vec3 next = offset_to(centre);
        const float rounding = (step + size) * 0x1p-22F;
        apart = length(next);
        // On a sharp box the last offset is only rounding, and the one before gives the normal.
        offset = apart > rounding ? next : offset;
        if (apart <= grown + rounding) {
            break;
        }
    }
    const Vec3 normal = normalised(offset);
    return Contact3{travelled, centre - normal * ray.radius, normal};
}

std::optional<Contact3> RoundedBox3::first_contact(const Cone3& cone) const {
    std::optional<Contact3> contact = nearest_to(cone.apex);
    if (contact->distance > cone.radius) {
        return std::nullopt;
    }
    if (contact->distance == 0 || Aperture(cone).admits(contact->normal * -contact->distance)) {
        return contact;
    }
    contact = follow_axis(*this, cone);
    if (!contact && cone.half_angle > pi / 2) {
        contact = descend_from_corners(*this, cone);
    }
    return contact && contact->distance <= cone.radius ? contact : std::nullopt;
}

}  // namespace ambit::spatial
