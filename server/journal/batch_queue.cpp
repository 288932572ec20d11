#include "server/journal/batch_queue.hpp"

#include "server/base/assert.hpp"

#include <utility>

namespace ambit::journal {
namespace {

/// How far the files are behind the tick. Each waking finds the caches cold, so several ticks at
/// once cost much less than one by one.
constexpr std::chrono::milliseconds write_interval(200);
constexpr std::size_t most_spare_frames = 8;

}  // namespace

bool BatchQueue::is_full() const {
    const std::lock_guard lock(mutex_);
    return waiting_bytes_ + writing_bytes_ >= limit_bytes_;
}

bool BatchQueue::is_empty() const {
    const std::lock_guard lock(mutex_);
    return waiting_bytes_ + writing_bytes_ == 0;
}

void BatchQueue::push(Batch& batch) {
    // A snapshot enters only an empty queue, so there is at most one. Were it counted, a world
    // larger than the limit would follow each gap with another.
    const std::size_t bytes = batch.snapshot ? sizeof(Batch) : batch.frame.bytes();
    std::unique_lock lock(mutex_);
    AMBIT_ASSERT(!closed_);
    waiting_.push_back(std::exchange(batch, {}));
    waiting_bytes_ += bytes;
    if (!spare_frames_.empty()) {
        batch.frame = std::move(spare_frames_.back());
        spare_frames_.pop_back();
    }
    if (waiting_bytes_ >= limit_bytes_ / 4 && !std::exchange(urgent_, true)) {
        lock.unlock();
        wake_writer_.notify_one();
    }
}

void BatchQueue::wait_until_written() {
    std::unique_lock lock(mutex_);
    urgent_ = true;
    wake_writer_.notify_one();
    written_.wait(lock, [&] { return waiting_bytes_ + writing_bytes_ == 0; });
}

void BatchQueue::close() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    wake_writer_.notify_one();
}

bool BatchQueue::exchange(std::vector<Batch>& batches) {
    std::vector<Frame> spares;
    for (Batch& batch : batches) {
        // A frame that held a rare burst would keep that much memory for ever.
        const bool ordinary = !batch.snapshot && batch.frame.bytes() <= limit_bytes_ / 16;
        if (ordinary && spares.size() < most_spare_frames) {
            batch.frame.clear();
            spares.push_back(std::move(batch.frame));
        }
    }
    batches.clear();

    std::unique_lock lock(mutex_);
    while (!spares.empty() && spare_frames_.size() < most_spare_frames) {
        spare_frames_.push_back(std::move(spares.back()));
        spares.pop_back();
    }
    writing_bytes_ = 0;
    written_.notify_all();
    wake_writer_.wait_for(lock, write_interval, [&] { return urgent_ || closed_; });
    urgent_ = false;
    batches.swap(waiting_);
    writing_bytes_ = std::exchange(waiting_bytes_, 0);
    return !closed_ || !batches.empty();
}

}  // namespace ambit::journal
