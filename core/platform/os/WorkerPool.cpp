#include "os/WorkerPool.h"

#include <csignal>
#include <system_error>

namespace countersign::os {

WorkerPool::WorkerPool(std::size_t threads)
{
    m_threads.reserve(threads);

    sigset_t signals;
    ::sigfillset(&signals);
    for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) {
        ::sigdelset(&signals, fault);
    }
    // std::thread cannot set the size of a stack.
    pthread_attr_t attributes;
    ::pthread_attr_init(&attributes);
    ::pthread_attr_setstacksize(&attributes, stackBytes);
    int failure = ::pthread_attr_setsigmask_np(&attributes, &signals);
    while (failure == 0 && m_threads.size() < threads) {
        pthread_t thread = {};
        failure = ::pthread_create(&thread, &attributes, &WorkerPool::work, this);
        if (failure == 0) {
            m_threads.push_back(thread);
        }
    }
    ::pthread_attr_destroy(&attributes);

    if (failure != 0) {
        shutDown();
        throw std::system_error(failure, std::generic_category(), "cannot start a thread");
    }
}

WorkerPool::~WorkerPool()
{
    shutDown();
}

void WorkerPool::post(Job job)
{
    const std::scoped_lock lock(m_mutex);
    if (job && !m_isStopping) {
        m_jobs.push_back(std::move(job));
        m_changed.notify_one();
    }
}

void* WorkerPool::work(void* pool)
{
    while (const Job job = static_cast<WorkerPool*>(pool)->takeJob()) {
        job();
    }
    return nullptr;
}

Job WorkerPool::takeJob()
{
    std::unique_lock lock(m_mutex);
    m_changed.wait(lock, [this] { return m_isStopping || !m_jobs.empty(); });
    if (m_isStopping) {
        return {};
    }
    Job job = std::move(m_jobs.front());
    m_jobs.pop_front();
    return job;
}

void WorkerPool::shutDown()
{
    // The jobs go first and outside the lock: a running job may wait on what one holds, and its release may post.
    std::deque<Job> dropped;
    {
        const std::scoped_lock lock(m_mutex);
        m_isStopping = true;
        dropped.swap(m_jobs);
    }
    dropped.clear();
    m_changed.notify_all();
    for (const pthread_t thread : m_threads) {
        ::pthread_join(thread, nullptr);
    }
}

} // namespace countersign::os
