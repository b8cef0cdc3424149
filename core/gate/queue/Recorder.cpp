#include "queue/Recorder.h"

#include <spdlog/spdlog.h>

#include <deque>

namespace countersign::queue {

struct Recorder::Channel {
    std::mutex mutex;
    /// Empty once the recorder is gone, since what the executor stands for may be gone too.
    os::Executor executor;
    std::deque<ledger::Ledger::Callback> continuations;

    void resume(const ledger::Failure& failure)
    {
        if (continuations.empty()) {
            return;
        }
        const auto continuation = std::move(continuations.front());
        continuations.pop_front();
        if (continuation) {
            continuation(failure);
        }
    }
};

Recorder::Recorder(ledger::Ledger& ledger, os::Executor executor)
    : m_ledger(ledger)
    , m_channel(std::make_shared<Channel>())
{
    m_channel->executor = std::move(executor);
}

Recorder::~Recorder()
{
    m_channel->continuations.clear();
    const std::scoped_lock lock(m_channel->mutex);
    m_channel->executor = nullptr;
}

void Recorder::append(ledger::Event event, ledger::Ledger::Callback continuation)
{
    m_channel->continuations.push_back(std::move(continuation));
    m_ledger.append(std::move(event), [channel = m_channel](const ledger::Failure& failure) {
        if (failure) {
            spdlog::error("cannot record: {}", *failure);
        }
        const std::scoped_lock lock(channel->mutex);
        if (channel->executor) {
            channel->executor([channel, failure] { channel->resume(failure); });
        }
    });
}

void Recorder::post(os::Job job)
{
    m_channel->executor(std::move(job));
}

} // namespace countersign::queue
