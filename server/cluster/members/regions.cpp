#include "server/cluster/members/regions.hpp"

#include <algorithm>
#include <bit>

namespace ambit::cluster {
namespace {

using Cell = Regions::Cell;

/// A smaller region would be all border.
constexpr float least_cell_m = 8;
constexpr unsigned max_depth = 15;

Cell along_curve(std::uint32_t x, std::uint32_t y, unsigned depth) {
    Cell cell = 0;
    for (unsigned level = depth; level-- != 0;) {
        const std::uint32_t right = x >> level & 1;
        const std::uint32_t below = y >> level & 1;
        cell = cell << 2 | (3 * right ^ below);
        if (below == 0) {
            const std::uint32_t mirror = right != 0 ? ~0U : 0;
            x = std::exchange(y, x ^ mirror) ^ mirror;
        }
    }
    return cell;
}

/// The load that lies before each cell.
class Profile {
public:
    Profile(std::vector<Regions::Weight> weights, Cell cells) : steps_(std::move(weights)) {
        // A trace of load everywhere shares out an empty world by its area.
        constexpr Cell traces = 1024;
        const Cell stride = std::max(cells / traces, 1U);
        for (Cell cell = 0; cell < cells; cell += stride) {
            steps_.push_back({cell, 1.0 / traces});
        }
        std::ranges::sort(steps_, {}, [](const Regions::Weight& each) {
            return std::pair(each.cell, each.weight);
        });
        for (std::size_t at = 1; at < steps_.size(); ++at) {
            steps_[at].weight += steps_[at - 1].weight;
        }
    }

    [[nodiscard]] double total() const { return steps_.back().weight; }

    [[nodiscard]] double before(Cell cell) const {
        const auto next = std::ranges::lower_bound(steps_, cell, {}, &Regions::Weight::cell);
        return next != steps_.begin() ? next[-1].weight : 0;
    }

    /// A cell with that much load before it, give or take `leeway`. Of those, it is the one that
    /// begins the largest square, which keeps borders short.
    [[nodiscard]] Cell cut_at(double weight, double leeway) const {
        const Cell low = first_past(weight - leeway);
        const Cell high = first_past(weight + leeway);
        const auto spare_bits = static_cast<unsigned>(std::bit_width((low ^ high) >> 1));
        return high >> spare_bits << spare_bits;
    }

private:
    [[nodiscard]] Cell first_past(double weight) const {
        return std::ranges::upper_bound(steps_.begin(), steps_.end() - 1, weight, {},
                                        &Regions::Weight::weight)
            ->cell;
    }

    std::vector<Regions::Weight> steps_;
};

}  // namespace

Regions::Regions(const Box& bounds) : bounds_(bounds) {
    const float side = std::max(bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y);
    while (depth_ < max_depth && side / static_cast<float>(2 << depth_) >= least_cell_m) {
        ++depth_;
    }
    cell_m_ = side / static_cast<float>(1 << depth_);
}

void Regions::read(const mesh::Roster& roster) {
    stretches_.clear();
    for (const mesh::Roster::Stretch& each : roster.stretches()) {
        stretches_.push_back({stretches_.empty()
                                  ? 0
                                  : std::clamp(each.first_cell(), stretches_.back().first, cells()),
                              each.node()});
    }
}

void Regions::write(mesh::Roster& roster) const {
    roster.clear_stretches();
    for (const auto [first, node] : stretches_) {
        mesh::Roster::Stretch& out = *roster.add_stretches();
        out.set_first_cell(first);
        out.set_node(node);
    }
}

Cell Regions::cell_at(Vec2 position) const {
    const auto index_of = [&](float metres) {
        return static_cast<std::uint32_t>(
            std::clamp(metres / cell_m_, 0.0F, static_cast<float>((1 << depth_) - 1)));
    };
    return along_curve(index_of(position.x - bounds_.min.x), index_of(position.y - bounds_.min.y),
                       depth_);
}

std::size_t Regions::stretch_of(Cell cell) const {
    return std::ranges::upper_bound(stretches_, cell, {}, &Stretch::first) - stretches_.begin() - 1;
}

Cell Regions::end_of(std::size_t stretch) const {
    return stretch + 1 < stretches_.size() ? stretches_[stretch + 1].first : cells();
}

NodeNumber Regions::owner_at(Vec2 position) const {
    return stretches_.empty() ? 0 : stretches_[stretch_of(cell_at(position))].node;
}

std::vector<Regions::Region> Regions::regions() const {
    std::vector<Region> all;
    if (!stretches_.empty()) {
        list(0, 0, depth_, all);
    }
    return all;
}

void Regions::list(std::uint32_t x, std::uint32_t y, unsigned level,
                   std::vector<Region>& out) const {
    const auto corner = [&](std::uint32_t beyond) {
        return bounds_.clamp(bounds_.min +
                             Vec2{static_cast<float>(x + beyond), static_cast<float>(y + beyond)} *
                                 cell_m_);
    };
    const Box box{corner(0), corner(1U << level)};
    if (box.min.x == box.max.x || box.min.y == box.max.y) {
        return;
    }
    const Cell inside = (Cell{1} << (2 * level)) - 1;
    const Cell first = along_curve(x, y, depth_) & ~inside;
    if (const std::size_t stretch = stretch_of(first); first + inside < end_of(stretch)) {
        out.push_back({box, stretches_[stretch].node});
        return;
    }
    for (const std::uint32_t quarter : {0, 1, 2, 3}) {
        list(x + ((quarter & 1) << (level - 1)), y + ((quarter >> 1) << (level - 1)), level - 1,
             out);
    }
}

bool Regions::has_stretch(NodeNumber node) const {
    return std::ranges::count(stretches_, node, &Stretch::node) != 0;
}

bool Regions::is_shared_among(std::span<const NodeNumber> nodes) const {
    return nodes.size() == stretches_.size() &&
           std::ranges::all_of(nodes, [&](NodeNumber node) { return has_stretch(node); });
}

void Regions::share_among(std::span<const NodeNumber> nodes, std::vector<Weight> weights) {
    const Profile profile(std::move(weights), cells());
    const auto weight_of = [&](std::size_t at) {
        return profile.before(end_of(at)) - profile.before(stretches_[at].first);
    };
    const auto middle_of = [&](std::size_t at) {
        const Cell first = stretches_[at].first;
        const double weight = weight_of(at);
        return std::clamp(profile.cut_at(profile.before(first) + weight / 2, weight / 20), first,
                          end_of(at));
    };
    for (std::size_t at = stretches_.size(); at-- != 0;) {
        if (std::ranges::count(nodes, stretches_[at].node) == 0) {
            if (at + 1 < stretches_.size()) {
                stretches_[at + 1].first = at == 0 ? 0 : middle_of(at);
            }
            stretches_.erase(stretches_.begin() + static_cast<std::ptrdiff_t>(at));
        }
    }
    for (const NodeNumber node : nodes) {
        if (stretches_.empty()) {
            stretches_.push_back({0, node});
        } else if (!has_stretch(node)) {
            std::size_t heaviest = 0;
            for (std::size_t at = 1; at < stretches_.size(); ++at) {
                heaviest = weight_of(at) > weight_of(heaviest) ? at : heaviest;
            }
            stretches_.insert(stretches_.begin() + static_cast<std::ptrdiff_t>(heaviest) + 1,
                              {middle_of(heaviest), node});
        }
    }
}

bool Regions::is_lopsided(std::span<const Weight> weights) const {
    if (stretches_.empty()) {
        return false;
    }
    std::vector<double> loads(stretches_.size());
    double mean = 0;
    for (const auto [cell, weight] : weights) {
        loads[stretch_of(cell)] += weight;
        mean += weight / static_cast<double>(loads.size());
    }
    return is_overweight(std::ranges::max(loads), mean);
}

void Regions::balance(std::vector<Weight> weights) {
    const Profile profile(std::move(weights), cells());
    const std::size_t count = stretches_.size();
    const double mean = profile.total() / static_cast<double>(count);
    const double most = 1.05 * mean;
    std::vector<double> cuts(count + 1, profile.total());
    cuts[0] = 0;
    for (std::size_t at = 1; at < count; ++at) {
        cuts[at] = std::min(profile.before(stretches_[at].first), cuts[at - 1] + most);
    }
    for (std::size_t at = count - 1; at != 0; --at) {
        cuts[at] = std::max(cuts[at], cuts[at + 1] - most);
    }
    for (std::size_t at = 1; at < count; ++at) {
        Cell& first = stretches_[at].first;
        if (cuts[at] != profile.before(first)) {
            first = profile.cut_at(cuts[at], mean / 20);
        }
        first = std::max(first, stretches_[at - 1].first);
    }
}

}  // namespace ambit::cluster
