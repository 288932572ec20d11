#include "server/cluster/channel.hpp"

#include "server/cluster/bus.hpp"

#include <utility>

namespace ambit::cluster {
namespace {

constexpr std::size_t piece_bytes = Bus::max_bytes / 4;
/// What one tick may put on the bus for one node.
constexpr std::size_t max_burst_bytes = 4 << 20;
/// Statuses come five times a second.
constexpr double silence_s = 0.6;

}  // namespace

void Channel::send(std::string frame) {
    backlog_ += frame.size();
    std::size_t at = 0;
    for (; frame.size() - at > piece_bytes; at += piece_bytes) {
        unacknowledged_.push_back({frame.substr(at, piece_bytes)});
    }
    unacknowledged_.push_back({std::move(frame.erase(0, at)), true});
}

void Channel::write(double now, const std::function<void(mesh::Packet&)>& emit) {
    mesh::Packet packet;
    std::size_t in_packet = 0;
    std::size_t in_all = 0;
    const auto flush = [&] {
        packet.set_received(received_);
        emit(packet);
        packet.Clear();
        in_packet = 0;
        owes_acknowledgement_ = false;
    };
    std::uint64_t number = acknowledged_;
    for (auto piece = unacknowledged_.begin();
         piece != unacknowledged_.end() && in_all < max_burst_bytes; ++piece, ++number) {
        // Repeats would only pile up in front of a broker that has stalled.
        if (piece->first_sent && (now - piece->last_sent < patience_s_ || !is_heard(now))) {
            continue;
        }
        piece->first_sent = piece->first_sent.value_or(now);
        piece->last_sent = now;
        mesh::Packet::Piece& out = *packet.add_pieces();
        out.set_number(number);
        out.set_data(piece->data);
        out.set_is_last(piece->is_last);
        in_packet += out.ByteSizeLong() + 4;
        in_all += piece->data.size();
        if (in_packet >= 2 * piece_bytes) {
            flush();
        }
    }
    if (in_packet != 0 || owes_acknowledgement_) {
        flush();
    }
}

void Channel::read(mesh::Packet& packet, double now) {
    note_heard(now);
    for (; acknowledged_ < packet.received() && !unacknowledged_.empty(); ++acknowledged_) {
        backlog_ -= unacknowledged_.front().data.size();
        unacknowledged_.pop_front();
    }
    // A piece that finds no room is not acknowledged, and so comes again.
    constexpr std::uint64_t window = 1 << 16;
    for (mesh::Packet::Piece& piece : *packet.mutable_pieces()) {
        owes_acknowledgement_ = true;
        const std::size_t room = max_backlog_bytes / (piece.number() == received_ ? 1 : 2);
        if (piece.number() - received_ < window && arrived_bytes_ + partial_.size() < room &&
            !arrived_.contains(piece.number())) {
            arrived_bytes_ += piece.data().size();
            arrived_[piece.number()] = {std::move(*piece.mutable_data()), piece.is_last()};
        }
        while (arrived_.contains(received_)) {
            ++received_;
        }
    }
}

std::optional<std::string> Channel::receive() {
    while (!arrived_.empty() && arrived_.begin()->first < received_) {
        Piece piece = std::move(arrived_.extract(arrived_.begin()).mapped());
        arrived_bytes_ -= piece.data.size();
        partial_ = partial_.empty() ? std::move(piece.data) : std::move(partial_) + piece.data;
        if (piece.is_last) {
            return std::exchange(partial_, {});
        }
    }
    return std::nullopt;
}

bool Channel::is_heard(double now) const {
    return now - last_heard_ < silence_s;
}

bool Channel::is_prompt(double now) const {
    return is_heard(now) && (unacknowledged_.empty() ||
                             now - unacknowledged_.front().first_sent.value_or(now) < patience_s_);
}

}  // namespace ambit::cluster
