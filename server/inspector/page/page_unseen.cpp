#include "server/inspector/page/page_unseen.hpp"

#include "server/inspector/answers/answers.hpp"
#include "server/inspector/page/page_json.hpp"
#include "server/text/utc.hpp"

namespace ambit::inspector::page {
namespace {

/// Ten seconds of a thousand entities at 30 Hz.
constexpr std::size_t unseen_work_a_request = 300'000;
/// A search that this many requests have passed by has lost its viewer, and may give up its place.
constexpr std::uint64_t requests_until_abandoned = 16;
constexpr std::size_t max_cases = 100;
constexpr std::size_t max_visits_listed = 20;

/// `time_at` interpolates, and may put a tick that is on the second a hair before it.
UtcTime second_of(const journal::Recording& recording, Tick tick) {
    const UtcTime time = recording.time_at(tick).value_or(recording.blocks().back().last_time);
    return std::chrono::floor<std::chrono::seconds>(time + std::chrono::milliseconds(1));
}

/// With no `from`, the span ends where the client's latest visit does.
UtcTime start_of_span(const journal::Recording& recording, const PageQuery& query,
                      std::span<const journal::Visit> visits, std::chrono::seconds length) {
    constexpr std::chrono::seconds second(1);
    const UtcTime end = recording.blocks().back().last_time;
    if (const std::string from(query.optional_text("from")); !from.empty()) {
        try {
            return std::chrono::floor<std::chrono::seconds>(parse_time(from, end + second));
        } catch (const std::invalid_argument& error) {
            throw PageError(400, error.what());
        }
    }
    const Tick first = visits.empty() ? recording.first_tick() : visits.back().first_tick;
    const Tick last = visits.empty() ? recording.last_tick() : visits.back().last_tick;
    return std::max(second_of(recording, first), second_of(recording, last) + second - length);
}

/// What `ambit-inspect unseen --json` prints, with ids, text and values as the page takes them.
/// Each case also gets the observer that the client had at its nearest.
Json unseen_json(const Unseen& unseen, std::span<const journal::Visit> visits) {
    Json answer = Json::parse(to_json(unseen, max_cases));
    answer.update({{"observer", id_json(unseen.observer)},
                   {"client_id", clipped(unseen.client_id)},
                   {"name", clipped(unseen.name)}});
    std::size_t place = 0;
    for (Json& json : answer.at("unseen")) {
        const Unseen::Case& each = unseen.cases[place++];
        const auto visit = std::ranges::find_if(visits, [&](const journal::Visit& one) {
            return one.first_tick <= each.nearest_tick && each.nearest_tick <= one.last_tick;
        });
        json.update(
            {{"entity", id_json(each.identity.entity)},
             {"observer", id_json(visit != visits.end() ? visit->observer : unseen.observer)},
             {"kind", clipped(each.identity.kind)},
             {"name", clipped(each.identity.name)},
             {"client_id", clipped(each.identity.client_id)}});
        add_values(json, each.identity.values, max_values_in_row);
    }
    return answer;
}

}  // namespace

Json visit_json(const journal::Recording& recording, const journal::Visit& visit) {
    const auto time_json = [&](Tick tick) { return text::format_utc(second_of(recording, tick)); };
    return {{"client_id", clipped(visit.client_id)},
            {"name", clipped(visit.name)},
            {"first_tick", visit.first_tick},
            {"last_tick", visit.last_tick},
            {"first_time", time_json(visit.first_tick)},
            {"last_time", time_json(visit.last_tick)}};
}

std::string PageUnseen::reply(PageVisits& visits, const PageQuery& query) {
    const std::chrono::seconds length(query.optional_number("seconds", max_seconds).value_or(60));
    if (length.count() == 0) {
        throw PageError(400, "seconds must be at least 1");
    }
    const std::string& client_id = query.text("client");
    std::vector<journal::Visit> own;
    std::ranges::copy_if(visits.all(), std::back_inserter(own),
                         [&](const journal::Visit& visit) { return visit.client_id == client_id; });
    const Question question{client_id, start_of_span(recording_, query, own, length), length,
                            std::string(query.optional_text("kind"))};
    Json::array_t listed;
    for (auto next = own.rbegin(); next != own.rend() && listed.size() < max_visits_listed;) {
        listed.push_back(visit_json(recording_, *next++));
    }
    Json json = {{"from", text::format_utc(question.from)},
                 {"visits", std::move(listed)},
                 {"visit_count", own.size()},
                 {"done", true},
                 {"share_done", 1},
                 {"answer", nullptr}};
    const auto ticks = ticks_between(recording_, question.from, question.from + length);
    if (!ticks || own.empty()) {
        return dump(json);
    }
    std::unique_ptr<UnseenSearch> search = take_search(question, *ticks);
    if (!search) {
        json.update({{"done", false}, {"share_done", 0}});
        return dump(json);
    }
    const bool goes_on = search->advance(unseen_work_a_request);
    json.update({{"done", !goes_on}, {"share_done", rounded(search->share_done())}});
    if (const Unseen unseen = search->answer(); unseen.seconds > 0) {
        json["answer"] = unseen_json(unseen, own);
    }
    if (goes_on) {
        unfinished_.push_back({question, std::move(search), requests_});
    }
    return dump(json);
}

std::unique_ptr<UnseenSearch> PageUnseen::take_search(const Question& question,
                                                      std::pair<Tick, Tick> ticks) {
    ++requests_;
    if (const auto held = std::ranges::find(unfinished_, question, &Unfinished::question);
        held != unfinished_.end()) {
        std::unique_ptr<UnseenSearch> search = std::move(held->search);
        unfinished_.erase(held);
        return search;
    }
    if (unfinished_.size() == max_searches) {
        // Were a place taken from a search that is still wanted, none might ever finish.
        if (requests_ - unfinished_.front().request < requests_until_abandoned) {
            return nullptr;
        }
        unfinished_.pop_front();
    }
    UnseenQuestion asked{.who = {.client_id = question.client_id},
                         .first_tick = ticks.first,
                         .last_tick = ticks.second};
    if (!question.kind.empty()) {
        asked.kinds = {question.kind};
    }
    return std::make_unique<UnseenSearch>(recording_, asked);
}

}  // namespace ambit::inspector::page
