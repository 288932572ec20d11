#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

namespace ambit::protocol {

/// What has been added to protocol 1. docs/protocol.md says what each does.
enum class Feature : std::uint8_t {
    wall_batches,
    tickets,
    parts,
    final_state,
    snapshot_rate,
    spaces,
    riders,
    references,
    collections,
    requests,
    height,
    terms,
    handoff
};

/// In the order of `Feature`.
inline constexpr auto feature_names = std::to_array<std::string_view>(
    {"wall_batches", "tickets", "parts", "final_state", "snapshot_rate", "spaces", "riders",
     "references", "collections", "requests", "height", "terms", "handoff"});

/// The features that both ends of a connection have.
class Features {
public:
    Features() = default;

    /// Names that are not known are skipped.
    template <class Names>
    static Features named(const Names& names) {
        Features features;
        for (std::size_t index = 0; index < feature_names.size(); ++index) {
            const bool listed =
                std::find(names.begin(), names.end(), feature_names[index]) != names.end();
            features.bits_ |= listed ? 1U << index : 0;
        }
        return features;
    }

    [[nodiscard]] bool has(Feature feature) const {
        return ((bits_ >> static_cast<unsigned>(feature)) & 1) != 0;
    }

    void add(Feature feature) { bits_ |= 1U << static_cast<unsigned>(feature); }

    /// The name of one of these that `other` lacks, or empty.
    [[nodiscard]] std::string_view one_lacking_in(Features other) const {
        const std::uint32_t lacking = bits_ & ~other.bits_;
        return lacking != 0 ? feature_names[std::countr_zero(lacking)] : std::string_view();
    }

    friend bool operator==(Features, Features) = default;

    template <class Visit>
    void for_names(Visit visit) const {
        for (std::size_t index = 0; index < feature_names.size(); ++index) {
            if (has(static_cast<Feature>(index))) {
                visit(feature_names[index]);
            }
        }
    }

private:
    std::uint32_t bits_ = 0;
};

}  // namespace ambit::protocol
