// Calls every function once for each of its pointers, with that one null and the rest good.

#include "tests/c/visitor.hpp"

#include <set>
#include <tuple>

namespace ambit::test {
namespace {

class CNulls : public testing::Test {
protected:
    CNulls() {
        auto& [journal_def, client_def, token_def, wall_def, shot_def, body_def] = special_defs_;
        journal_def = defaults(ambit_default_journal_def);
        journal_def.log = journal_def.recording = false;
        client_def = server_.def;
        token_def = defaults(ambit_default_token_def);
        token_def = {token_def.size, 9, key_.c_str(), 1, &address_, 1, nullptr, 0, 5};
        wall_def = defaults(ambit_default_wall_def);
        wall_def.points = corners_;
        wall_def.point_count = 3;
        shot_def = defaults(ambit_default_shot_def);
        shot_def.ray = &std::get<ambit_ray>(values_);
        body_def = defaults(ambit_default_body_def);

        journal_ = made(ambit_journal_create, ambit_journal_destroy, journal_def);
        add_entity(interest_.get(), 1, {});
        ok(ambit_interest_add_observer_around(interest_.get(), 1, 1, {5, 6}));
        step(interest_.get());
        ok(ambit_walls_add(walls_.get(), 1, &wall_def));
        const ambit_item item{1, {}, 1};
        ok(ambit_quadtree_insert(tree_.get(), &item, 1));
        answer<uint32_t>(ambit_history_add_shape, flat_.get(), good<const ambit_hitbox*>(), 1);
        answer<uint32_t>(ambit_history3_add_shape, high_.get(), good<const ambit_hitbox3*>(), 1);
        ok(ambit_history_add(flat_.get(), 1, &body_def, good<const ambit_pose*>()));
        ok(ambit_history3_add(high_.get(), 1, &body_def, good<const ambit_pose3*>()));
        visitor_.await_entity();
    }

    /// Adds to `optional` the place of each pointer that may be null.
    template <class... Arguments>
    void try_nulls(const std::string& name, ambit_status (*function)(Arguments...)) {
        constexpr bool is_pointer[] = {std::is_pointer_v<Arguments>...};
        for (std::size_t null = 0; null < sizeof...(Arguments); ++null) {
            if (!is_pointer[null]) {
                continue;
            }
            std::tuple arguments{good<Arguments>()...};
            std::size_t place = 0;
            const auto clear_one = [&](auto& argument) {
                if (place++ == null) {
                    argument = {};
                }
            };
            std::apply([&](auto&... each) { (clear_one(each), ...); }, arguments);
            if (std::apply(function, arguments) == AMBIT_OK) {
                optional.insert(name + " " + std::to_string(null));
            } else {
                EXPECT_TRUE(std::string(ambit_last_error()).starts_with(name + ": ")) << name;
            }
            ++calls;
        }
    }

    std::set<std::string> optional;
    int calls = 0;

private:
    template <class T, class... Held>
    static T* find_in(std::tuple<Held...>& tuple) {
        if constexpr ((std::is_same_v<T, Held> || ...)) {
            return &std::get<T>(tuple);
        }
        return nullptr;
    }

    /// Whole numbers are 1, which is the id that each handle knows. Output goes to `room_`.
    template <class Argument>
    Argument good() {
        using T = std::remove_const_t<std::remove_pointer_t<Argument>>;
        if constexpr (std::is_same_v<Argument, const char*>) {
            return "motto";
        } else if constexpr (std::is_pointer_v<Argument>) {
            std::tuple handles{interest_.get(), walls_.get(),   tree_.get(),   flat_.get(),
                               high_.get(),     journal_.get(), visitor_.get()};
            if (T** const handle = find_in<T*>(handles)) {
                return *handle;
            }
            for (T* const held :
                 {find_in<T>(special_defs_), find_in<T>(defs_), find_in<T>(values_)}) {
                if (held != nullptr && std::is_const_v<std::remove_pointer_t<Argument>>) {
                    return held;
                }
            }
            std::ranges::fill(room_, 0);
            return reinterpret_cast<T*>(room_);
        } else if constexpr (std::is_integral_v<Argument>) {
            return 1;
        } else {
            return {};
        }
    }

    CServer server_{"parlour_server"};
    Visitor visitor_{server_.def};
    const std::string key_ = std::string(64, '1');
    const char* address_ = server_.udp.c_str();
    const ambit_vec2 corners_[3] = {{0, 0}, {1, 0}, {0, 1}};
    std::uint64_t room_[512] = {};

    std::tuple<ambit_journal_def, ambit_client_def, ambit_token_def, ambit_wall_def, ambit_shot_def,
               ambit_body_def>
        special_defs_;
    std::tuple<ambit_interest_def, ambit_entity_def, ambit_observer_def, ambit_quadtree_def,
               ambit_history_def, ambit_hit_query_def>
        defs_{defaults(ambit_default_interest_def), defaults(ambit_default_entity_def),
              defaults(ambit_default_observer_def), defaults(ambit_default_quadtree_def),
              defaults(ambit_default_history_def),  defaults(ambit_default_hit_query_def)};
    std::tuple<ambit_id, ambit_ray, ambit_ray3, ambit_cone, ambit_cone3, ambit_pose3, ambit_hitbox,
               ambit_hitbox3>
        values_{1,
                {{}, {1, 0}},
                {{}, {1, 0, 0}},
                {{}, {1, 0}},
                {{}, {1, 0, 0}},
                {{}, {0, 0, 0, 1}},
                {"body"},
                {"body", {{}, {0, 0, 0, 1}}}};

    Owned<ambit_interest> interest_ = new_interest();
    Owned<ambit_walls> walls_ = new_walls();
    Owned<ambit_quadtree> tree_ =
        made(ambit_quadtree_create, ambit_quadtree_destroy, std::get<ambit_quadtree_def>(defs_));
    Owned<ambit_history> flat_ =
        made(ambit_history_create, ambit_history_destroy, std::get<ambit_history_def>(defs_));
    Owned<ambit_history3> high_ =
        made(ambit_history3_create, ambit_history3_destroy, std::get<ambit_history_def>(defs_));
    Owned<ambit_journal> journal_{nullptr, nullptr};
};

TEST_F(CNulls, AreRefusedWhereverTheyAreNotOptional) {
#define TRY(function) try_nulls(#function, function);
#include "tests/c/functions.inc"
#undef TRY
    EXPECT_GT(calls, 300);
    const std::set<std::string> documented{"ambit_journal_command 2", "ambit_journal_event 2",
                                           "ambit_journal_event 3",   "ambit_journal_event 4",
                                           "ambit_journal_join 3",    "ambit_journal_text 3"};
    EXPECT_EQ(optional, documented);
}

}  // namespace
}  // namespace ambit::test
