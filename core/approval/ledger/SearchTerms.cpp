#include "ledger/SearchTerms.h"

#include "model/Text.h"

#include <algorithm>
#include <sstream>

namespace countersign::ledger {

namespace {

/// The index's tokenizer takes it for a letter.
constexpr char tagMark = '~';
/// A shorter word must match whole, since too many words begin with it.
constexpr std::size_t shortestPrefix = 3;

bool isWordByte(char c)
{
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
           static_cast<unsigned char>(c) >= 0x80;
}

/// Each run of text between spaces is a phrase, so that `public.teams` finds those two words side by side.
std::string phrasesOf(const std::string& text)
{
    std::string phrases;
    std::istringstream typed(text);
    for (std::string phrase; typed >> phrase;) {
        std::ranges::replace_if(phrase, std::not_fn(isWordByte), ' ');
        if (phrase.find_first_not_of(' ') == std::string::npos) {
            continue;
        }
        const auto lastWord = std::string_view(phrase).substr(phrase.rfind(' ') + 1);
        phrases += " \"" + phrase + (lastWord.size() >= shortestPrefix ? "\"*" : "\"");
    }
    return phrases;
}

std::string quotedTag(Facet facet, std::string_view value)
{
    return " \"" + tagOf(facet, value) + '"';
}

} // namespace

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

std::string matchOf(const model::HistoryFilter& filter)
{
    // FTS5 passes over a phrase that holds no word only among terms that no operator joins.
    std::string match = phrasesOf(filter.text);
    const auto require = [&match](Facet facet, std::string_view value) {
        match += value.empty() ? "" : quotedTag(facet, value);
    };
    require(Facet::Target, filter.target);
    require(Facet::Agent, filter.agent);
    require(Facet::Approver, filter.approver);
    require(Facet::Class, filter.statementClass ? nameOf(*filter.statementClass) : "");
    require(Facet::Verdict, filter.verdict ? nameOf(*filter.verdict) : "");
    require(Facet::State, filter.state ? nameOf(*filter.state) : "");

    std::string kinds;
    for (const auto kind : model::entryKinds) {
        if (std::ranges::count(filter.kinds, kind) > 0) {
            kinds += (kinds.empty() ? "" : " OR") + quotedTag(Facet::Kind, nameOf(kind));
        }
    }
    if (kinds.empty()) {
        return match.empty() ? quotedTag(Facet::Line, "") : match;
    }
    return match.empty() ? kinds : "(" + match + ") AND (" + kinds + ")";
}

} // namespace countersign::ledger
