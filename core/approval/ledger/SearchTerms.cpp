#include "ledger/SearchTerms.h"

#include "model/Text.h"

#include <algorithm>

namespace countersign::ledger {

std::string_view facetName(Facet facet)
{
    constexpr auto names =
        std::to_array<std::string_view>({"line", "kind", "target", "agent", "approver", "class", "verdict", "state"});
    return names.at(static_cast<std::size_t>(facet));
}

std::string tagOf(Facet facet, std::string_view value)
{
    return std::string{' ', tagMark}.append(facetName(facet)).append(1, tagMark).append(model::toHex(value));
}

void Words::add(std::string_view text)
{
    text = text.substr(0, m_room);
    m_room -= text.size();
    if (!text.empty()) {
        m_words += ' ';
        std::ranges::replace_copy_if(
            text, std::back_inserter(m_words), [](char c) { return c == tagMark || c == '\0'; }, ' ');
    }
}

void Words::add(const std::vector<model::Statement>& statements)
{
    // The objects come first, so that no length of text can keep them from being found.
    for (const auto& statement : statements) {
        std::ranges::for_each(statement.objects, [this](const auto& object) { add(object); });
    }
    for (const auto& statement : statements) {
        add(statement.sql);
        add(statement.resolvedSql);
        for (const auto& parameter : statement.parameters) {
            add(parameter ? std::string_view(*parameter) : std::string_view());
        }
    }
}

void Words::add(const model::Access& access)
{
    add(access.summary);
    for (const auto& finding : access.findings) {
        add(finding.message);
    }
}

} // namespace countersign::ledger
