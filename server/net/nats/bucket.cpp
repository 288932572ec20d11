#include "server/net/nats/bucket.hpp"

#include <fmt/format.h>

namespace ambit::net::nats {
namespace {

/// This is the stream that js_CreateKeyValue would make, but for two things. Messages may be
/// deleted, so that an erased key leaves nothing behind. And there are no direct reads, which a
/// replica that is behind could answer.
natsStatus add_stream(jsStreamInfo** info, jsCtx* context, const Names& names,
                      std::uint32_t replicas, jsErrCode* code) {
    const std::string keys = names.key_prefix + '>';
    const char* subject = keys.c_str();
    jsStreamConfig config;
    jsStreamConfig_Init(&config);
    config.Name = names.stream.c_str();
    config.Subjects = &subject;
    config.SubjectsLen = 1;
    config.MaxMsgsPerSubject = 1;
    config.Storage = js_FileStorage;
    config.Replicas = replicas;
    config.Discard = js_DiscardNew;
    config.AllowRollup = true;
    return js_AddStream(info, context, &config, nullptr, code);
}

Owned<jsStreamInfo> find_or_add(const Connection& connection, const Names& names,
                                std::uint32_t replicas) {
    jsOptions options;
    jsOptions_Init(&options);
    options.Wait = 1000;
    jsCtx* context = nullptr;
    natsStatus status = natsConnection_JetStream(&context, connection.handle(), &options);
    const Owned<jsCtx> owner(context);

    jsStreamInfo* info = nullptr;
    jsErrCode code{};  // NOLINT(bugprone-invalid-enum-default-initialization): 0 is no error.
    if (status == NATS_OK) {
        status = js_GetStreamInfo(&info, context, names.stream.c_str(), nullptr, &code);
    }
    if (status == NATS_NOT_FOUND) {
        status = add_stream(&info, context, names, replicas, &code);
    }
    if (status == NATS_OK) {
        return Owned<jsStreamInfo>(info);
    }
    const std::string cause = cause_of(status);
    if (connection.lacks_permission()) {
        throw BrokerError(no_permission, false);
    }
    if (status == NATS_NO_RESPONDERS || code == JSNotEnabledErr ||
        code == JSNotEnabledForAccountErr) {
        throw BrokerError(
            "JetStream is off; start the broker with -js, or enable it for this "
            "user's account",
            false);
    }
    // The others pass when the brokers have elected a leader, or another node has made the bucket.
    throw BrokerError(cause, code != JSStreamReplicasNotSupportedErr);
}

void check_config(const jsStreamConfig& config) {
    if (config.Storage != js_FileStorage || config.MaxAge > 0 || config.MaxMsgsPerSubject != 1) {
        throw BrokerError("it must be kept in files, with a history of 1 and no TTL", false);
    }
}

}  // namespace

void ensure_bucket(const Line::Setup& setup, const Names& names, std::uint32_t replicas) {
    std::unique_ptr<Connection> connection = Connection::to_any(setup.endpoints, setup.patience);
    const Clock::time_point deadline = Clock::now() + setup.patience;
    while (true) {
        try {
            const Owned<jsStreamInfo> info = find_or_add(*connection, names, replicas);
            check_config(*info->Config);
            if (info->Config->Replicas != replicas) {
                setup.notices.say(fmt::format(
                    "warning: cluster.replicas is {}, but the bucket {} was made with {}", replicas,
                    names.bucket, info->Config->Replicas));
            }
            return;
        } catch (const BrokerError& error) {
            if (!error.may_pass || Clock::now() >= deadline) {
                throw BrokerError(
                    fmt::format("cannot open the bucket {} at {}, with cluster.replicas = {}: {}",
                                names.bucket, connection->endpoint().url, replicas, error.what()),
                    error.may_pass);
            }
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
        connection = Connection::to_any(setup.endpoints, deadline - Clock::now());
    }
}

}  // namespace ambit::net::nats
