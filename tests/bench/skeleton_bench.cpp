#include "client_sim/link/random.hpp"
#include "server/spatial/history/shapes3.hpp"
#include "tests/bench/bench.hpp"

#include <ambit/spatial/history3.hpp>

#include <fmt/format.h>
#include <malloc.h>

#include <array>
#include <ctime>

// Rewound rays among animated skeletons, and what it costs to record them.

namespace ambit::bench {
namespace {

constexpr std::uint32_t runners = 10'000;
constexpr std::size_t bones = 16;
constexpr Tick ticks_kept = 19;
constexpr Tick last_tick = 40;
constexpr std::size_t rays_in_batch = 1000;

/// The side of a world of the standard density is twice this.
const float half_field = std::sqrt(78.5F * runners) / 2;

template <class Work>
double cpu_time_ms(const Work& work) {
    const std::clock_t start = std::clock();
    work();
    return static_cast<double>(std::clock() - start) * 1000 / CLOCKS_PER_SEC;
}

double heap_bytes() {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
}

/// A person of 1.8 m whose origin is at the feet: four hitboxes for the head and the trunk, and
/// then three for each limb in turn.
std::vector<Hitbox3> person() {
    std::vector<Hitbox3> all{Hitbox3::sphere("head", 0.12F, {0, 0, 1.68F}),
                             Hitbox3::capsule("neck", {0, 0, 1.48F}, {0, 0, 1.56F}, 0.06F),
                             Hitbox3::box("chest", {0.12F, 0.18F, 0.19F}, {{0, 0, 1.29F}}),
                             Hitbox3::box("hips", {0.11F, 0.16F, 0.11F}, {{0, 0, 0.99F}})};
    for (const float side : {-1.0F, 1.0F}) {
        const Vec2 arm{0, 0.24F * side};
        const Vec2 leg{0, 0.1F * side};
        all.insert(all.end(),
                   {Hitbox3::capsule("upper arm", {arm, 1.42F}, {arm, 1.14F}, 0.055F),
                    Hitbox3::capsule("forearm", {arm, 1.14F}, {arm, 0.9F}, 0.045F),
                    Hitbox3::sphere("hand", 0.06F, {arm, 0.82F}),
                    Hitbox3::capsule("thigh", {leg, 0.9F}, {leg, 0.5F}, 0.08F),
                    Hitbox3::capsule("shin", {leg, 0.5F}, {leg, 0.12F}, 0.06F),
                    Hitbox3::box("foot", {0.13F, 0.05F, 0.04F}, {{0.06F, leg.y, 0.04F}})});
    }
    return all;
}

/// The trunk sways about the hips, and each limb swings about its shoulder or hip.
void pose_stride(const std::vector<Hitbox3>& hitboxes, float phase, std::span<Pose3> out) {
    constexpr float swings[] = {0.1F, 0.7F, -0.6F, -0.7F, 0.6F};
    for (std::size_t bone = 0; bone < bones; ++bone) {
        const std::size_t limb = bone < 4 ? 0 : (bone - 1) / 3;
        const Pose3 joint{{0, 0, limb % 2 == 1 ? 1.42F : 0.9F}};
        const Pose3 bent{joint.position, Quat::about({0, 1, 0}, swings[limb] * std::sin(phase))};
        out[bone] = bent.to_world(joint.to_local(hitboxes[bone].pose));
    }
}

/// Everyone in one tick, as an engine would have them, and as the loop keeps them.
struct Crowd {
    std::vector<Pose3> poses;
    std::vector<Pose3> bone_poses;
    /// Around each body's hitboxes, and centred on them rather than on its feet.
    std::vector<Sphere> spheres;
};

/// `lean` is the most by which a body pitches, in radians.
Crowd crowd_at(Tick tick, const std::vector<Hitbox3>& hitboxes, float lean) {
    sim::Random random(1);
    const auto time = static_cast<float>(tick);
    Crowd crowd{.bone_poses = std::vector<Pose3>(runners * bones)};
    for (std::size_t runner = 0; runner < runners; ++runner) {
        const Vec2 start = random.point(half_field);
        const float course = random.angle();
        const float phase = random.angle() + 0.3F * time;
        const Pose3 pose{
            {start + direction_of(course) * (0.2F * time), 0.05F * std::sin(2 * phase)},
            Quat::of(
                {.heading = course + 0.5F * std::sin(phase / 3), .pitch = lean * std::cos(phase)})};
        const std::span<Pose3> posed(&crowd.bone_poses[runner * bones], bones);
        pose_stride(hitboxes, phase, posed);
        const Vec3 middle{0, 0, 0.9F};
        float radius = 0;
        for (std::size_t bone = 0; bone < bones; ++bone) {
            radius = std::max(radius, distance(posed[bone].position, middle) +
                                          length(hitboxes[bone].half_size) + hitboxes[bone].radius);
        }
        crowd.poses.push_back(pose);
        crowd.spheres.push_back({pose.to_world({middle}).position, radius});
    }
    return crowd;
}

struct SkeletonShot {
    Ray3 ray;
    Moment moment = 0;
};

/// From eye height, and from 2° down to 0.3° up, so that they stay among the bodies.
std::vector<SkeletonShot> random_shots(sim::Random& random) {
    std::vector<SkeletonShot> shots(rays_in_batch);
    for (SkeletonShot& shot : shots) {
        const Vec3 eye{random.point(half_field), 1.6F};
        const float heading = random.angle();
        shot = {{eye, Vec3::towards(heading, random.between(-0.035F, 0.005F)), 50},
                last_tick - 1 - static_cast<Moment>(random.below(64)) / 4};
    }
    return shots;
}

/// The peer. It tests the hitboxes, with Ambit's own test, only where the ray meets the sphere.
std::optional<Hit3> loop_over_spheres(const SkeletonShot& shot, const std::vector<Crowd>& crowds,
                                      const std::vector<Hitbox3>& hitboxes) {
    const auto tick = static_cast<Tick>(shot.moment);
    const auto share = static_cast<float>(shot.moment - static_cast<Moment>(tick));
    const Crowd& from = crowds[tick];
    const Crowd& to = crowds[tick + 1];
    const auto between = [&](const Pose3& a, const Pose3& b) {
        return Pose3{lerp(a.position, b.position, share), slerp(a.rotation, b.rotation, share)};
    };
    const auto ray_in = [](const Pose3& frame, const Ray3& ray) {
        const Quat back = frame.rotation.inverse();
        return Ray3{back * (ray.origin - frame.position), back * ray.direction, ray.length};
    };
    Ray3 ray{shot.ray.origin, normalised(shot.ray.direction), shot.ray.length};
    std::optional<Hit3> first;
    for (std::size_t runner = 0; runner < runners; ++runner) {
        const Vec3 offset =
            lerp(from.spheres[runner].centre, to.spheres[runner].centre, share) - ray.origin;
        const float radius = std::max(from.spheres[runner].radius, to.spheres[runner].radius);
        const Vec3 aside = cross(offset, ray.direction);
        if (dot(aside, aside) > radius * radius) {
            continue;
        }
        if (const float along = dot(offset, ray.direction);
            along < -radius || along > ray.length + radius) {
            continue;
        }
        const Ray3 local = ray_in(between(from.poses[runner], to.poses[runner]), ray);
        for (std::uint32_t bone = 0; bone < bones; ++bone) {
            const std::size_t at = runner * bones + bone;
            const Pose3 pose = between(from.bone_poses[at], to.bone_poses[at]);
            const spatial::RoundedBox3 box{hitboxes[bone].half_size, hitboxes[bone].radius};
            const auto contact = box.first_contact(ray_in(pose, local));
            if (contact && (!first || contact->distance < ray.length)) {
                first = Hit3{.entity = runner, .hitbox = bone};
                ray.length = contact->distance;
            }
        }
    }
    return first;
}

/// A history, and what it has cost to fill.
struct Recorder {
    bool animated = true;
    History3 history{{.ticks = ticks_kept}};
    Body body;
    std::vector<double> samples;
    double bytes = 0;

    void record(Tick tick, const Crowd& crowd) {
        const double heap_before = heap_bytes();
        const double ms = cpu_time_ms([&] {
            if (tick != 0) {
                history.advance();
            }
            for (EntityId runner = 0; runner < runners; ++runner) {
                require(tick == 0 ? history.add(runner, body, crowd.poses[runner])
                                  : history.move(runner, crowd.poses[runner]));
                if (animated) {
                    require(history.animate(runner, {&crowd.bone_poses[runner * bones], bones}));
                }
            }
        });
        bytes += heap_bytes() - heap_before;
        if (tick > ticks_kept) {
            samples.push_back(ms);
        }
    }
};

void run_crowd(const std::string& name, float lean, std::size_t batches, Rows& rows) {
    const std::vector<Hitbox3> hitboxes = person();
    std::array recorders{Recorder{}, Recorder{.animated = false}};
    for (Recorder& recorder : recorders) {
        require(recorder.history.add_shape(hitboxes, recorder.body.shape));
    }
    std::vector<Crowd> crowds(last_tick + 1);
    for (Tick tick = 0; tick <= last_tick; ++tick) {
        Crowd crowd = crowd_at(tick, hitboxes, lean);
        for (Recorder& recorder : recorders) {
            recorder.record(tick, crowd);
        }
        if (tick + ticks_kept >= last_tick) {
            crowds[tick] = std::move(crowd);
        }
    }
    for (const Recorder& recorder : recorders) {
        rows.push_back({name + " tick", recorder.animated ? "animated" : "rigid",
                        median(recorder.samples), 0,
                        fmt::format("{:.0f} bytes a body", recorder.bytes / runners)});
    }
    const History3& history = recorders[0].history;

    // The same batch again and again finds its bodies in the cache, and a new batch does not.
    const auto measure = [&](bool repeated, const char* index, auto first_hit) {
        Row row{name + (repeated ? " same" : " new"), index};
        std::vector<double> samples;
        std::size_t landed = 0;
        for (std::size_t batch = 0; batch < batches; ++batch) {
            sim::Random random(repeated ? 2 : 3 + batch);
            const std::vector<SkeletonShot> shots = random_shots(random);
            samples.push_back(cpu_time_ms([&] {
                for (std::size_t shot = 0; shot < shots.size(); ++shot) {
                    if (const std::optional<Hit3> hit = first_hit(shots[shot])) {
                        row.hash += hash_of(shot, hit->entity * bones + hit->hitbox);
                        ++landed;
                    }
                }
            }));
        }
        row.ms = median(samples);
        row.note = fmt::format("{} rays, of which {} hit", rays_in_batch, landed / batches);
        rows.push_back(row);
    };
    std::vector<Hit3> hits;
    for (const bool repeated : {true, false}) {
        measure(repeated, "ambit", [&](const SkeletonShot& shot) {
            require(history.cast(shot.ray, {.moment = shot.moment, .max_hits = 1}, hits));
            return hits.empty() ? std::nullopt : std::optional(hits[0]);
        });
        measure(repeated, "sphere_loop", [&](const SkeletonShot& shot) {
            return loop_over_spheres(shot, crowds, hitboxes);
        });
    }
}

}  // namespace

Rows run_skeletons(const Options& options) {
    Rows rows;
    for (const auto& [name, lean] : {std::pair{"upright", 0.0F}, {"leaning", 0.2F}}) {
        if (options.scenes.empty() || std::ranges::count(options.scenes, name) != 0) {
            run_crowd(name, lean, options.batches, rows);
        }
    }
    return rows;
}

}  // namespace ambit::bench
