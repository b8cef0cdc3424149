#include "session/Refusals.h"

#include "session/Values.h"
#include "wire/SqlState.h"

#include <fmt/core.h>

namespace countersign::session {
namespace {

/// Redacting takes the thread that serves every connection. A text is never cut, which could bare part of a password.
constexpr std::size_t mostRefusedBytes = 256UL << 10U;

const Statement* statementBehind(const Step& step)
{
    return step.statement || !step.portal ? step.statement.get() : step.portal->statement.get();
}

std::string_view refusedText(const Batch& batch, const Step& step)
{
    if (const auto* statement = statementBehind(step)) {
        return statement->source->sql;
    }
    return step.kind == Step::Kind::QueryPart ? std::string_view(batch.query) : std::string_view();
}

} // namespace

bool isOwnRefusal(const wire::Diagnostic& error)
{
    const auto state = error.sqlState();
    return state == wire::sqlstate::featureNotSupported || state == wire::sqlstate::programLimitExceeded ||
           state == wire::sqlstate::serializationFailure;
}

void recordRefusedSteps(Host& host, const Batch& batch, std::span<const Step> steps, const wire::Diagnostic& error)
{
    const auto redact = host.redactor();
    std::vector<model::Statement> statements;
    const Statement* previous = nullptr;
    std::size_t bytes = 0;
    for (const auto& step : steps) {
        const auto text = refusedText(batch, step);
        if (text.empty()) {
            continue;
        }
        // Parse, Bind and Execute are one statement, of which the last knows most.
        const auto* statement = statementBehind(step);
        if (std::exchange(previous, statement) == statement && !statements.empty()) {
            statements.pop_back();
        } else {
            bytes += text.size();
        }
        bytes += step.portal ? step.portal->bind.size() : 0;
        if (bytes > mostRefusedBytes) {
            statements.push_back({.sql = fmt::format("-- Not recorded: more than {} bytes", mostRefusedBytes)});
            break;
        }
        if (step.statement && step.classification) {
            statements.push_back(present(step, batch.encoding, redact));
        } else {
            statements.push_back({.sql = redact(text)});
        }
    }
    host.recordRefusal(std::move(statements), error);
}

} // namespace countersign::session
