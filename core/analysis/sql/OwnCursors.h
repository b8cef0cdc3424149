#pragma once

#include "sql/Scanner.h"

#include <map>
#include <set>
#include <span>

namespace countersign::sql {

/// Tells whether a PL/pgSQL body fetches only from cursors that it has opened itself. A cursor variable is no more
/// than the name of a portal, which may be one of the client's. OPEN fails for a name that is in use, so a variable is
/// safe if an OPEN lies on every way to the FETCH, and nothing else can give it a value.
class OwnCursors {
public:
    /// At the start of a block, a loop, an IF or a CASE.
    void enter() { ++m_depth; }
    /// At an ELSE, a WHEN or the like, which may be reached without what came before it.
    void branch();
    void leave();

    void declare(const std::string& variable);
    /// Each takes the tokens of the variable's name.
    void open(std::span<const Token> variable);
    void fetch(std::span<const Token> variable);

    /// Once the whole body has been read.
    [[nodiscard]] bool coverAllFetches(std::span<const Token> body) const;

private:
    int m_depth = 0;
    /// Those of the outermost block, which hide the function's arguments.
    std::set<std::string> m_declared;
    /// Each with the depth of its OPEN.
    std::map<std::string, int> m_opened;
    std::set<std::string> m_fetched;
    bool m_fetchesUnopened = false;
};

} // namespace countersign::sql
