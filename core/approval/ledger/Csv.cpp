#include "ledger/Csv.h"

#include "model/Encoding.h"
#include "model/Names.h"
#include "model/Text.h"
#include "report/Visible.h"

#include <fmt/format.h>

namespace countersign::ledger {

namespace {

/// Excel holds 32,767 UTF-16 units in a cell, and spills the rest into cells that would start unguarded.
constexpr std::size_t longestCell = 16'000;

/// What people sort and filter by. An entry that has no such thing leaves it empty.
struct CsvFacts {
    std::string target;
    std::string agent;
    std::string approver;
    std::string state;
    std::string sql;
};

std::string joinedSql(const std::vector<model::Statement>& statements)
{
    std::string sql;
    for (const model::Statement& statement : statements) {
        sql.append(sql.empty() ? "" : "; ").append(statement.sql);
    }
    return sql;
}

template <typename T>
CsvFacts csvFactsOf(const T& event)
{
    CsvFacts facts;
    if constexpr (std::is_same_v<T, RequestReviewed>) {
        const model::Request request = model::decodeRequest(event.document);
        facts = {.target = request.target.name, .agent = request.agent.name, .sql = joinedSql(request.statements)};
    } else if constexpr (std::is_same_v<T, RequestOpened>) {
        facts.sql = event.excerpt;
    } else if constexpr (std::is_same_v<T, DecisionAccepted>) {
        facts.state = model::nameOf(event.state);
    } else if constexpr (std::is_same_v<T, RequestClosed>) {
        facts.state = model::nameOf(event.outcome.state);
    }
    if constexpr (requires { event.target; }) {
        facts.target = event.target;
    }
    if constexpr (requires { event.agent.name; }) {
        facts.agent = event.agent.name;
    } else if constexpr (requires { event.agent; }) {
        facts.agent = event.agent;
    }
    if constexpr (requires { event.accepted; }) {
        facts.approver = event.accepted.approver;
    } else if constexpr (requires { event.approver; }) {
        facts.approver = event.approver;
    }
    if constexpr (requires { event.statements; }) {
        facts.sql = joinedSql(event.statements);
    }
    return facts;
}

CsvFacts csvFactsIn(const Row& row)
{
    try {
        return std::visit([](const auto& event) { return csvFactsOf(event); }, toEntry(row).event);
    } catch (const model::FormatError&) {
        return {.state = "unreadable"};
    }
}

bool startsFormula(char32_t character)
{
    return std::u32string_view(U"=+-@＝＋－＠").find(character) != std::u32string_view::npos;
}

} // namespace

std::string csvCell(std::string_view text)
{
    const std::string visible = report::visibleExcerpt(text, longestCell);
    std::string cell = "\"";
    // Where lists are separated by semicolons, a spreadsheet starts a new cell at each, in spite of the quotes.
    bool mayStartCell = true;
    for (std::string_view rest = visible; !rest.empty();) {
        const auto [codePoint, bytes] = model::takeCharacter(rest);
        if (mayStartCell && startsFormula(codePoint.value_or(0))) {
            cell += '\'';
        }
        cell += bytes == "\"" ? "\"\"" : bytes;
        mayStartCell = bytes == ";" || (mayStartCell && (bytes == " " || bytes == "\""));
    }
    return cell + '"';
}

std::string csvHeader()
{
    return "\uFEFFsequence,time,kind,request,target,agent,approver,state,sql,details,hash\r\n";
}

std::string csvLine(const Row& row)
{
    const CsvFacts facts = csvFactsIn(row);
    std::string line = std::to_string(row.sequence);
    for (const std::string* text : {&row.time, &row.kind, &row.request, &facts.target, &facts.agent, &facts.approver,
                                    &facts.state, &facts.sql, &row.body, &row.hash}) {
        line += ',' + csvCell(*text);
    }
    return line + "\r\n";
}

} // namespace countersign::ledger
