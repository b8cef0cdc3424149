#include "session/Loan.h"

namespace countersign::session {

Loan::Loan(os::Executor sessionThread)
    : m_sessionThread(std::move(sessionThread))
{
}

Loan::Answer Loan::ask(Question question)
{
    m_sessionThread(
        [self = shared_from_this(), asked = std::move(question)]() mutable { self->m_question = std::move(asked); });
    std::unique_lock lock(m_mutex);
    m_answered.wait(lock, [this] { return m_answer || m_isRecalled; });
    if (!m_answer) {
        throw postgres::ConnectionError("the client's session is no longer available");
    }
    return *std::exchange(m_answer, std::nullopt);
}

postgres::Result Loan::run(std::string_view sql, const std::vector<postgres::Value>& parameters)
{
    auto answer = ask({.sql = std::string(sql), .parameters = parameters});
    if (answer.error) {
        throw postgres::QueryError(std::string(answer.error->sqlState()), std::string(answer.error->message()));
    }
    return std::move(answer.result);
}

void Loan::giveBack(std::exception_ptr exception)
{
    m_sessionThread([self = shared_from_this(), thrown = std::move(exception)] {
        self->m_exception = thrown;
        self->m_isGivenBack = true;
    });
}

void Loan::rethrowFailure() const
{
    if (m_exception) {
        std::rethrow_exception(m_exception);
    }
}

void Loan::put(Pipeline& pipeline)
{
    const auto question = *std::exchange(m_question, std::nullopt);
    const Handling collected{Handling::Route::Swallow, [self = shared_from_this()](wire::Frame reply) {
                                 self->collect(reply);
                                 return true;
                             }};
    const auto& name = pipeline.ownName();
    pipeline.closeOwn(wire::Object::Portal);
    pipeline.closeOwn(wire::Object::Statement);
    pipeline.send(wire::Parse{name, question.sql, question.parameterTypes}, collected);
    if (question.isOnlyDescribed) {
        pipeline.send(wire::Describe{wire::Object::Statement, name}, collected);
    } else {
        const auto& values = question.parameters;
        pipeline.send(wire::Bind{name, name, {question.parameterFormat}, {values.begin(), values.end()}}, collected);
        pipeline.send(wire::Describe{wire::Object::Portal, name}, collected);
        pipeline.send(wire::Execute{name}, collected);
        pipeline.closeOwn(wire::Object::Portal);
    }
    pipeline.closeOwn(wire::Object::Statement);
    pipeline.sync();
}

void Loan::collect(wire::Frame reply)
{
    switch (reply.type()) {
    case wire::backend::parameterDescription:
        m_collected.parameterTypes = wire::decodeParameterDescription(reply);
        break;
    case wire::backend::rowDescription:
        m_collected.result.columns = wire::decodeColumnNames(reply);
        break;
    case wire::backend::dataRow:
        m_collected.result.rows.push_back(wire::decodeDataRow(reply));
        break;
    case wire::backend::errorResponse:
        m_collected.error = wire::Diagnostic::decode(reply);
        break;
    default:
        break;
    }
}

void Loan::deliverAnswer()
{
    const std::lock_guard lock(m_mutex);
    m_answer = std::exchange(m_collected, {});
    m_answered.notify_one();
}

void Loan::recall()
{
    const std::lock_guard lock(m_mutex);
    m_isRecalled = true;
    m_answered.notify_one();
}

} // namespace countersign::session
