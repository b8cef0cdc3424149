#pragma once

#include "os/Executor.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <vector>

#include <pthread.h>

namespace countersign::os {

/// A fixed number of threads, with stacks deep enough for the SQL parser, that start jobs in the order posted.
/// The threads take no asynchronous signals. A job must not throw: one that does ends the program.
class WorkerPool {
public:
    static constexpr std::size_t stackBytes = 16UL << 20U;

    explicit WorkerPool(std::size_t threads);
    WorkerPool(const WorkerPool&) = delete;
    WorkerPool& operator=(const WorkerPool&) = delete;
    /// Drops the jobs that have not started, and waits for those that have.
    ~WorkerPool();

    /// Any thread may call this, a job included.
    void post(Job job);

    /// Valid for as long as the pool is.
    [[nodiscard]] Executor executor()
    {
        return [this](Job job) { post(std::move(job)); };
    }

private:
    static void* work(void* pool);
    Job takeJob();
    void shutDown();

    std::mutex m_mutex;
    std::condition_variable m_changed;
    std::deque<Job> m_jobs;
    bool m_isStopping = false;
    std::vector<pthread_t> m_threads;
};

} // namespace countersign::os
