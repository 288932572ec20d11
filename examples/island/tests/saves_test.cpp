#include "tests/fixture.hpp"

#include "server/saves/file_saves.hpp"

#include <fstream>
#include <random>

namespace island {
namespace {

TEST_F(IslandTest, APlayerWhoQuitsAtSeaComesBackAshoreWithTheirItems) {
    Tester& before = join(7);
    const Vec2 quay = world.position_of(before.id());
    give(before, 5, "pearl", 2);
    ASSERT_EQ(use(before, "boat"), "ok");
    before.link->leave();
    ASSERT_TRUE(server.run_until([&] { return world.find_client(7) == nullptr; }));

    Tester& after = join(7);
    server.run(5);

    EXPECT_EQ(world.position_of(after.id()), quay);
    EXPECT_EQ(after.inventory_of(after), "5: 2 pearl");
}

TEST_F(IslandTest, StoppingTheServerSavesItsPlayers) {
    world.set(join(7).id(), "health", 42);
    server.stop();
    EXPECT_EQ(saves.load(7).get().value().health(), 42);
}

TEST(FileSaves, KeepsCharactersAndReportsADamagedOne) {
    const auto folder = std::filesystem::temp_directory_path() /
                        ("island-" + std::to_string(std::random_device()()));
    Character character;
    character.set_health(42);
    FileSaves(folder).save(7, character);
    std::ofstream(folder / "8.character") << "\xff";

    FileSaves saves(folder);
    EXPECT_EQ(saves.load(7).get().value().health(), 42);
    EXPECT_THROW(saves.load(8).get(), std::runtime_error);
    EXPECT_FALSE(saves.load(9).get());
    std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace island
