// journal_bench DIR SECONDS [fast] [NPCS]
//
// Writes a run of 1,000 wandering observers at the standard density, with NPCS further entities
// of which one in ten moves, and prints what the journal cost. It keeps to 30 ticks a second unless
// told to be fast, since caches that go cold between ticks are part of the cost.

#include "tests/support/dice.hpp"

#include <ambit/journal/journal.hpp>

#include <sys/resource.h>

#include <cstdio>
#include <ctime>
#include <thread>

namespace ambit::test {
namespace {

constexpr std::size_t players = 1000;
constexpr Tick tick_rate = 30;
constexpr float step_m = 0.2F;

double cpu_us(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) * 1e6 + static_cast<double>(time.tv_nsec) / 1e3;
}

double other_threads_us() {
    return cpu_us(CLOCK_PROCESS_CPUTIME_ID) - cpu_us(CLOCK_THREAD_CPUTIME_ID);
}

double peak_mb() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss) / 1e3;
}

class Wanderers {
public:
    explicit Wanderers(std::size_t npcs)
        : side(npcs == 0 ? std::sqrt(78.5F * players) : 2000), bodies_(players + npcs) {
        for (EntityId id = 0; id < bodies_.size(); ++id) {
            bodies_[id] = {{dice_.between(0, side), dice_.between(0, side)},
                           dice_.between(0, 6.28F)};
            require(interest.add_entity(id, bodies_[id].position, {.group = id % 2}));
            if (id < players) {
                require(interest.add_observer(id, ObserverRules::around(id)));
            }
        }
    }

    void step() {
        for (EntityId id = 0; id < bodies_.size(); id += id < players ? 1 : 10) {
            Wanderer& body = bodies_[id];
            body.turn = dice_.chance(0.03F) ? dice_.between(-0.052F, 0.052F) : body.turn;
            body.heading += body.turn;
            const Vec2 next = body.position + direction_of(body.heading) * step_m;
            if (Box{{}, {side, side}}.contains(next)) {
                body.position = next;
            } else {
                body.heading += 3.14F;
            }
            require(interest.move_entity(id, body.position));
        }
        interest.step();
    }

    /// As a server does: a link record a second and a shot every five from each client.
    void report(Tick tick, UtcTime time, Journal& journal) {
        for (EntityId id = 0; tick == 0 && id < bodies_.size(); ++id) {
            journal.describe(id, "body", 0.5F);
            if (id < players) {
                journal.join(id, std::to_string(id + 5000), "bot");
            }
        }
        for (ObserverId id = tick % tick_rate; id < players; id += tick_rate) {
            journal.link({id, dice_.between(40, 60), dice_.between(0, 0.02F), 5000, 0});
        }
        for (ObserverId id = tick % (5 * tick_rate); id < players; id += 5 * tick_rate) {
            const Moment moment = static_cast<double>(tick) - dice_.between(2, 4);
            const Ray ray{bodies_[id].position, direction_of(bodies_[id].heading), 50};
            ShotRecord shot{++shots_, id, id, "rifle", 0, ray, moment, moment, "miss", "no_body"};
            for (EntityId other = 1; other <= 3; ++other) {
                const EntityId entity = (id + other) % players;
                shot.bodies.push_back(
                    {entity, {bodies_[entity].position}, {Hitbox::circle("body", 0.5F)}});
            }
            journal.shot(std::move(shot));
        }
        for (const char* phase : {"receive", "move", "hits", "interest", "replicate", "send"}) {
            journal.phase(phase, dice_.between(0, 1));
        }
        journal.end_tick(tick, time, interest);
    }

    const float side;
    Interest interest;

private:
    struct Wanderer {
        Vec2 position;
        float heading = 0;
        float turn = 0;
    };

    Dice dice_{1};
    std::vector<Wanderer> bodies_;
    std::uint64_t shots_ = 0;
};

void measure(const std::filesystem::path& dir, Tick ticks, bool fast, std::size_t npcs) {
    Wanderers world(npcs);
    world.step();
    const double idle_mb = peak_mb();
    const UtcTime start = std::chrono::system_clock::now();
    // A short run has small files, so that their rotation and compression are counted.
    Journal journal({.dir = dir,
                     .max_file_mb = ticks < 60 * tick_rate ? 4.0 : 256.0,
                     .bounds = {{}, {world.side, world.side}}});
    double tick_thread_us = 0;
    double opening_us = 0;
    JournalStatus opening;
    std::size_t changes = 0;
    for (Tick tick = 0; tick < ticks; ++tick) {
        const UtcTime due = start + std::chrono::microseconds(tick * 1'000'000 / tick_rate);
        const double before = cpu_us(CLOCK_THREAD_CPUTIME_ID);
        world.report(tick, due, journal);
        tick_thread_us += cpu_us(CLOCK_THREAD_CPUTIME_ID) - before;
        if (tick == 0) {
            // The first tick fills every set at once, which is no part of the steady cost.
            journal.flush();
            opening = journal.status();
            opening_us = other_threads_us();
            tick_thread_us = 0;
        } else if (!fast) {
            std::this_thread::sleep_until(due);
        } else if (tick % 3 == 0) {
            journal.flush();
        }
        world.step();
        changes += world.interest.changes().size();
    }
    journal.flush();
    const double writer_us = other_threads_us() - opening_us;
    const JournalStatus status = journal.status();
    const auto count = static_cast<double>(ticks);
    const double hours = count / tick_rate / 3600;
    std::printf("%.0f changes a tick, %lu gaps\n", static_cast<double>(changes) / count,
                status.gaps);
    std::printf("CPU a tick: %.0f us on its thread, %.0f us on the writer's\n",
                tick_thread_us / count, writer_us / count);
    std::printf("memory: %.1f MB\n", peak_mb() - idle_mb);
    std::printf("log: %.2f GB an hour, cap holds %.1f h\n",
                static_cast<double>(status.log_bytes - opening.log_bytes) / 1e9 / hours,
                status.log_hours.value_or(0));
    std::printf("recording: %.2f GB an hour, cap holds %.1f h\n",
                static_cast<double>(status.recording_bytes - opening.recording_bytes) / 1e9 / hours,
                status.recording_hours.value_or(0));
}

}  // namespace
}  // namespace ambit::test

int main(int argc, char** argv) {
    std::vector<std::string> words(argv + 1, argv + argc);
    const bool fast = std::erase(words, "fast") > 0;
    if (words.size() < 2) {
        std::fputs("usage: journal_bench DIR SECONDS [fast] [NPCS]\n", stderr);
        return 2;
    }
    ambit::test::measure(words[0], std::stoul(words[1]) * ambit::test::tick_rate, fast,
                         words.size() > 2 ? std::stoul(words[2]) : 0);
}
