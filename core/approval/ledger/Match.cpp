#include "ledger/Match.h"

#include "embedded/ledger.h"
#include "ledger/SearchTerms.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

namespace countersign::ledger {

namespace {

/// A shorter word must match whole, since too many words begin with it.
constexpr std::size_t shortestPrefix = 3;
constexpr std::size_t mostCompletions = 12;

/// Phrases of which one must occur.
using Alternatives = std::vector<std::string>;

bool isBeyondAscii(char c)
{
    return static_cast<unsigned char>(c) >= 0x80;
}

/// Folds ASCII as the index does. Its punctuation, and so all of FTS5's syntax, becomes a space.
char foldTyped(char c)
{
    if (c >= 'A' && c <= 'Z') {
        return static_cast<char>(c - 'A' + 'a');
    }
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || isBeyondAscii(c) ? c : ' ';
}

std::string phraseOf(std::string_view words)
{
    return fmt::format(R"("{}")", words);
}

/// The index's words that begin with `start`, which is folded. Empty if there are none, or many.
std::vector<std::string> completionsOf(const Database& database, const std::string& start)
{
    database.execute(embedded::ledger::searchWords);
    Query first(database, "SELECT term FROM temp.search_words WHERE term >= ? LIMIT 1");
    std::vector<std::string> words;
    for (auto from = start; first.with(from).next() && first.bytes(0).starts_with(start);) {
        if (words.size() == mostCompletions) {
            return {};
        }
        words.push_back(first.bytes(0));
        from = words.back() + ' ';
    }
    return words;
}

/// FTS5 answers a prefix by reading all its matches first, and a whole word as it goes, which is several times quicker.
Alternatives withLastWordOpen(const Database& database, const std::string& phrase)
{
    const auto lastAt = phrase.rfind(' ') + 1;
    if (phrase.size() - lastAt < shortestPrefix) {
        return {phraseOf(phrase)};
    }
    Alternatives phrases;
    if (std::ranges::none_of(phrase, isBeyondAscii)) {
        for (const auto& word : completionsOf(database, phrase.substr(lastAt))) {
            phrases.push_back(phraseOf(phrase.substr(0, lastAt) + word));
        }
    }
    return phrases.empty() ? Alternatives{phraseOf(phrase) + '*'} : phrases;
}

/// Each run of text between spaces is a phrase, so that `public.teams` finds those two words side by side.
std::vector<Alternatives> demandsOfText(const Database& database, const std::string& text)
{
    std::vector<Alternatives> demands;
    std::istringstream typed(text);
    for (std::string phrase; typed >> phrase;) {
        std::ranges::transform(phrase, phrase.begin(), foldTyped);
        if (phrase.find_first_not_of(' ') == std::string::npos) {
            continue;
        }
        auto& demand = demands.emplace_back(withLastWordOpen(database, phrase));
        if (std::ranges::any_of(phrase, isBeyondAscii)) {
            // It may be all punctuation. FTS5 passes over such a phrase only beside another, with no operator between.
            demand.front() += ' ' + phraseOf(tagOf(Facet::Line, ""));
        }
    }
    return demands;
}

} // namespace

Match matchOf(const Database& database, const model::HistoryFilter& filter)
{
    auto demands = demandsOfText(database, filter.text);
    const auto require = [&demands](Facet facet, std::string_view value) {
        if (!value.empty()) {
            demands.push_back({phraseOf(tagOf(facet, value))});
        }
    };
    require(Facet::Target, filter.target);
    require(Facet::Agent, filter.agent);
    require(Facet::Approver, filter.approver);
    require(Facet::Class, filter.statementClass ? nameOf(*filter.statementClass) : "");
    require(Facet::Verdict, filter.verdict ? nameOf(*filter.verdict) : "");
    require(Facet::State, filter.state ? nameOf(*filter.state) : "");
    if (!filter.kinds.empty()) {
        auto& kinds = demands.emplace_back();
        for (const auto kind : filter.kinds) {
            kinds.push_back(phraseOf(tagOf(Facet::Kind, nameOf(kind))));
        }
    }

    std::string match;
    for (const auto& demand : demands) {
        match += fmt::format("{}({})", match.empty() ? "" : " AND ", fmt::join(demand, " OR "));
    }
    // A `*` that was typed has become a space, and one in a name has become digits.
    return {match.empty() ? phraseOf(tagOf(Facet::Line, "")) : match, match.find('*') != std::string::npos};
}

} // namespace countersign::ledger
