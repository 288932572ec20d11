#pragma once

#include "server/spatial/interest/index.hpp"

namespace ambit::spatial {

/// The observers of the cohort that a job is busy with: where their views are in this step, and
/// which of them have which rules.
class Lookouts {
public:
    /// Those that share a mask of layers, or a group.
    struct Sharing {
        std::uint32_t key = 0;
        ObserverBits observers = 0;
    };

    explicit Lookouts(InterestIndex& index) : index_(index) {}

    void load(std::uint32_t cohort_index);

    [[nodiscard]] Slot slot(unsigned at) const { return cohort->observers[at]; }
    [[nodiscard]] Cohort::Lookout& operator[](unsigned at) const { return cohort->lookouts[at]; }
    [[nodiscard]] std::span<const Sight> sights_of(unsigned at) const {
        return cohort->sights.subspan((*this)[at].first_sight, (*this)[at].sights);
    }
    std::span<const Sharing> groups();

    /// The observers in one of the entity's audiences.
    ObserverBits among(Audience audience, const EntityRules& rules);
    /// The observers whose space, layers and audience let the entity in.
    ObserverBits admitting(const EntityRules& rules);

    Cohort* cohort = nullptr;
    /// Leaves out the observers that see every layer.
    Column<Sharing> layers;
    ObserverBits filtered = 0;
    ObserverBits with_line_of_sight = 0;
    ObserverBits capped = 0;
    bool measures_height = false;
    /// Whether every one of them `is_plain`.
    bool are_plain = false;

private:
    void copy_rules();
    void place_sights();
    /// The group's cell in `group_table_`.
    std::uint32_t& number_of(GroupId group);
    void add_layers(Layers wanted, ObserverBits bit);

    InterestIndex& index_;
    std::uint32_t cohort_index_ = 0;
    Column<Sight> new_sights_;
    bool knows_groups_ = false;
    Column<Sharing> groups_;
    /// A hash table of places in `groups_`, counted from 1. An empty cell has 0.
    Column<std::uint32_t> group_table_;
};

}  // namespace ambit::spatial
