#pragma once

#include "model/Request.h"

#include <QTest>

namespace countersign::test {

inline const os::Time exampleTime = std::chrono::sys_days(std::chrono::year(2026) / 3 / 1) + std::chrono::hours(10);

/// A DELETE of one team, which cascades to 125 more rows.
inline model::Request exampleRequest()
{
    using namespace model;
    Request request{
        .id = "k3v9x2m7q4td8rwa",
        .gate = "SHA256:gate",
        .created = exampleTime,
        .expires = exampleTime + std::chrono::hours(24),
        .agent = {"assistant", "psql"},
        .target = {"app", "production", "db.example.com", 5432, "postgres", "migrator", {"public"}},
        .statementClass = StatementClass::Destructive,
        .statements = {{"delete from teams where id = $1", {"8"}, {"public.teams"}, StatementClass::Destructive}},
    };
    request.evidence.impact.rows = {
        {"public.teams", RowAction::Delete, 1, Basis::Counted, "", 8, Basis::Counted, ""},
        {"public.documents", RowAction::Delete, 20, Basis::Counted, "", 160, Basis::Counted, "public.teams"},
        {"public.comments", RowAction::Delete, 105, Basis::Counted, "", 800, Basis::Estimated, "public.documents"},
    };
    request.evidence.impact.rowsAreComplete = true;
    request.evidence.access = {Verdict::Holds, "this changes no policy or grant", {}};
    return request;
}

/// Throws if `text` does not hold `from`.
inline std::string replaced(std::string text, std::string_view from, std::string_view to)
{
    return text.replace(text.find(from), from.size(), to);
}

template <typename Error, typename Action>
QString messageOf(const Action& action)
{
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "nothing was thrown";
}

} // namespace countersign::test

#define COMPARE_TEXT(actual, expected) QCOMPARE(QString::fromStdString(actual), QString::fromStdString(expected))
