#include "bindings/c/call.hpp"

#include "bindings/c/twins.hpp"

#include <array>

namespace ambit::c {
namespace {

static_assert(AMBIT_UNKNOWN_ID == static_cast<int>(Status::unknown_id));
static_assert(AMBIT_BAD_ROTATION == static_cast<int>(Status::bad_rotation));

/// No struct will grow past this, so a larger size was never set.
constexpr std::size_t max_struct_bytes = 1024;

/// It has a fixed size so that running out of memory can be reported too.
thread_local std::array<char, 1024> last_error;

ambit_status report(const char* function, ambit_status status, std::string_view message) {
    constexpr std::string_view cut = "…";
    char* end = last_error.data();
    const auto append = [&](std::string_view text) { end = std::ranges::copy(text, end).out; };
    append(function);
    append(": ");
    std::size_t room = last_error.data() + last_error.size() - end - cut.size() - 1;
    const bool fits = message.size() <= room;
    // A cut goes between characters, and not before one of UTF-8's continuation bytes.
    while (!fits && room > 0 && (message[room] & 0xC0) == 0x80) {
        --room;
    }
    append(message.substr(0, room));
    append(fits ? "" : cut);
    *end = '\0';
    return status;
}

}  // namespace

ambit_status report_exception(const char* function) noexcept {
    try {
        throw;
    } catch (const Failure& failure) {
        return report(function, failure.status, failure.what());
    } catch (const std::invalid_argument& error) {
        return report(function, AMBIT_BAD_ARGUMENT, error.what());
    } catch (const std::bad_alloc&) {
        return report(function, AMBIT_OUT_OF_MEMORY, "out of memory");
    } catch (const std::exception& error) {
        return report(function, AMBIT_SYSTEM_ERROR, error.what());
    } catch (...) {
        return report(function, AMBIT_SYSTEM_ERROR, "a callback threw an exception");
    }
}

void refuse(Status status, const std::string& subject) {
    throw Failure(static_cast<ambit_status>(status),
                  subject + (subject.empty() ? "" : ": ") + std::string(describe(status)));
}

void refuse_argument(std::string_view name, std::string_view fault) {
    throw std::invalid_argument(std::string(name).append(" ").append(fault));
}

void succeed(Status status, std::string_view noun, ambit_id id) {
    if (status != Status::ok) {
        refuse(status, std::string(noun) + " " + std::to_string(id));
    }
}

void check_struct_size(std::size_t size, std::size_t least, const char* name) {
    if (size < least || size > max_struct_bytes) {
        refuse_argument(name, "gives " + std::to_string(size) + " bytes for a struct that has " +
                                  std::to_string(least) +
                                  ". Pass its sizeof, and fill a def with its ambit_default_ call");
    }
}

void check_unknown_members(std::span<const std::byte> bytes, const char* name) {
    if (std::ranges::any_of(bytes, [](std::byte each) { return each != std::byte{0}; })) {
        refuse_argument(name, "sets a member that only a later release of the library has");
    }
}

}  // namespace ambit::c

using namespace ambit::c;

uint32_t ambit_api_version() {
    return AMBIT_API_VERSION;
}

const char* ambit_last_error() {
    return last_error.data();
}

ambit_vec2 ambit_direction_of(float angle) {
    return to_c(ambit::direction_of(angle));
}

float ambit_angle_of(ambit_vec2 direction) {
    return ambit::angle_of(from_c(direction));
}
