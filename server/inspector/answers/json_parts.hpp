#pragma once

#include "server/inspector/number_text.hpp"
#include "server/text/utc.hpp"

#include <ambit/journal/records.hpp>

#include <nlohmann/json.hpp>

// How the answers spell numbers, points, times and nodes.

namespace ambit::inspector::json_parts {

using Json = nlohmann::ordered_json;

inline std::string dump(const Json& json) {
    return json.dump(-1, ' ', true, Json::error_handler_t::replace);
}

/// 49.8, and not 49.79999923706055.
inline Json number(float value) {
    return std::isfinite(value) ? Json::parse(number_text(value)) : Json();
}

inline Json point(Vec2 value) {
    return Json::array({number(value.x), number(value.y)});
}

inline Json point(Vec3 value) {
    return Json::array({number(value.x), number(value.y), number(value.z)});
}

template <typename Value>
Json or_null(const std::optional<Value>& value) {
    return value ? Json(*value) : Json();
}

inline Json or_null(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

inline const char* source(bool from_recording) {
    return from_recording ? "recording" : "log";
}

inline Json time_json(std::optional<UtcTime> time) {
    return time ? Json(text::format_utc(*time, true)) : Json();
}

/// Whole numbers, such as ids, are written without a fraction.
inline Json recorded_value_json(const RecordedValue& value) {
    const double* const real = std::get_if<double>(&value);
    if (real != nullptr && std::abs(*real) <= 0x1p53 && *real == std::trunc(*real)) {
        return static_cast<std::int64_t>(*real);
    }
    return std::visit([](const auto& each) { return Json(each); }, value);
}

inline Json node_json(const ClusterRecord::Node& node) {
    return {{"number", node.number}, {"name", or_null(node.name)}};
}

/// A server that runs alone has no such key.
inline void put_node(Json& json, const char* key, const std::optional<ClusterRecord::Node>& node) {
    if (node) {
        json[key] = node_json(*node);
    }
}

}  // namespace ambit::inspector::json_parts
