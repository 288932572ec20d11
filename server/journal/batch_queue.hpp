#pragma once

#include "server/journal/frame.hpp"

#include <condition_variable>
#include <mutex>

namespace ambit::journal {

/// Carries batches from the tick's thread to the writer's, and their memory back. Its lock is never
/// held across any work. The writer wakes by the clock, so a push makes no system call until the
/// queue is a quarter full.
class BatchQueue {
public:
    explicit BatchQueue(std::size_t limit_bytes) : limit_bytes_(limit_bytes) {}

    /// Batches count until they are written. The one that crosses the limit is taken whole.
    [[nodiscard]] bool is_full() const;
    [[nodiscard]] bool is_empty() const;
    /// Takes the batch's contents, and leaves an empty one.
    void push(Batch& batch);
    void wait_until_written();
    void close();

    /// For the writer: gives back what it has written, and waits for more. False once the queue is
    /// closed and empty.
    bool exchange(std::vector<Batch>& batches);

private:
    const std::size_t limit_bytes_;
    mutable std::mutex mutex_;
    std::condition_variable wake_writer_;
    std::condition_variable written_;
    std::vector<Batch> waiting_;
    std::vector<Frame> spare_frames_;
    std::size_t waiting_bytes_ = 0;
    std::size_t writing_bytes_ = 0;
    bool urgent_ = false;
    bool closed_ = false;
};

}  // namespace ambit::journal
