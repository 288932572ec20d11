#pragma once

#include "tests/c/calls.hpp"
#include "tests/support/child.hpp"

#include <chrono>
#include <functional>
#include <span>

namespace ambit::test {

/// A running server, and the definition of a client that joins it as a guest.
struct CServer {
    explicit CServer(const std::string& program, const std::vector<std::string>& settings = {})
        : child(program, server_arguments(settings)) {
        def.server = url.c_str();
        if (program == "parlour_server") {
            def.game = "parlour";
            def.game_version = 3;
        }
    }

    Child child;
    std::string url = child.word_after("players");
    std::string udp = child.word_after("udp");
    ambit_client_def def = defaults(ambit_default_client_def);
};

/// A client that keeps each of its events as a line of text.
class Visitor {
public:
    explicit Visitor(const ambit_client_def& def)
        : owned_(made(ambit_client_create, ambit_client_destroy, def)) {}

    [[nodiscard]] ambit_client* get() const { return owned_.get(); }
    [[nodiscard]] ambit_client_state state() const {
        return sized_answer<ambit_client_state>(ambit_client_get_state, get());
    }

    void play_until(const std::function<bool()>& is_done) {
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
        while (!is_done()) {
            if (std::chrono::steady_clock::now() > deadline) {
                throw std::runtime_error("it never happened, after:\n" + heard + state().end_text);
            }
            const ambit_event* events = nullptr;
            const auto count = answer<size_t>(ambit_client_update, get(), 0.05, &events);
            for (const ambit_event& event : std::span(events, count)) {
                note(event);
            }
        }
    }
    void await(const std::string& line) {
        play_until([&] { return heard.find(line + '\n') != std::string::npos; });
    }
    void await_entity() {
        play_until([&] { return state().phase == AMBIT_PLAYING && !entities().empty(); });
    }
    void await_end() { await("phase 3"); }

    [[nodiscard]] Ids entities() const { return results<ambit_id>(ambit_client_entities, get()); }
    [[nodiscard]] std::vector<ambit_drawn> drawn() const {
        const ambit_drawn* first = nullptr;
        const auto count = answer<size_t>(ambit_client_draw, get(), &first);
        return {first, first + count};
    }
    uint64_t ask(std::string_view text) const {
        return answer<uint64_t>(ambit_client_request, get(), 1, text.data(), text.size(), 20.0);
    }

    std::string heard;

private:
    /// The type's name, and then each member that is not zero or empty.
    void note(const ambit_event& event) {
        constexpr const char* names[] = {"enter",   "leave",  "destroy", "property", "added",
                                         "changed", "erased", "message", "reply",    "no_reply",
                                         "down",    "up",     "resumed", "phase"};
        heard += names[event.type];
        const auto add = [&](const char* label, uint64_t number, const char* text = "") {
            if (number != 0 || *text != '\0') {
                heard += label + (number != 0 ? std::to_string(number) : text);
            }
        };
        add(" ", event.code);
        add(" entity=", event.entity);
        add(" kind=", event.kind);
        add(" request=", event.request);
        add(" key=", event.key.number, event.key.text.data);
        add(" old=", static_cast<uint64_t>(event.old_value.number), event.old_value.bytes.data);
        add(" value=", static_cast<uint64_t>(event.value.number), event.value.bytes.data);
        heard += '\n';
    }

    Owned<ambit_client> owned_;
};

}  // namespace ambit::test
