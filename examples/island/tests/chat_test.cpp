#include "tests/fixture.hpp"

namespace island {
namespace {

TEST_F(IslandTest, ChatReachesOnlyThoseInEarshotAndCannotFlood) {
    Tester& ann = join();
    Tester& near = join();
    Tester& far = join();
    world.teleport(far.id(), world.position_of(ann.id()) + Vec2{earshot + 1, 0});
    Chat chat;
    chat.set_text("Ahoy");
    chat.set_speaker(far.id());

    ASSERT_TRUE(ann.client().send(chat));
    ASSERT_TRUE(ann.client().send(chat));
    server.run(5);

    ASSERT_EQ(near.heard.size(), 1);
    EXPECT_EQ(near.heard[0].text(), "Ahoy");
    EXPECT_EQ(near.heard[0].speaker(), ann.id());
    EXPECT_TRUE(far.heard.empty());
}

}  // namespace
}  // namespace island
