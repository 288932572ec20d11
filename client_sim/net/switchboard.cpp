#include "client_sim/net/switchboard.hpp"

#include <algorithm>
#include <stdexcept>

namespace ambit {

void Switchboard::select(const Destination& to, std::chrono::steady_clock::time_point now) {
    const auto found =
        std::ranges::find_if(lines_, [&](const Line& line) { return match_(line.to, to); });
    if (found != lines_.end()) {
        std::rotate(found, found + 1, lines_.end());
    } else {
        try {
            lines_.push_back({to, opener_(to)});
        } catch (const std::invalid_argument&) {
            // The server chose this destination, so it is no error of the caller's.
            lines_.push_back({to, nullptr});
        }
    }
    lines_.back().used_at = now;
    while (lines_.size() > max_lines || now - lines_.front().used_at > max_idle) {
        lines_.erase(lines_.begin());
    }
}

void Switchboard::send_to(std::span<const std::uint8_t> datagram, const Destination& to) {
    select(to, std::chrono::steady_clock::now());
    if (lines_.back().channel != nullptr) {
        lines_.back().channel->send(datagram, to);
    }
}

std::string Switchboard::failure() const {
    if (lines_.empty()) {
        return {};
    }
    return lines_.back().channel != nullptr
               ? lines_.back().channel->failure()
               : "the server named a node whose URL is not an http or https address";
}

}  // namespace ambit
