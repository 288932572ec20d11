#include "server/net/nats/store.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <iterator>
#include <random>

namespace ambit::net::nats {
namespace {

using Outcome = Store::Answer::Outcome;
using Action = Store::Request::Action;

// Any other key would be a wildcard or no subject at all.
bool is_bucket_key(std::string_view key) {
    constexpr std::string_view letters =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-";
    return !key.empty() && key.size() <= 256 && key.find_first_not_of(letters) == key.npos &&
           !key.starts_with('.') && !key.ends_with('.') && key.find("..") == key.npos;
}

std::string unique_word() {
    std::random_device random;
    return fmt::format("{:08x}{:08x}{:08x}", random(), random(), random());
}

}  // namespace

Store::Store(const Line::Setup& setup, const Names& names, const Limits& limits)
    : names_(names),
      limits_(limits),
      notices_(setup.notices),
      reply_prefix_(names.inbox + '.' + unique_word() + '.'),
      line_(setup, Line::Voice::quiet, reply_prefix_ + '*',
            [this](std::string_view subject, std::string_view body) { receive(subject, body); }) {}

void Store::ask(Request request) {
    Job job{.request = std::move(request), .deadline = Clock::now() + limits_.timeout};
    const std::scoped_lock lock(mutex_);
    if (!is_bucket_key(job.request.key) || job.request.value.size() > cluster::Bus::max_bytes) {
        fail(job, "its key is not valid, or its value is too long");
    } else if (waiting_.size() + under_way_.size() >= limits_.max_requests) {
        fail(job, "too many are waiting");
    } else {
        waiting_.push_back(std::move(job));
        start_waiting_jobs();
    }
}

void Store::poll(std::vector<Answer>& answers) {
    const std::scoped_lock lock(mutex_);
    const Clock::time_point now = Clock::now();
    for (auto entry = under_way_.begin(); entry != under_way_.end();) {
        const Job& job = entry->second;
        const bool is_cut_off = job.connection != line_.connection_number();
        if (is_cut_off || now >= job.deadline) {
            fail(job, is_cut_off ? "there is no connection" : "no answer came in time");
            entry = under_way_.erase(entry);
        } else {
            ++entry;
        }
    }
    start_waiting_jobs();
    std::ranges::move(answers_, std::back_inserter(answers));
    answers_.clear();
}

void Store::receive(std::string_view subject, std::string_view body) {
    std::uint64_t serial = 0;
    subject.remove_prefix(subject.rfind('.') + 1);
    std::from_chars(subject.data(), subject.data() + subject.size(), serial);
    Reply reply = Reply::parse(body);

    const std::scoped_lock lock(mutex_);
    if (auto entry = under_way_.extract(serial)) {
        advance(std::move(entry.mapped()), std::move(reply));
        start_waiting_jobs();
    }
}

void Store::start_waiting_jobs() {
    while (!waiting_.empty() && under_way_.size() < limits_.max_under_way) {
        Job job = std::move(waiting_.front());
        waiting_.pop_front();
        const Request& request = job.request;
        if (request.action == Action::write) {
            const std::optional<std::uint64_t> revision = request.revision;
            write(std::move(job), revision);
        } else if (request.action == Action::read) {
            Letter letter = read_letter(names_, request.key);
            send(std::move(job), Step::read, std::move(letter));
        } else {
            Letter letter = mark_letter(names_, request.key);
            send(std::move(job), Step::mark, std::move(letter));
        }
    }
}

void Store::send(Job job, Step step, Letter letter) {
    job.step = step;
    job.connection = line_.connection_number();
    if (job.connection == 0 || Clock::now() >= job.deadline) {
        fail(job, job.connection == 0 ? "there is no connection" : "no answer came in time");
        return;
    }
    letter.reply_to = reply_prefix_ + std::to_string(++last_serial_);
    letter.deadline = job.deadline;
    under_way_.emplace(last_serial_, std::move(job));
    line_.post(std::move(letter));
}

void Store::write(Job job, std::optional<std::uint64_t> revision) {
    Request& request = job.request;
    const bool may_repeat = request.revision == 0;
    Letter letter = write_letter(names_, request.key,
                                 may_repeat ? request.value : std::move(request.value), revision);
    send(std::move(job), Step::write, std::move(letter));
}

void Store::advance(Job job, Reply reply) {
    const std::uint64_t id = job.request.id;
    const bool is_done = reply.kind == Reply::Kind::done;
    // The key is erased whether or not its marker could be swept away.
    if (job.step == Step::sweep) {
        answers_.push_back({.id = id, .outcome = Outcome::done});
    } else if (reply.kind == Reply::Kind::error) {
        fail(job, reply.text);
    } else if (job.step == Step::mark) {
        send(std::move(job), Step::sweep, sweep_letter(names_, reply.revision));
    } else if (job.step == Step::read || (job.step == Step::write && is_done)) {
        answers_.push_back(
            {id, Outcome::done, is_done ? reply.revision : 0, std::move(reply.text)});
    } else if (job.step == Step::write && job.request.revision == 0) {
        Letter letter = read_letter(names_, job.request.key);
        send(std::move(job), Step::inspect, std::move(letter));
    } else if (job.step == Step::inspect && !is_done) {
        write(std::move(job), reply.revision);
    } else {
        answers_.push_back({.id = id, .outcome = Outcome::conflict});
    }
}

void Store::fail(const Job& job, const std::string& cause) {
    notices_.complain("a request to the broker's store failed: " + cause);
    answers_.push_back({.id = job.request.id, .outcome = Outcome::failed});
}

}  // namespace ambit::net::nats
