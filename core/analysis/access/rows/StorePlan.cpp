#include "access/rows/StorePlan.h"

#include "access/rows/Literals.h"
#include "access/rows/Table.h"
#include "sql/Scanner.h"

#include <span>

namespace countersign::access {
namespace {

using Term = std::span<const sql::Token>;

/// Cuts the text at each word that starts another condition.
std::vector<Term> termsOf(Term tokens)
{
    std::vector<Term> terms;
    auto start = tokens.begin();
    for (auto token = start; token != tokens.end(); ++token) {
        if (rows::has({"and", "or", "where", "when", "then", "else", ";"}, sql::lowerCase(token->text))) {
            terms.emplace_back(start, token);
            start = token;
        }
    }
    terms.emplace_back(start, tokens.end());
    return terms;
}

bool termHasWord(Term term, const auto& isWanted)
{
    return std::ranges::any_of(term, [&](const sql::Token& token) {
        return token.kind != sql::Token::Kind::String && isWanted(token.value());
    });
}

/// Without the keys of documents and the names of settings.
rows::Names stringsOfTerm(Term term)
{
    rows::Names strings;
    for (std::size_t place = 0; place < term.size(); ++place) {
        const bool isKey = (place > 0 && (term[place - 1].is("->") || term[place - 1].is("->>"))) ||
                           (place > 1 && term[place - 2].is("current_setting"));
        if (term[place].kind == sql::Token::Kind::String && !isKey) {
            const std::string value = term[place].value();
            std::ranges::copy(value.starts_with('{') ? rows::elementsOf(value) : rows::Names{value},
                              std::back_inserter(strings));
        }
    }
    std::erase(strings, "");
    return strings;
}

PathHints::Cast castInTerm(Term term)
{
    for (std::size_t place = 2; place < term.size(); ++place) {
        if (!term[place - 1].is("::") || !(term[place - 2].is(")") || term[place - 2].is("]"))) {
            continue;
        }
        if (term[place].is("uuid")) {
            return PathHints::Cast::Uuid;
        }
        if (rows::has({"int", "integer", "bigint"}, term[place].value())) {
            return PathHints::Cast::Integer;
        }
    }
    return PathHints::Cast::None;
}

} // namespace

void PathHints::add(const PathHints& more)
{
    if (cast == Cast::None && more.cast != Cast::None) {
        cast = more.cast;
        words.clear();
    }
    if (cast == more.cast) {
        words.insert(more.words.begin(), more.words.end());
    }
    endings.insert(more.endings.begin(), more.endings.end());
}

void StorePlan::read(std::string_view text)
{
    const auto tokens = sql::scan(text);
    rows::Names named;
    PathHints hints;
    for (const Term term : termsOf(tokens)) {
        const rows::Names strings = stringsOfTerm(term);
        // A helper has names of its own for what it is passed.
        const auto isOfPath = [&](const std::string& word) {
            return rows::has(store->pathWords, word) || word.ends_with("path") || word.ends_with("_name");
        };
        if (termHasWord(term, [](const std::string& word) { return word.find("bucket") != std::string::npos; })) {
            named.insert(named.end(), strings.begin(), strings.end());
        } else if (termHasWord(term, [&](const std::string& word) { return word == store->endingFunction; })) {
            hints.endings.insert(strings.begin(), strings.end());
        } else if (termHasWord(term, isOfPath)) {
            for (const std::string& string : strings) {
                (string.starts_with("%.") || string.starts_with('.') ? hints.endings : hints.words).insert(string);
            }
            hints.cast = std::max(hints.cast, castInTerm(term));
        }
    }
    for (const std::string& bucket : named) {
        buckets[bucket].add(hints);
    }
    if (named.empty()) {
        anywhere.add(hints);
    }
}

} // namespace countersign::access
