#pragma once

#include <google/protobuf/repeated_field.h>

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace ambit::codec {

/// A set of ids, held as runs of consecutive ones. A map's walls are one run, however many they
/// are.
class IdRuns {
public:
    using Numbers = google::protobuf::RepeatedField<std::uint64_t>;

    struct Run {
        std::uint64_t first = 0;
        std::uint64_t end = 0;

        friend bool operator==(const Run&, const Run&) = default;
    };

    /// The ids must be in rising order.
    static IdRuns of(std::span<const std::uint64_t> ids);
    /// From and to the pairs of a gap and a count that go on the wire. Empty if they are not valid.
    static std::optional<IdRuns> read(const Numbers& in);
    void write(Numbers& out) const;

    /// The run may not begin before the last one does.
    void append(Run run);

    [[nodiscard]] std::span<const Run> runs() const { return runs_; }
    [[nodiscard]] bool empty() const { return runs_.empty(); }
    [[nodiscard]] std::uint64_t count() const;
    /// Its highest `most` ids, in rising order.
    [[nodiscard]] std::vector<std::uint64_t> highest(std::size_t most) const;

    friend IdRuns operator|(const IdRuns& first, const IdRuns& second);
    friend IdRuns operator-(const IdRuns& whole, const IdRuns& part);
    friend bool operator==(const IdRuns&, const IdRuns&) = default;

private:
    /// In rising order, with a gap between any two.
    std::vector<Run> runs_;
};

}  // namespace ambit::codec
