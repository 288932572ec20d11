// The rules that <ambit/ambit.h> gives for every call.

#include "tests/c/calls.hpp"

#include <array>
#include <cstring>
#include <thread>

namespace ambit::test {
namespace {

TEST(CBoundary, ADefThatWasNotFilledIsRefused) {
    ambit_interest* interest = nullptr;
    ambit_interest_def def{};
    EXPECT_TRUE(
        fails(ambit_interest_create(&def, &interest), AMBIT_BAD_ARGUMENT, "ambit_default_"));
    std::memset(&def, 0xCC, sizeof def);
    EXPECT_TRUE(fails(ambit_interest_create(&def, &interest), AMBIT_BAD_ARGUMENT, "3435973836"));
    EXPECT_EQ(interest, nullptr);
    EXPECT_TRUE(
        fails(ambit_default_interest_def(&def, sizeof(void*)), AMBIT_BAD_ARGUMENT, "sizeof"));
}

TEST(CBoundary, ALaterReleasesDefIsTakenUnlessItSetsWhatThisOneLacks) {
    struct LaterView {
        ambit_view_def view;
        std::uint64_t added = 7;
    };
    std::array<LaterView, 2> views;
    for (LaterView& later : views) {
        ok(ambit_default_view_def(&later.view, sizeof later));
        EXPECT_EQ(later.added, 0U);
    }
    views[1].view.position = {500, 0, 0};
    ambit_observer_def def = defaults(ambit_default_observer_def);
    def.views = &views[0].view;
    def.view_count = 2;
    const auto interest = new_interest();
    add_entity(interest.get(), 1, {510, 0, 0});
    ok(ambit_interest_add_observer(interest.get(), 1, &def));
    EXPECT_EQ(step(interest.get()).at(0).distance, 10);

    views[1].added = 1;
    EXPECT_TRUE(
        fails(ambit_interest_add_observer(interest.get(), 2, &def), AMBIT_BAD_ARGUMENT, "later"));
}

TEST(CBoundary, AHandleOfAnotherTypeIsRefusedAndNotDestroyed) {
    const auto walls = new_walls();
    auto* const mixed_up = reinterpret_cast<ambit_interest*>(walls.get());
    EXPECT_TRUE(fails(ambit_interest_remove_entity(mixed_up, 1), AMBIT_BAD_ARGUMENT,
                      "ambit_interest_remove_entity: interest is not a handle of that type"));
    ambit_interest_destroy(mixed_up);
    ambit_interest_destroy(nullptr);
    EXPECT_EQ(results<ambit_id>(ambit_walls_ids, walls.get()), Ids());
}

TEST(CBoundary, ResultsThatDoNotFitAreCountedAndNoneIsWritten) {
    const auto interest = new_interest();
    for (ambit_id id = 1; id <= 4; ++id) {
        add_entity(interest.get(), id, {});
    }
    ok(ambit_interest_add_observer_around(interest.get(), 1, 1, {5, 6}));
    step(interest.get());
    Ids out{9, 9, 9};
    size_t count = 0;
    for (const size_t capacity : {0, 2}) {
        EXPECT_TRUE(
            fails(ambit_interest_set_of(interest.get(), 1, capacity > 0 ? out.data() : nullptr,
                                        capacity, &count),
                  AMBIT_BUFFER_TOO_SMALL, "3 results"));
        EXPECT_EQ(count, 3U);
    }
    EXPECT_EQ(out, (Ids{9, 9, 9}));
    ok(ambit_interest_set_of(interest.get(), 1, out.data(), 3, &count));
    EXPECT_EQ(out, (Ids{2, 3, 4}));
    EXPECT_TRUE(fails(ambit_interest_set_of(interest.get(), 1, out.data(), size_t(-1), &count),
                      AMBIT_BAD_ARGUMENT, "2^31"));
}

TEST(CBoundary, EachOfTheThreadsHasItsOwnError) {
    const auto interest = new_interest();
    EXPECT_TRUE(fails(ambit_interest_remove_entity(interest.get(), 17), AMBIT_UNKNOWN_ID));
    std::thread([&] {
        EXPECT_STREQ(ambit_last_error(), "");
        size_t count = 0;
        EXPECT_TRUE(fails(ambit_interest_set_of(interest.get(), 5, nullptr, 0, &count),
                          AMBIT_UNKNOWN_ID, "observer 5"));
    }).join();
    EXPECT_STREQ(ambit_last_error(),
                 "ambit_interest_remove_entity: entity 17: nothing has that id");
}

TEST(CBoundary, ALongMessageEndsWithAMarkAfterAWholeCharacter) {
    for (const std::string start : {"", "a", "aa"}) {
        std::string event = start;
        for (int letters = 0; letters < 500; ++letters) {
            event += "語";
        }
        const char* const events[] = {event.c_str()};
        ambit_journal_def def = defaults(ambit_default_journal_def);
        def.log_events = events;
        def.log_event_count = 1;
        ambit_journal* journal = nullptr;
        EXPECT_TRUE(fails(ambit_journal_create(&def, &journal), AMBIT_BAD_ARGUMENT));
        EXPECT_TRUE(std::string_view(ambit_last_error()).ends_with("語…"));
    }
}

TEST(CBoundary, ABadTokenRequestSaysWhatIsWrongAndNeverQuotesTheKey) {
    const std::string key = "\uFEFF" + std::string(64, 'a') + "\r\n";
    const char* address = "127.0.0.1:7777";
    ambit_token_def def = defaults(ambit_default_token_def);
    def.key = key.c_str();
    def.addresses = &address;
    def.address_count = 1;
    char token[AMBIT_TOKEN_CAPACITY];
    ok(ambit_mint_token(&def, token, sizeof token));
    EXPECT_EQ(std::strlen(token), sizeof token - 1);
    EXPECT_TRUE(fails(ambit_mint_token(&def, token, sizeof token - 1), AMBIT_BUFFER_TOO_SMALL));

    const auto is_refused = [&](ambit_token_def changed, auto change, const char* words) {
        change(changed);
        return fails(ambit_mint_token(&changed, token, sizeof token), AMBIT_BAD_ARGUMENT, words);
    };
    EXPECT_TRUE(is_refused(def, [](auto& it) { it.key = "secret"; }, "keygen"));
    EXPECT_EQ(std::strstr(ambit_last_error(), "secret"), nullptr);
    EXPECT_TRUE(is_refused(def, [](auto& it) { it.address_count = 0; }, "from 1 to 32"));
    EXPECT_TRUE(is_refused(def, [](auto& it) { it.client_id = UINT64_MAX; }, "guests"));
    EXPECT_TRUE(is_refused(def, [](auto& it) { it.user_data_size = 1; }, "user_data is null"));
    address = "localhost:7777";
    EXPECT_TRUE(is_refused(def, [](auto&) {}, "not an IP address"));
}

}  // namespace
}  // namespace ambit::test
