#pragma once

#include "os/Executor.h"
#include "postgres/Backend.h"
#include "session/Pipeline.h"

#include <condition_variable>
#include <mutex>

namespace countersign::session {

/// A client's own backend in the hands of a worker thread, which alone sees the session's uncommitted rows and
/// temporary objects. The worker asks and blocks; the session's thread puts each question to the server.
class Loan final : public postgres::Backend, public std::enable_shared_from_this<Loan> {
public:
    struct Question {
        std::string sql;
        std::vector<postgres::Oid> parameterTypes;
        std::vector<postgres::Value> parameters;
        wire::Format parameterFormat = wire::Format::Text;
        /// Parse and describe the statement, but neither plan nor run it.
        bool isOnlyDescribed = false;
    };

    struct Answer {
        postgres::Result result;
        std::vector<postgres::Oid> parameterTypes;
        std::optional<wire::Diagnostic> error;
    };

    explicit Loan(os::Executor sessionThread);

    // For the worker.

    /// Throws postgres::ConnectionError once the loan has been recalled.
    Answer ask(Question question);
    void giveBack(std::exception_ptr exception);

    // For the session's thread.

    [[nodiscard]] bool needsAttention() const { return m_question || m_isGivenBack; }
    [[nodiscard]] bool isGivenBack() const { return m_isGivenBack; }
    void rethrowFailure() const;
    /// Sends the waiting question, with a Sync, which commits nothing inside a transaction block.
    void put(Pipeline& pipeline);
    void deliverAnswer();
    void recall();

private:
    postgres::Result run(std::string_view sql, const std::vector<postgres::Value>& parameters) override;
    void collect(wire::Frame reply);

    os::Executor m_sessionThread;

    std::optional<Question> m_question;
    Answer m_collected;
    bool m_isGivenBack = false;
    std::exception_ptr m_exception;

    std::mutex m_mutex;
    std::condition_variable m_answered;
    std::optional<Answer> m_answer;
    bool m_isRecalled = false;
};

} // namespace countersign::session
