#include "server/journal/writer.hpp"

#include <utility>

namespace ambit::journal {
namespace {

constexpr std::size_t rate_seconds = 60;
constexpr std::size_t least_rate_seconds = 5;

}  // namespace

Writer::Writer(std::filesystem::path run, JournalOptions options)
    : run_(std::move(run)),
      options_(std::move(options)),
      ticks_a_second_(static_cast<Tick>(std::ceil(options_.tick_rate))) {}

/// Runs an action on a channel that is on and working. `at_stake` is lost too if it fails.
template <typename Action>
bool Writer::attempt(Channel& channel, const Gap& at_stake, Action action) {
    if (!channel.output || channel.outage) {
        return false;
    }
    try {
        action(*channel.output);
        return true;
    } catch (const std::exception& error) {
        note_error(error);
        // What was at stake may be part of what the output had already taken.
        channel.outage = channel.output->abandon();
        if (!channel.outage || channel.outage->last_tick < at_stake.last_tick) {
            extend(channel.outage, at_stake);
        }
        channel.outage->failed = true;
        channel.retry_tick = at_stake.last_tick + ticks_a_second_;
        return false;
    }
}

void Writer::add(const Batch& batch) {
    if (batch.info && options_.log) {
        log_.output = make_log_writer(run_, options_, *batch.info);
    }
    if (batch.info && options_.recording) {
        recording_.output = make_recording_writer(run_, options_, *batch.info);
    }
    if (batch.snapshot) {
        state_ = {};
        state_.apply(*batch.snapshot);
    }
    const Frame& frame = batch.frame;
    std::optional<Gap> whole_batch = batch.gap;
    extend(whole_batch, gap_of(frame));
    for (Channel* channel : {&log_, &recording_}) {
        if (channel->outage) {
            extend(channel->outage, *whole_batch);
        }
        attempt(*channel, *whole_batch, [&](Output& output) {
            if (batch.snapshot) {
                output.resume(state_, batch.gap, batch.starts_run);
            }
            output.add(frame, state_);
        });
    }
    state_.apply(frame);

    for (Channel* channel : {&log_, &recording_}) {
        if (channel->outage && state_.tick >= channel->retry_tick) {
            retry(*channel);
        }
        auto& progress = channel->progress;
        if (channel->output &&
            (progress.empty() || state_.tick >= progress.back().first + ticks_a_second_)) {
            progress.emplace_back(state_.tick, channel->output->bytes_written());
        }
        if (progress.size() > rate_seconds) {
            progress.pop_front();
        }
    }
}

void Writer::retry(Channel& channel) {
    const Gap outage = *std::exchange(channel.outage, {});
    if (attempt(channel, outage, [&](Output& output) { output.resume(state_, outage, false); })) {
        ++errors_.gaps;
        errors_.skipped_ticks += outage.last_tick - outage.first_tick + 1;
    }
}

void Writer::flush() {
    for (Channel* channel : {&log_, &recording_}) {
        attempt(*channel, {state_.tick, state_.tick}, [](Output& output) { output.flush(); });
        tidy(*channel, false);
    }
}

void Writer::stop(const std::optional<Gap>& gap) {
    for (Channel* channel : {&log_, &recording_}) {
        if (channel->outage) {
            retry(*channel);
        }
        attempt(*channel, {state_.tick, state_.tick},
                [&](Output& output) { output.stop(state_, gap); });
        tidy(*channel, true);
    }
}

void Writer::tidy(Channel& channel, bool finish) {
    try {
        if (channel.output) {
            channel.output->tidy(finish);
        }
    } catch (const std::exception& error) {
        note_error(error);
    }
}

void Writer::note_error(const std::exception& error) {
    ++errors_.write_errors;
    errors_.last_error = error.what();
}

std::optional<double> Writer::hours_of(const Channel& channel) const {
    if (channel.progress.size() < least_rate_seconds) {
        return {};
    }
    // The first second is left out, since a run opens with every set filling at once.
    const auto [first_tick, first_bytes] = channel.progress[1];
    const auto [last_tick, last_bytes] = channel.progress.back();
    if (last_bytes == first_bytes) {
        return {};
    }
    const double hours = static_cast<double>(last_tick - first_tick) / options_.tick_rate / 3600;
    return channel.output->capacity() / static_cast<double>(last_bytes - first_bytes) * hours;
}

JournalStatus Writer::status() const {
    JournalStatus status = errors_;
    status.log_bytes = log_.output ? log_.output->bytes_written() : 0;
    status.recording_bytes = recording_.output ? recording_.output->bytes_written() : 0;
    status.log_hours = hours_of(log_);
    status.recording_hours = hours_of(recording_);
    return status;
}

}  // namespace ambit::journal
