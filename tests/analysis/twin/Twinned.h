#pragma once

#include "support/Postgres.h"
#include "support/Registry.h"
#include "twin/Twin.h"

#include <QRegularExpression>

namespace countersign::test {

inline twin::Clone cloneOf(twin::Twin& twin, const twin::CloneRequest& request = {}, const std::stop_token& stop = {})
{
    auto result = twin.clone(request, stop);
    if (const auto* const unavailable = std::get_if<twin::Unavailable>(&result)) {
        throw std::runtime_error(unavailable->note);
    }
    return std::get<twin::Clone>(std::move(result));
}

inline QString valueIn(twin::Clone& clone, std::string_view sql)
{
    return QString::fromStdString(clone.backend().query(sql).rows.at(0).at(0).value_or("NULL"));
}

/// "applied", or "failed" or "unknown" with the SQLSTATE and the message.
inline QString wordsOf(const twin::Outcome& outcome)
{
    if (outcome.isApplied()) {
        return "applied";
    }
    const std::string kind = outcome.kind == twin::Outcome::Kind::Failed ? "failed " : "unknown ";
    return QString::fromStdString(kind + outcome.sqlState + ' ' + outcome.message);
}

} // namespace countersign::test

#define VERIFY_OUTCOME(outcome, pattern)                                                                               \
    do {                                                                                                               \
        const auto words = countersign::test::wordsOf(outcome);                                                        \
        QVERIFY2(QRegularExpression(QString("^(") + (pattern) + ")").match(words).hasMatch(), qPrintable(words));      \
    } while (false)
