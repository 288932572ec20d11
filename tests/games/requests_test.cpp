#include "tests/games/harbour.hpp"

namespace ambit::test {
namespace {

class Requests : public HarbourTest {
protected:
    using Outcome = Reply::Outcome;
    struct Answer {
        Outcome outcome;
        std::string text;

        friend bool operator==(const Answer&, const Answer&) = default;
    };

    Requests() : HarbourTest(bad_link) {}

    void ask(std::string_view data, double timeout_s = 10) {
        const auto note = [this](const Reply& reply) {
            answers.push_back({reply.outcome, std::string(reply.ok() ? reply.data : reply.error)});
        };
        ann.client().request(1, data, note, timeout_s);
    }

    Actor ann = stage.add();
    std::vector<Answer> answers;
};

TEST_F(Requests, AreAnsweredInAnyOrderAndAtAnyTime) {
    std::vector<RequestId> waiting;
    game.each_request = [&](World&, const Request& request) { waiting.push_back(request.id); };
    ask("first");
    ask("second");
    stage.run(60);

    world.reject(waiting.at(1), "No.");
    world.reply(waiting[0], 2, "yes");
    world.reply(waiting[0], 2, "again");
    stage.run(60);

    EXPECT_EQ(answers,
              (std::vector<Answer>{{Outcome::rejected, "No."}, {Outcome::answered, "yes"}}));
    EXPECT_TRUE(ann.puppet.events.empty());
}

TEST_F(Requests, AReplyFollowsTheChangesThatItMade) {
    game.each_request = [&](World& now, const Request& request) {
        const auto asked = request.as<wire::Constant>().value();
        now.set(ann.entity(), "health", asked.value());
        now.set_entry(ann.entity(), "bag", asked.name(), 1);
        now.reply(request.id, asked);
    };
    int replies = 0;
    for (int number = 1; number <= 60; ++number) {
        wire::Constant message;
        message.set_name(std::to_string(number));
        message.set_value(number);
        ann.client().request(message, [&, number](const Reply& reply) {
            const Replica& own = *ann.client().find(ann.entity());
            EXPECT_EQ(reply.as<wire::Constant>().value().value(), ++replies);
            EXPECT_FALSE(reply.as<wire::Launch>());
            EXPECT_GE(own.get("health").number, number);
            EXPECT_TRUE(own.entries("bag").contains(std::to_string(number)));
        });
        stage.run(2);
    }
    stage.run(60);

    EXPECT_EQ(replies, 60);
}

TEST_F(Requests, OneEndsOnceOnATimeoutOrALostLink) {
    RequestId late;
    game.each_request = [&](World&, const Request& request) { late = request.id; };
    ask("slow", 1);
    stage.run(45);
    world.reply(late);
    stage.run(30);
    ASSERT_EQ(answers.size(), 1U);
    EXPECT_EQ(answers[0].outcome, Outcome::timed_out);

    ask("lost", 1000);
    ann.cut_link(true, true);
    ASSERT_TRUE(stage.run_until([&] { return answers.size() == 2; }, 900));
    EXPECT_EQ(answers[1].outcome, Outcome::link_lost);

    ask("after the end");
    EXPECT_EQ(answers.size(), 2U);
    stage.run(1);
    EXPECT_EQ(answers.at(2).outcome, Outcome::not_sent);
}

TEST_F(Requests, AnAnswerMeantForAnEarlierConnectionIsDropped) {
    std::vector<RequestId> waiting;
    game.each_request = [&](World&, const Request& request) { waiting.push_back(request.id); };
    ask("old");
    stage.run(30);
    const ClientId id = ann.member.id;
    ann.member.bot.reset();
    const Actor again = stage.add(id);
    std::string heard;
    again.client().request(1, "new", [&](const Reply& reply) { heard += reply.data; });
    stage.run(30);

    world.reply(waiting.at(0), 1, "old");
    world.reply(waiting.at(1), 1, "new");
    stage.run(30);

    EXPECT_EQ(heard, "new");
}

TEST_F(Requests, AGameThatTakesNoneSaysSo) {
    ask("anything");
    ask(std::string(70'000, 'x'));
    stage.run(60);

    ASSERT_EQ(answers.size(), 2U);
    EXPECT_EQ(answers[0].outcome, Outcome::not_sent);
    EXPECT_EQ(answers[1], (Answer{Outcome::rejected, "the game takes no requests"}));
}

TEST_F(Requests, AReplyFollowsTheTeleportOrBoardingThatItMade) {
    const EntityId boat = world.spawn({"boat", {100, 100}});
    int answered = 0;
    for (SpaceId round = 0; round < 30; ++round) {
        game.each_request = [&](World& now, const Request& request) {
            round % 3 == 0 ? now.attach(ann.entity(), boat, {})
                           : now.teleport(ann.entity(), {static_cast<float>(round), 0}, round % 2);
            now.reply(request.id);
        };
        ann.client().request(1, "", [&](const Reply&) {
            EXPECT_EQ(ann.client().space().id, world.space_of(ann.entity()));
            EXPECT_EQ(ann.client().own()->motion.position, world.position_of(ann.entity()));
            ++answered;
        });
        stage.run(60);
    }
    EXPECT_EQ(answered, 30);
}

}  // namespace
}  // namespace ambit::test
