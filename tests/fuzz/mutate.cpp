#include "tests/fuzz/mutate.hpp"

#include "tests/fuzz/script.hpp"

#include <array>
#include <limits>
#include <optional>
#include <random>

namespace ambit::fuzz {
namespace {

enum WireType : std::uint8_t { varint = 0, fixed64 = 1, delimited = 2, fixed32 = 5 };

struct Field {
    std::uint64_t tag = 0;
    /// The value of a varint, or else the size of `bytes`.
    std::uint64_t number = 0;
    std::string bytes;

    [[nodiscard]] std::uint64_t type() const { return tag % 8; }
};

bool take_varint(std::string_view& bytes, std::uint64_t& out) {
    out = 0;
    for (unsigned shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
        const auto byte = static_cast<std::uint8_t>(bytes.front());
        bytes.remove_prefix(1);
        out |= std::uint64_t{byte & 0x7FU} << shift;
        if (byte < 0x80) {
            return true;
        }
    }
    return false;
}

void put_varint(std::uint64_t value, std::string& out) {
    for (; value >= 0x80; value >>= 7) {
        out += static_cast<char>(value | 0x80);
    }
    out += static_cast<char>(value);
}

std::optional<std::vector<Field>> read_fields(std::string_view bytes) {
    std::vector<Field> fields;
    while (!bytes.empty()) {
        Field& field = fields.emplace_back();
        if (!take_varint(bytes, field.tag) || field.tag < 8) {
            return std::nullopt;
        }
        if (field.type() == fixed32 || field.type() == fixed64) {
            field.number = field.type() == fixed32 ? 4 : 8;
        } else if (field.type() > delimited || !take_varint(bytes, field.number)) {
            return std::nullopt;
        }
        const std::uint64_t size = field.type() == varint ? 0 : field.number;
        if (size > bytes.size()) {
            return std::nullopt;
        }
        field.bytes = bytes.substr(0, size);
        bytes.remove_prefix(size);
    }
    return fields;
}

std::string write_fields(const std::vector<Field>& fields) {
    std::string bytes;
    for (const Field& field : fields) {
        put_varint(field.tag, bytes);
        if (field.type() == varint || field.type() == delimited) {
            put_varint(field.type() == varint ? field.number : field.bytes.size(), bytes);
        }
        bytes += field.bytes;
    }
    return bytes;
}

class Mutator {
public:
    Mutator(unsigned seed, ByteMutator mutate_bytes) : random_(seed), mutate_bytes_(mutate_bytes) {}

    std::string script(std::string_view input) {
        std::vector<std::string> steps = split_script(input);
        std::string& step = steps[below(steps.size())];
        if (step.empty() || below(8) == 0) {
            return blind(std::string(input));
        }
        if (steps.size() > 1 && below(8) == 0) {
            rearrange(steps);
        } else {
            step = step.front() + data(step.substr(1));
        }
        std::string joined;
        for (const std::string& each : steps) {
            joined.append(joined.empty() ? "" : step_mark).append(each);
        }
        return joined;
    }

private:
    std::size_t below(std::size_t count) { return random_() % count; }

    template <class Item>
    void rearrange(std::vector<Item>& items) {
        const std::size_t from = below(items.size());
        const Item item = items[from];
        if (below(2) == 0) {
            items.erase(items.begin() + from);
        }
        if (below(3) != 0) {
            items.insert(items.begin() + below(items.size() + 1), item);
        }
    }

    std::string data(std::string bytes) {
        if (auto fields = read_fields(bytes); fields && below(8) != 0) {
            change(*fields);
            return write_fields(*fields);
        }
        const std::size_t choice = below(8);
        if (choice == 0 && bytes.size() >= sizeof(float)) {
            return bytes.replace(below(bytes.size() / 4) * 4, 4, extreme_real<float>());
        }
        constexpr const char* digits = "0123456789";
        const std::size_t digit = bytes.find_first_of(digits, below(bytes.size() + 1));
        if (choice < 4 && digit != std::string::npos) {
            const std::size_t first = bytes.find_last_not_of(digits, digit) + 1;
            return bytes.replace(first, bytes.find_first_not_of(digits, digit) - first,
                                 extreme_text());
        }
        return blind(std::move(bytes));
    }

    void change(std::vector<Field>& fields) {
        // A field at its default is not on the wire, so some must be made up.
        if (fields.empty() || below(8) == 0) {
            const WireType type = std::array{varint, delimited, fixed32}[below(3)];
            fields.push_back({(1 + below(20)) * 8 + type, extreme_integer(),
                              type == fixed32 ? extreme_real<float>() : ""});
            return;
        }
        Field& field = fields[below(fields.size())];
        if (below(8) == 0) {
            rearrange(fields);
        } else if (field.type() == varint) {
            field.number = below(2) == 0 ? extreme_integer() : field.number + below(9) - 4;
        } else if (field.type() == delimited) {
            field.bytes = data(field.bytes);
        } else {
            field.bytes = field.type() == fixed32 ? extreme_real<float>() : extreme_real<double>();
        }
    }

    std::string blind(std::string bytes) {
        const std::size_t size = bytes.size();
        bytes.resize(size + 32);
        bytes.resize(
            mutate_bytes_(reinterpret_cast<std::uint8_t*>(bytes.data()), size, bytes.size()));
        return bytes;
    }

    std::uint64_t extreme_integer() {
        const std::uint64_t value = (std::uint64_t{1} << below(64)) + below(3) - 1;
        return below(4) == 0 ? 0 - value : below(4) == 0 ? below(8) : value;
    }

    template <class Real>
    std::string extreme_real() {
        using Limits = std::numeric_limits<Real>;
        const std::array<Real, 12> values{0,
                                          0.5,
                                          1,
                                          30,
                                          999,
                                          1e7,
                                          0x1p31,
                                          0x1p64,
                                          Limits::denorm_min(),
                                          Limits::max(),
                                          Limits::infinity(),
                                          Limits::quiet_NaN()};
        const Real value = values[below(values.size())] * (below(3) == 0 ? -1 : 1);
        return {reinterpret_cast<const char*>(&value), sizeof(value)};
    }

    std::string extreme_text() {
        constexpr std::array words{"0", "-1", "0.5", "1e-40", "1e7", "1e39", "1e308", "nan", "inf"};
        return below(2) == 0 ? words[below(words.size())] : std::to_string(extreme_integer());
    }

    std::mt19937 random_;
    ByteMutator mutate_bytes_;
};

}  // namespace

std::string mutate(std::string_view input, unsigned seed, ByteMutator mutate_bytes) {
    return Mutator(seed, mutate_bytes).script(input);
}

}  // namespace ambit::fuzz
