#include "server/net/nats/store_api.hpp"

#include <sodium.h>
#include <nlohmann/json.hpp>

namespace ambit::net::nats {
namespace {

using Json = nlohmann::json;

std::optional<std::string> from_base64(const std::string& encoded) {
    std::string bytes(encoded.size() / 4 * 3, '\0');
    std::size_t size = 0;
    if (sodium_base642bin(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size(),
                          encoded.data(), encoded.size(), nullptr, &size, nullptr,
                          sodium_base64_VARIANT_ORIGINAL) != 0) {
        return std::nullopt;
    }
    bytes.resize(size);
    return bytes;
}

Reply reply_to_error(const Json& error) {
    const int code = error.value("err_code", 0);
    if (code == JSStreamWrongLastSequenceErr) {
        return {.kind = Reply::Kind::wrong_revision};
    }
    if (code == JSNoMessageFoundErr) {
        return {.kind = Reply::Kind::absent};
    }
    return {.text = text::excerpt(error.value("description", "the broker gave no reason"))};
}

Reply reply_to_read(const Json& message) {
    const std::optional<std::string> headers = from_base64(message.value("hdrs", ""));
    std::optional<std::string> value = from_base64(message.value("data", ""));
    if (!headers || !value) {
        return {.text = "the broker's reply is not in base64"};
    }
    const bool is_marker = headers->find("\nKV-Operation:") != std::string::npos;
    return {is_marker ? Reply::Kind::marker : Reply::Kind::done,
            message.at("seq").get<std::uint64_t>(), std::move(*value)};
}

}  // namespace

Letter read_letter(const Names& names, const std::string& key) {
    return {.subject = "$JS.API.STREAM.MSG.GET." + names.stream,
            .body = Json{{"last_by_subj", names.key_prefix + key}}.dump()};
}

Letter write_letter(const Names& names, const std::string& key, std::string value,
                    std::optional<std::uint64_t> revision) {
    return {.subject = names.key_prefix + key,
            .header = revision ? "Nats-Expected-Last-Subject-Sequence" : nullptr,
            .header_value = std::to_string(revision.value_or(0)),
            .body = std::move(value)};
}

Letter mark_letter(const Names& names, const std::string& key) {
    return {.subject = names.key_prefix + key, .header = "KV-Operation", .header_value = "DEL"};
}

Letter sweep_letter(const Names& names, std::uint64_t revision) {
    return {.subject = "$JS.API.STREAM.MSG.DELETE." + names.stream,
            .body = Json{{"seq", revision}, {"no_erase", true}}.dump()};
}

Reply Reply::parse(std::string_view body) {
    // This is how a broker says that nobody listens to the subject.
    if (body.empty()) {
        return {.text = "the bucket has no leader, or is gone"};
    }
    try {
        const Json json = Json::parse(body);
        if (json.contains("error")) {
            return reply_to_error(json.at("error"));
        }
        if (json.contains("message")) {
            return reply_to_read(json.at("message"));
        }
        return {.kind = Kind::done, .revision = json.value("seq", std::uint64_t{0})};
    } catch (const Json::exception&) {
        return {.text = "the broker's reply is not JetStream's"};
    }
}

}  // namespace ambit::net::nats
