#include "sql/Nesting.h"

#include "sql/Scanner.h"

#include <algorithm>
#include <utility>

namespace countersign::sql {

namespace {

/// The library needs less than 300 bytes of stack for each level, and no level is shorter than a byte.
constexpr std::size_t safeLevels = 16000;

/// What stands between a pair of brackets, or between CASE and END.
struct Group {
    bool isCase = false;
    /// Set operations and joins, which nest across commas.
    std::size_t links = 0;
    std::size_t deepestItem = 0;
    std::size_t itemTokens = 0;
    std::size_t deepestChild = 0;
    /// The AND of a BETWEEN ends no item.
    std::size_t openBetweens = 0;

    void endItem()
    {
        deepestItem = std::max(deepestItem, itemTokens + deepestChild);
        itemTokens = 0;
        deepestChild = 0;
    }

    [[nodiscard]] std::size_t depth() const { return 1 + links + std::max(deepestItem, itemTokens + deepestChild); }
};

class DepthGauge {
public:
    void add(const Token& token)
    {
        const bool isField = std::exchange(m_followsDot, token.is("."));
        if (token.kind == Token::Kind::Punctuation) {
            addPunctuation(token);
        } else if (token.kind == Token::Kind::Word && !isField) {
            addWord(token);
        } else if (token.kind == Token::Kind::Operator) {
            ++m_groups.back().itemTokens;
        }
    }

    [[nodiscard]] bool isExceeded() const { return m_groups.size() + m_groups.back().depth() > safeLevels; }

    void closeAll()
    {
        while (m_groups.size() > 1) {
            close();
        }
    }

private:
    void addPunctuation(const Token& token)
    {
        if (token.is("(") || token.is("[")) {
            m_groups.emplace_back();
        } else if (token.is(")") || token.is("]")) {
            while (m_groups.back().isCase) {
                close();
            }
            close();
        } else if (token.is(";") && m_groups.size() == 1) {
            m_groups.back() = {};
        } else if (token.is(",") || token.is(";")) {
            m_groups.back().endItem();
        } else {
            ++m_groups.back().itemTokens;
        }
    }

    void addWord(const Token& token)
    {
        Group& group = m_groups.back();
        if (token.is("case")) {
            m_groups.push_back({.isCase = true});
        } else if (token.is("end") && group.isCase) {
            close();
        } else if (token.is("union") || token.is("intersect") || token.is("except") || token.is("join")) {
            ++group.links;
            group.endItem();
        } else if (token.is("and") && group.openBetweens > 0) {
            --group.openBetweens;
        } else if (token.is("and") || token.is("or") || token.is("when")) {
            group.endItem();
        } else {
            group.openBetweens += token.is("between") ? 1U : 0U;
            ++group.itemTokens;
        }
    }

    void close()
    {
        if (m_groups.size() > 1) {
            const std::size_t depth = m_groups.back().depth();
            m_groups.pop_back();
            m_groups.back().deepestChild = std::max(m_groups.back().deepestChild, depth);
        }
    }

    std::vector<Group> m_groups{1};
    bool m_followsDot = false;
};

} // namespace

bool isShallowEnoughToParse(std::string_view text)
{
    if (text.size() <= safeLevels) {
        return true;
    }
    DepthGauge gauge;
    Scanner scanner(text);
    while (const auto token = scanner.next()) {
        if (token->kind != Token::Kind::Comment) {
            gauge.add(*token);
        }
        if (gauge.isExceeded()) {
            return false;
        }
    }
    gauge.closeAll();
    return !gauge.isExceeded();
}

} // namespace countersign::sql
