#include "server/maps/format/document.hpp"

#include "server/maps/limits.hpp"
#include "server/text/text.hpp"
#include "server/text/text_file.hpp"

#include <algorithm>
#include <cmath>

namespace ambit::maps {
namespace {

// A parsed tree takes many times the bytes of its text, so its size is judged beforehand.
void check_markup(std::string_view text, std::string_view marks) {
    std::size_t count = 0;
    for (const char mark : marks) {
        count += static_cast<std::size_t>(std::count(text.begin(), text.end(), mark));
    }
    limits::markup.check(count);
}

void parse_xml(std::string_view text, pugi::xml_document& out) {
    const pugi::xml_parse_result result =
        out.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!result) {
        const std::string_view before = text.substr(0, static_cast<std::size_t>(result.offset));
        const auto line = std::count(before.begin(), before.end(), '\n') + 1;
        throw std::invalid_argument("broken XML at line " + std::to_string(line) + ": " +
                                    result.description());
    }
}

bool is_null(pugi::xml_node node, const char* name) {
    return !node.find_child_by_attribute(null_member, "name", name).empty();
}

}  // namespace

Document::Document(std::string_view bytes, std::string_view kind) {
    const std::string text = text::decode(bytes);
    const std::string_view content = text::trimmed(text);
    if (content.starts_with('<')) {
        check_markup(text, "<=");
        parse_xml(text, xml_);
    } else if (content.starts_with('{')) {
        check_markup(text, "{[:");
        restate_json(text, kind, xml_);
    } else if (content.empty()) {
        throw std::invalid_argument("the file is empty");
    } else {
        throw std::invalid_argument("expected Tiled's XML or JSON, but the file starts with " +
                                    text::cited(content.substr(0, content.find_first_of("\r\n"))));
    }
    if (root().name() != kind) {
        throw std::invalid_argument("expected a Tiled " + std::string(kind) + ", but this is a " +
                                    text::cited(root().name()));
    }
}

double number(pugi::xml_node node, const char* name, std::optional<double> fallback) {
    const pugi::xml_attribute attribute = node.attribute(name);
    if (!attribute && is_null(node, name)) {
        throw std::invalid_argument(name + std::string(" is null, which is not a number"));
    }
    const std::optional<double> value = attribute ? text::to_number(attribute.value()) : fallback;
    if (!value) {
        throw std::invalid_argument(
            name + (attribute ? " is " + text::cited(attribute.value()) + ", which is not a number"
                              : " is missing"));
    }
    return *value;
}

std::int64_t whole(pugi::xml_node node, const char* name, std::int64_t least, std::int64_t most,
                   std::optional<std::int64_t> fallback) {
    if (fallback && !node.attribute(name) && !is_null(node, name)) {
        return *fallback;
    }
    const double value = number(node, name);
    if (value != std::floor(value) || value < static_cast<double>(least) ||
        value > static_cast<double>(most)) {
        throw std::invalid_argument(name + (" is " + text::cited(node.attribute(name).value())) +
                                    ", but must be a whole number from " + std::to_string(least) +
                                    " to " + std::to_string(most));
    }
    return static_cast<std::int64_t>(value);
}

bool is_true(std::string_view value) {
    return text::lower_case(text::trimmed(value)) == "true" || text::to_number(value) == 1.0;
}

bool is_visible(pugi::xml_node node, bool fallback) {
    const pugi::xml_attribute visible = node.attribute("visible");
    return visible.empty() ? fallback : is_true(visible.value());
}

std::string_view class_of(pugi::xml_node node) {
    const std::string_view name = node.attribute("class").value();
    return text::trimmed(name.empty() ? node.attribute("type").value() : name);
}

}  // namespace ambit::maps
