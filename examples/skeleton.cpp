// Records a running, animated skeleton, and rewinds it to score a head shot that arrives late.

#include <ambit/spatial/history3.hpp>

#include <iostream>

using namespace ambit;

// An engine's animation system would give these: each hitbox's pose in the body's coordinates,
// where +x is forward and +z is up. This runner swings its legs, and ducks from tick 20 on.
std::vector<Pose3> pose_bones(const std::vector<Hitbox3>& hitboxes, Tick tick) {
    const float swing = 0.6F * std::sin(static_cast<float>(tick) * 0.5F);
    const float duck = tick < 20 ? 0.0F : 1.0F;
    const auto bend = [&](std::size_t hitbox, float angle) {
        const Pose3 hips{{0, 0, 0.9F}};
        const Pose3 bent{hips.position, Quat::about({0, 1, 0}, angle)};
        return bent.to_world(hips.to_local(hitboxes[hitbox].pose));
    };
    return {bend(0, duck), bend(1, duck), bend(2, swing), bend(3, -swing)};
}

int main() {
    constexpr EntityId runner = 7;
    const std::vector<Hitbox3> hitboxes{
        Hitbox3::sphere("head", 0.12F, {0, 0, 1.65F}),
        Hitbox3::box("chest", {0.12F, 0.2F, 0.3F}, {{0, 0, 1.2F}}),
        Hitbox3::capsule("left leg", {0, 0.1F, 0.85F}, {0, 0.1F, 0.1F}, 0.09F),
        Hitbox3::capsule("right leg", {0, -0.1F, 0.85F}, {0, -0.1F, 0.1F}, 0.09F),
    };
    History3 history({.ticks = 32});
    Body body;
    require(history.add_shape(hitboxes, body.shape));

    // It runs along +y at 0.2 m a tick, 20 m in front of the shooter.
    Pose3 pose{{20, 0, 0}, Quat::of({.heading = 1.5708F})};
    require(history.add(runner, body, pose));
    while (history.now() < 24) {
        history.advance();
        pose.position.y += 0.2F;
        require(history.move(runner, pose));
        require(history.animate(runner, pose_bones(hitboxes, history.now())));
    }

    // The shooter's screen showed the moment 17.5, with the crosshair on the runner's head.
    const Vec3 eye{0, 0, 1.6F};
    const Vec3 crosshair{20, 3.5F, 1.65F};
    // An engine casts at its own meshes first, and ends the ray at the first that it meets.
    const float distance_to_wall = 35;
    const Ray3 shot{eye, crosshair - eye, distance_to_wall};

    std::vector<Hit3> hits;
    for (const Moment moment : {24.0, 17.5}) {
        require(history.cast(shot, {.moment = moment, .max_hits = 1}, hits));
        std::cout << "at tick " << moment << " the shot ";
        if (hits.empty()) {
            std::cout << "misses\n";
        } else {
            std::cout << "hits the " << hits[0].hitbox_name << " from " << hits[0].distance
                      << " m\n";
        }
    }
}
