#include "sql/Plpgsql.h"

#include "sql/OwnCursors.h"
#include "sql/Scanner.h"

#include <algorithm>
#include <set>
#include <span>

namespace countersign::sql {

namespace {

using Tokens = std::span<const Token>;
using Spellings = std::initializer_list<std::string_view>;

/// The index of the first of these outside all brackets, or the number of tokens.
std::size_t findOutsideBrackets(Tokens tokens, Spellings spellings)
{
    int depth = 0;
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        if (depth == 0 && tokens[index].isAnyOf(spellings)) {
            return index;
        }
        depth += tokens[index].depthChange();
    }
    return tokens.size();
}

/// Takes the tokens before the first terminator off the front of `rest`, and drops the terminator.
Tokens takeUntil(Tokens& rest, Spellings terminators)
{
    const Tokens taken = rest.first(findOutsideBrackets(rest, terminators));
    rest = rest.subspan(std::min(taken.size() + 1, rest.size()));
    return taken;
}

bool takeAnyOf(Tokens& rest, Spellings spellings)
{
    const bool isThere = !rest.empty() && rest.front().isAnyOf(spellings);
    rest = rest.subspan(isThere ? 1 : 0);
    return isThere;
}

void drop(Tokens& rest, std::size_t count)
{
    rest = rest.subspan(std::min(count, rest.size()));
}

std::string textOf(Tokens tokens)
{
    return tokens.empty() ? std::string()
                          : std::string(tokens.front().text.data(), tokens.back().end() - tokens.front().offset);
}

/// Reads one step at a time. How blocks nest bears only on which cursors are open. Whatever it does not recognise
/// becomes a statement, and is then left to the SQL grammar to accept or refuse.
class BodyReader {
public:
    explicit BodyReader(Tokens tokens)
        : m_rest(tokens)
    {
    }

    PlpgsqlBody read()
    {
        const Tokens whole = m_rest;
        while (takeAnyOf(m_rest, {"#"})) {
            drop(m_rest, 2);
        }
        while (!m_rest.empty()) {
            readStep();
        }
        m_body.usesForeignCursor = !m_ownCursors.coverAllFetches(whole);
        return std::move(m_body);
    }

private:
    void readStep()
    {
        if (takeAnyOf(m_rest, {"<<"})) {
            drop(m_rest, 2);
        } else if (takeAnyOf(m_rest, {"declare"})) {
            m_isDeclaring = true;
        } else if (takeAnyOf(m_rest, {"begin"})) {
            m_isDeclaring = false;
            m_ownCursors.enter();
        } else if (m_isDeclaring) {
            readDeclaration(takeUntil(m_rest, {";"}));
        } else if (isAssignment()) {
            addExpression(takeUntil(m_rest, {":=", "="}));
            addExpression(takeUntil(m_rest, {";"}));
        } else {
            noteNesting(m_rest.front());
            if (!readControl()) {
                readCommand(takeUntil(m_rest, {";"}));
            }
        }
    }

    void noteNesting(const Token& first)
    {
        if (first.isAnyOf({"if", "case", "loop", "while", "for", "foreach"})) {
            m_ownCursors.enter();
        } else if (first.isAnyOf({"elsif", "elseif", "else", "when", "exception"})) {
            m_ownCursors.branch();
        } else if (first.is("end")) {
            m_ownCursors.leave();
        }
    }

    [[nodiscard]] bool isAssignment() const { return m_rest.size() > 1 && m_rest[1].isAnyOf({":=", "=", "[", "."}); }

    bool readControl()
    {
        if (takeAnyOf(m_rest, {"if", "elsif", "elseif"})) {
            addExpression(takeUntil(m_rest, {"then"}));
        } else if (takeAnyOf(m_rest, {"case"})) {
            addExpression(takeUntil(m_rest, {"when"}));
            addExpression(takeUntil(m_rest, {"then"}));
        } else if (takeAnyOf(m_rest, {"when"})) {
            readConditions(takeUntil(m_rest, {"then"}));
        } else if (takeAnyOf(m_rest, {"while"})) {
            addExpression(takeUntil(m_rest, {"loop"}));
        } else if (takeAnyOf(m_rest, {"for"})) {
            takeUntil(m_rest, {"in"});
            readLoopSource(takeUntil(m_rest, {"loop"}));
        } else if (takeAnyOf(m_rest, {"foreach"})) {
            takeUntil(m_rest, {"array"});
            addExpression(takeUntil(m_rest, {"loop"}));
        } else {
            return takeAnyOf(m_rest, {"loop", "else", "exception"});
        }
        return true;
    }

    /// After the WHEN of a CASE or of an exception handler. The names of errors read like columns.
    void readConditions(Tokens conditions)
    {
        while (!conditions.empty()) {
            const Tokens condition = takeUntil(conditions, {"or"});
            if (condition.size() != 2 || !condition.front().is("sqlstate")) {
                addExpression(condition);
            }
        }
    }

    void readLoopSource(Tokens source)
    {
        if (findOutsideBrackets(source, {".."}) < source.size()) {
            takeAnyOf(source, {"reverse"});
            addExpression(takeUntil(source, {".."}));
            addExpression(takeUntil(source, {"by"}));
            addExpression(source);
        } else if (!source.empty() && m_cursors.contains(source.front().value()) &&
                   (source.size() == 1 || source[1].is("("))) {
            addCursorArguments(source.subspan(1));
        } else {
            addQuery(source);
        }
    }

    void readCommand(Tokens command)
    {
        if (takeAnyOf(command, {"end", "null", "get", "close"})) {
            return;
        }
        if (takeAnyOf(command, {"exit", "continue"})) {
            takeUntil(command, {"when"});
            addExpression(command);
        } else if (takeAnyOf(command, {"return"})) {
            readReturn(command);
        } else if (takeAnyOf(command, {"perform", "assert"})) {
            addExpression(command);
        } else if (takeAnyOf(command, {"raise"})) {
            readRaise(command);
        } else if (takeAnyOf(command, {"open"})) {
            readOpen(command);
        } else if (takeAnyOf(command, {"fetch", "move"})) {
            readFetch(command);
        } else {
            addQuery(command);
        }
    }

    void readReturn(Tokens rest)
    {
        if (takeAnyOf(rest, {"query"})) {
            addQuery(rest);
        } else {
            takeAnyOf(rest, {"next"});
            addExpression(rest);
        }
    }

    void readRaise(Tokens rest)
    {
        Tokens message = takeUntil(rest, {"using"});
        takeUntil(message, {","});
        addExpression(message);
        while (!rest.empty()) {
            takeUntil(rest, {"=", ":="});
            addExpression(takeUntil(rest, {","}));
        }
    }

    void readOpen(Tokens rest)
    {
        const Tokens whole = rest;
        // The cursor's name may follow a block's label.
        do {
            drop(rest, 1);
        } while (takeAnyOf(rest, {"."}));
        m_ownCursors.open(whole.first(whole.size() - rest.size()));
        if (!rest.empty() && rest.front().is("(")) {
            addCursorArguments(rest);
        } else {
            takeUntil(rest, {"for"});
            addQuery(rest);
        }
    }

    void readFetch(Tokens rest)
    {
        if (findOutsideBrackets(rest, {"from", "in"}) < rest.size()) {
            takeAnyOf(rest, {"next", "prior", "first", "last", "absolute", "relative", "forward", "backward"});
            addExpression(takeUntil(rest, {"from", "in"}));
        }
        m_ownCursors.fetch(takeUntil(rest, {"into"}));
    }

    void readDeclaration(Tokens rest)
    {
        // Before a dot, any of the keywords below is the name of a type's schema.
        const bool isQualified = rest.size() > 2 && rest[2].is(".");
        if (rest.size() < 2 || (!isQualified && rest[1].is("alias"))) {
            return;
        }
        const std::string name = rest.front().value();
        m_ownCursors.declare(name);
        drop(rest, 1);
        if (!isQualified && rest.front().isAnyOf({"cursor", "scroll", "no"})) {
            m_cursors.insert(name);
            takeUntil(rest, {"cursor"});
            readCursorParameters(takeUntil(rest, {"for", "is"}));
            addQuery(rest);
            return;
        }
        drop(rest, !isQualified && rest.front().is("constant") ? 1 : 0);
        Tokens declared = takeUntil(rest, {":=", "=", "default"});
        addType(takeUntil(declared, {"collate", "not"}));
        addExpression(rest);
    }

    void readCursorParameters(Tokens list)
    {
        for (list = list.size() > 2 ? list.subspan(1, list.size() - 2) : Tokens(); !list.empty();) {
            drop(list, 1);
            addType(takeUntil(list, {","}));
        }
    }

    void addType(Tokens type)
    {
        const std::size_t percent = findOutsideBrackets(type, {"%"});
        if (percent + 1 >= type.size()) {
            m_body.statements.push_back("select null::" + textOf(type));
            return;
        }
        std::vector<std::string> parts;
        for (std::size_t index = 0; index < percent; index += 2) {
            parts.push_back(type[index].value());
        }
        if (type[percent + 1].is("type") && !parts.empty()) {
            parts.pop_back();
        }
        if (!parts.empty()) {
            m_body.borrowedTypes.push_back(std::move(parts));
        }
    }

    void addCursorArguments(Tokens list)
    {
        if (!list.empty()) {
            m_body.statements.push_back("select pg_catalog.num_nulls" + textOf(list));
        }
    }

    void addExpression(Tokens expression)
    {
        if (!expression.empty()) {
            m_body.statements.push_back("select " + textOf(expression));
        }
    }

    void addQuery(Tokens query)
    {
        if (takeAnyOf(query, {"execute"})) {
            m_body.runsDynamicSql = true;
        } else if (!query.empty()) {
            m_body.statements.push_back(withoutInto(query));
        }
    }

    static std::string withoutInto(Tokens query)
    {
        for (std::size_t index = 1; index < query.size(); ++index) {
            if (query[index].is("into") && !query[index - 1].isAnyOf({"insert", "merge"}) &&
                !query.front().is("import")) {
                Tokens rest = query.subspan(index + 1);
                takeAnyOf(rest, {"strict"});
                do {
                    drop(rest, 1);
                } while (takeAnyOf(rest, {",", "."}));
                return textOf(query.first(index)) + ' ' + textOf(rest);
            }
        }
        return textOf(query);
    }

    Tokens m_rest;
    PlpgsqlBody m_body;
    std::set<std::string> m_cursors;
    OwnCursors m_ownCursors;
    bool m_isDeclaring = false;
};

} // namespace

std::optional<PlpgsqlBody> parsePlpgsql(std::string_view body)
{
    const std::vector<Token> tokens = scan(body);
    // With an escape character of its own, a name is not what its token says.
    const bool respellsNames = std::ranges::any_of(tokens, [](const Token& token) { return token.is("uescape"); });
    if (respellsNames || findOutsideBrackets(tokens, {"begin"}) == tokens.size()) {
        return std::nullopt;
    }
    return BodyReader(tokens).read();
}

} // namespace countersign::sql
