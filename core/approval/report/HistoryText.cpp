#include "report/HistoryText.h"

#include "model/Timestamp.h"
#include "report/Page.h"
#include "report/Terminal.h"
#include "report/Visible.h"

#include <fmt/core.h>

namespace countersign::report {
namespace {

constexpr std::size_t longestListedName = 32;
constexpr std::size_t longestListedExcerpt = 80;

std::string whatHappened(const model::HistoryLine& line)
{
    return visible(line.request ? fmt::format("Request {} {}", line.request->id, nameOf(line.request->state))
                                : line.title);
}

/// The bar keeps what others wrote from passing for the gate's own lines.
std::string behindBar(std::string_view text)
{
    std::string block = "\n  │ ";
    for (const char c : visibleBlock(text.ends_with('\n') ? text.substr(0, text.size() - 1) : text)) {
        block += c == '\n' ? std::string("\n  │ ") : std::string(1, c);
    }
    return block + '\n';
}

} // namespace

std::string renderLines(const std::vector<model::HistoryLine>& lines)
{
    std::vector<TableRow> table{{"ENTRY", "TIME", "WHAT", "TARGET", "AGENT", "DETAIL"}};
    for (const auto& line : lines) {
        table.push_back({std::to_string(line.sequence), model::formatTime(line.time), whatHappened(line),
                         visibleExcerpt(line.target, longestListedName), visibleExcerpt(line.agent, longestListedName),
                         visibleExcerpt(line.excerpt, longestListedExcerpt)});
    }
    Page page({});
    page.table(table, "");
    return page.text();
}

std::string renderEntry(const model::EntryDetail& entry)
{
    const auto& line = entry.line;
    std::string text =
        fmt::format("Entry {}, {}: {}\n", line.sequence, model::formatTime(line.time), whatHappened(line));
    const auto addFact = [&text](std::string_view label, std::string_view value) {
        text += value.empty() ? "" : fmt::format("  {}: {}\n", visible(label), visible(value));
    };
    addFact("Target", line.target);
    addFact("Agent", line.agent);
    for (const auto& approver : line.approvers) {
        addFact("Approver", approver);
    }
    for (const auto& fact : entry.facts) {
        addFact(fact.label, fact.value);
    }
    for (const auto& statement : entry.statements) {
        text += behindBar(statement.sql);
        addFact("Runs", statement.resolvedSql);
        for (std::size_t index = 0; index < statement.parameters.size(); ++index) {
            const auto& value = statement.parameters[index];
            addFact(fmt::format("${}", index + 1), value ? "'" + *value + "'" : "NULL");
        }
    }
    text += entry.text.empty() ? "" : behindBar(entry.text);
    return entry.access ? text + '\n' + renderAccess(*entry.access) : text;
}

} // namespace countersign::report
