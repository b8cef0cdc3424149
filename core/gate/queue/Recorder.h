#pragma once

#include "ledger/Ledger.h"
#include "os/Executor.h"

#include <map>

namespace countersign::queue {

/// Appends to the ledger from one thread, and continues on that thread. The continuations never leave it, and those
/// still waiting when the recorder is destroyed are dropped.
class Recorder {
public:
    Recorder(ledger::Ledger& ledger, os::Executor executor);
    ~Recorder();

    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;

    /// Continuations run in the order of their events.
    void append(ledger::Event event, ledger::Ledger::Callback continuation = {});
    void post(os::Job job);

private:
    struct Channel;

    ledger::Ledger& m_ledger;
    std::shared_ptr<Channel> m_channel;
};

} // namespace countersign::queue
