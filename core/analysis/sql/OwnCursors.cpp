#include "sql/OwnCursors.h"

#include <algorithm>

namespace countersign::sql {
namespace {

/// Any other name may have a second spelling: the server cuts a long one short, may fold letters beyond ASCII, and
/// takes `$1` for "$1".
bool hasOneSpelling(std::string_view name)
{
    constexpr std::size_t longestUncutName = 59;
    return name.size() <= longestUncutName &&
           name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string_view::npos;
}

/// How often the name stands where it might be declared, aliased or assigned to.
std::size_t countDefiningMentions(const std::string& variable, std::span<const Token> body)
{
    std::size_t count = 0;
    bool followsKeyword = false;
    for (const Token& token : body) {
        count += token.isName() && !followsKeyword && token.value() == variable ? 1 : 0;
        followsKeyword = token.isAnyOf({"open", "close", "fetch", "move", "from", "in"});
    }
    return count;
}

} // namespace

void OwnCursors::branch()
{
    std::erase_if(m_opened, [this](const auto& opened) { return opened.second >= m_depth; });
}

void OwnCursors::leave()
{
    branch();
    --m_depth;
}

void OwnCursors::declare(const std::string& variable)
{
    if (m_depth == 0 && hasOneSpelling(variable)) {
        m_declared.insert(variable);
    }
}

void OwnCursors::open(std::span<const Token> variable)
{
    if (variable.size() == 1 && m_declared.contains(variable.front().value())) {
        m_opened.try_emplace(variable.front().value(), m_depth);
    }
}

void OwnCursors::fetch(std::span<const Token> variable)
{
    if (variable.size() == 1 && m_opened.contains(variable.front().value())) {
        m_fetched.insert(variable.front().value());
    } else {
        m_fetchesUnopened = true;
    }
}

bool OwnCursors::coverAllFetches(std::span<const Token> body) const
{
    const auto isOnlyDeclared = [body](const std::string& variable) {
        return countDefiningMentions(variable, body) == 1;
    };
    return !m_fetchesUnopened && std::ranges::all_of(m_fetched, isOnlyDeclared);
}

} // namespace countersign::sql
