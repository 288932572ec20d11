#include "tests/c/visitor.hpp"

#include <csignal>
#include <cstring>

namespace ambit::test {
namespace {

TEST(CClient, IsToldOfEntitiesPropertiesMessagesAndReplies) {
    CServer server("parlour_server");
    server.def.name = "Zoë";
    Visitor zoe(server.def);
    ambit_server_info early;
    EXPECT_TRUE(fails(ambit_client_get_server(zoe.get(), &early, sizeof early), AMBIT_BAD_STATE));
    EXPECT_TRUE(fails(ambit_client_send(zoe.get(), 1, "", 0), AMBIT_BAD_STATE, "not in play"));
    EXPECT_TRUE(zoe.drawn().empty());
    EXPECT_EQ(zoe.ask("too soon"), 1U);
    zoe.await("no_reply 4 request=1 value=the client is not in play");
    zoe.await_entity();
    zoe.await("enter entity=1 kind=1");

    const auto info = sized_answer<ambit_server_info>(ambit_client_get_server, zoe.get());
    EXPECT_TRUE(info.observer == 1 && info.tick_rate == 30 && info.kind_count == 3);
    EXPECT_TRUE(info.has_height && !info.line_of_sight);
    const auto kind = sized_answer<ambit_kind_info>(ambit_client_get_kind, zoe.get(), 1);
    EXPECT_TRUE(kind.name == std::string("guest") && kind.property_count == 2);
    EXPECT_TRUE(kind.height == 1.5F && !kind.is_projectile);
    const auto purse =
        sized_answer<ambit_property_info>(ambit_client_get_property, zoe.get(), 1, 1);
    EXPECT_TRUE(purse.name == std::string("purse") && purse.is_collection);
    EXPECT_EQ(answer<double>(ambit_client_constant, zoe.get(), "fee"), 2.5);
    EXPECT_EQ(answer<uint32_t>(ambit_client_kind_of, zoe.get(), 1), 1U);
    ambit_value value;
    EXPECT_TRUE(fails(ambit_client_value(zoe.get(), 1, "age", &value), AMBIT_BAD_ARGUMENT, "age"));
    EXPECT_TRUE(fails(ambit_client_value(zoe.get(), 9, "motto", &value), AMBIT_UNKNOWN_ID));

    zoe.ask("earn");
    zoe.await("reply 40 request=2 value=done");
    zoe.await("property entity=1 kind=1 old=Zoë/ value=rich");
    zoe.await("added 1 entity=1 kind=1 key=gold value=5");
    zoe.ask("earn");
    zoe.await("changed 1 entity=1 kind=1 key=gold old=5 value=6");
    const auto entries = results<ambit_entry>(ambit_client_entries, zoe.get(), 1, "purse");
    EXPECT_TRUE(entries.at(0).key.is_text && entries[0].value.number == 6);
    zoe.ask("spend");
    zoe.await("erased 1 entity=1 kind=1 key=gold old=6");
    zoe.ask("fly");
    zoe.await("no_reply 1 request=5 value=no such thing");

    const std::string longest(65536, 'x');
    EXPECT_TRUE(fails(ambit_client_send(zoe.get(), 7, longest.c_str(), 65537), AMBIT_BAD_ARGUMENT));
    ok(ambit_client_send(zoe.get(), 7, "hello", 5));
    zoe.await("message 8 entity=1 value=hello");

    {
        Visitor other(server.def);
        other.await_entity();
        zoe.await("enter entity=2 kind=1");
    }
    // Its goodbye is heard long before a timeout and the grace that follows would be over.
    const uint64_t gone_at = zoe.state().newest_tick;
    zoe.await("destroy entity=2 kind=1");
    EXPECT_LT(zoe.state().newest_tick, gone_at + 300);

    zoe.ask("kick");
    zoe.await_end();
    EXPECT_STREQ(zoe.state().end_reason, "kicked");
    EXPECT_STREQ(zoe.state().end_text, "good night");
}

bool c_parlour_rule(void* context, const ambit_client* client, const ambit_move* move,
                    ambit_motion* motion) {
    ambit_motion unused;
    EXPECT_EQ(ambit_client_predict(client, nullptr, 0, &unused), AMBIT_BAD_STATE);
    EXPECT_EQ(move->kind, 1U);
    const auto* const walls = answer<const ambit_walls*>(ambit_client_walls, client);
    *static_cast<size_t*>(context) = results<ambit_id>(ambit_walls_ids, walls).size();

    ambit_vec2 step{};
    std::memcpy(&step, move->input, move->input_size);
    const ambit_circle body{{motion->position.x, motion->position.y}, 0.5F};
    const auto end = answer<ambit_vec2>(ambit_client_slide, client, &body, step);
    motion->position = {end.x, end.y, motion->position.z};
    if (step.x != 0) {
        ++motion->state[0];
        motion->state_size = 4;
    }
    return true;
}

TEST(CClient, PredictsByTheCallersRuleAmongWallsAndOnADeck) {
    CServer server("parlour_server");
    size_t walls_in_rule = 0;
    server.def.context = &walls_in_rule;
    server.def.move = c_parlour_rule;
    Visitor walker(server.def);
    walker.await_entity();
    walker.play_until([&] { return walker.state().entity != 0; });

    const ambit_vec2 east{4, 0};
    const auto next = answer<ambit_motion>(ambit_client_predict, walker.get(), &east, sizeof east);
    EXPECT_NEAR(next.position.x, 11.5, 0.01);
    EXPECT_TRUE(next.state_size == 4 && next.state[0] == 1 && walls_in_rule == 1);
    const auto aim = answer<ambit_aim>(ambit_client_aim_at, walker.get(),
                                       ambit_vec3{next.position.x, 20, 10}, &east, sizeof east);
    EXPECT_EQ(aim.eye.x, next.position.x);
    EXPECT_NEAR(aim.heading, 1.5708, 1e-3);
    EXPECT_NEAR(aim.pitch, 0.7854, 1e-3);

    const auto* const walls = answer<const ambit_walls*>(ambit_client_walls, walker.get());
    EXPECT_TRUE(fails(ambit_walls_remove(const_cast<ambit_walls*>(walls), 1), AMBIT_BAD_ARGUMENT,
                      "belongs to a client"));
    ambit_walls_destroy(const_cast<ambit_walls*>(walls));

    // A rider passes over walls.
    walker.ask("board");
    walker.play_until([&] { return walker.state().carrier != 0; });
    const ambit_vec2 stroll{0.25F, 0};
    ok(ambit_client_set_input(walker.get(), &stroll, sizeof stroll));
    walker.play_until([&] { return walker.state().predicted.position.x > 15; });
    EXPECT_EQ(walls_in_rule, 0U);
    EXPECT_TRUE(std::ranges::any_of(walker.drawn(), [](auto it) { return it.carrier == 2; }));
    EXPECT_EQ(results<ambit_id>(ambit_walls_ids, walls).size(), 1U);
}

TEST(CClient, LaunchesOnlyFromItsInputCallback) {
    CServer server("parlour_server");
    ambit_id dart = 0;
    server.def.context = &dart;
    server.def.on_input = [](void* context, ambit_client* client) {
        auto& sprite = *static_cast<ambit_id*>(context);
        const ambit_event* events = nullptr;
        size_t count = 0;
        EXPECT_EQ(ambit_client_update(client, 0, &events, &count), AMBIT_BAD_STATE);
        ambit_client_destroy(client);
        if (sprite == 0 &&
            sized_answer<ambit_client_state>(ambit_client_get_state, client).entity) {
            EXPECT_EQ(ambit_client_launch(client, "guest", 0, 0, &sprite), AMBIT_BAD_ARGUMENT);
            EXPECT_EQ(ambit_client_launch(client, "dart", 3, 0.5F, &sprite), AMBIT_OK);
        }
    };
    Visitor thrower(server.def);
    thrower.play_until([&] {
        return std::ranges::any_of(thrower.drawn(), [&](const ambit_drawn& it) {
            return it.sprite == dart && it.kind == 2 && it.heading == 3;
        });
    });
    EXPECT_TRUE(fails(ambit_client_launch(thrower.get(), "dart", 0, 0, &dart), AMBIT_BAD_STATE));
}

TEST(CClient, JoinsWithAMintedTokenOverAWebSocketAndHandsOverByItsTicket) {
    const TempFolder temp;
    const std::string key(64, '7');
    CServer server("parlour_server", {"auth.key_file=" + temp.write("key", key).string()});
    const char* const address = server.udp.c_str();
    ambit_token_def request = defaults(ambit_default_token_def);
    request = {request.size, 60, key.c_str(), 77, &address, 1, "vip", 3, request.timeout_s};
    char token[AMBIT_TOKEN_CAPACITY];
    ok(ambit_mint_token(&request, token, sizeof token));
    server.def.token = token;
    server.def.use_websocket = true;
    Visitor first(server.def);
    first.await_entity();
    EXPECT_EQ(sized_answer<ambit_server_info>(ambit_client_get_server, first.get()).client_id, 77U);
    EXPECT_STREQ(answer<ambit_value>(ambit_client_value, first.get(), 1, "motto").bytes.data,
                 "/vip");

    server.def.token = first.state().ticket;
    server.def.use_websocket = false;
    server.def.server = nullptr;
    Visitor second(server.def);
    second.await_entity();
    EXPECT_EQ(second.entities(), Ids{1});
}

TEST(CClient, PlaysTheStockGameThroughAnOutage) {
    CServer server("ambit-server");
    Visitor player(server.def);
    player.await_entity();
    const ambit_arena_controls controls{{0, 0}, 1, AMBIT_ARENA_RIFLE};
    EXPECT_TRUE(fails(ambit_client_set_input(player.get(), &server.def, 65), AMBIT_BAD_ARGUMENT));
    ok(ambit_client_set_input(player.get(), &controls, sizeof controls));
    player.play_until([&] { return player.heard.find("message 1") != std::string::npos; });
    EXPECT_EQ(player.state().predicted.heading, 1);
    EXPECT_EQ(player.state().refused_inputs, 0U);
    ok(ambit_client_set_input(player.get(), &controls, 8));
    player.play_until([&] { return player.state().refused_inputs > 0; });

    server.child.signal(SIGSTOP);
    player.await("down");
    EXPECT_TRUE(player.state().is_link_down);
    player.heard.clear();
    server.child.signal(SIGCONT);
    player.play_until([&] { return !player.state().is_link_down; });
    EXPECT_TRUE(player.heard.find("up\n") != std::string::npos ||
                player.heard.find("resumed\n") != std::string::npos);
    ok(ambit_client_disconnect(player.get()));
    player.await_end();
    EXPECT_STREQ(player.state().end_reason, "left");
}

TEST(CClient, SaysWhyItCannotJoin) {
    CServer server("ambit-server");
    const auto refusal = [&](auto change) {
        ambit_client_def def = server.def;
        change(def);
        ambit_client* client = nullptr;
        EXPECT_EQ(ambit_client_create(&def, &client), AMBIT_BAD_ARGUMENT);
        return std::string(ambit_last_error());
    };
    const auto mentions = [](std::string_view text, std::string_view words) {
        return text.find(words) != std::string::npos;
    };
    EXPECT_PRED2(mentions, refusal([](auto& def) { def.server = nullptr; }), "server is needed");
    EXPECT_PRED2(mentions, refusal([](auto& def) { def.server = "udp://x"; }), "udp://x");
    EXPECT_PRED2(mentions, refusal([](auto& def) { def.token = "abc"; }), "token");
    EXPECT_PRED2(mentions, refusal([](auto& def) { def.trusted_certificates = "no.pem"; }),
                 "no.pem");

    server.def.game = "chess";
    Visitor stranger(server.def);
    stranger.await_end();
    EXPECT_PRED2(mentions, stranger.state().end_text, "arena");

    Visitor hasty(server.def);
    ok(ambit_client_disconnect(hasty.get()));
    hasty.await_end();
    EXPECT_STREQ(hasty.state().end_reason, "left");

    server.child.signal(SIGTERM);
    server.child.wait();
    Visitor late(server.def);
    late.await_end();
    EXPECT_STREQ(late.state().end_reason, "no_token");
    EXPECT_PRED2(mentions, late.state().end_text, "127.0.0.1");
}

}  // namespace
}  // namespace ambit::test
