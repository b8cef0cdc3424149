#pragma once

#include "control/Messages.h"
#include "ledger/Reader.h"
#include "os/WorkerPool.h"
#include "queue/Queue.h"
#include "server/Answer.h"

namespace countersign::server {

/// Answers the calls that browse the history. It has a thread of its own, so that no search delays a review.
class HistoryService {
public:
    /// Takes a whole frame, on that thread.
    using Respond = std::function<void(std::string)>;

    HistoryService(const std::filesystem::path& ledgerFile, const queue::Queue& queue);

    /// Says whether the call is one of its own. Call it on the queue's thread.
    bool serve(const control::Call& call, const Respond& respond);

private:
    /// Empty for any other call.
    [[nodiscard]] Answer answerTo(const control::CallBody& call) const;
    [[nodiscard]] Answer search(const control::SearchHistory& page) const;
    [[nodiscard]] control::ReplyBody entry(std::int64_t sequence) const;

    const queue::Queue& m_queue;
    ledger::Reader m_reader;
    os::WorkerPool m_thread{1};
};

} // namespace countersign::server
