#include "access/scope/Branches.h"

#include "sql/Scanner.h"

#include <span>

namespace countersign::access {

namespace {

using TokenSpan = std::span<const sql::Token>;

/// Empty where the tokens are not a bracketed AND, OR or NOT.
std::vector<TokenSpan> operandsOf(TokenSpan tokens)
{
    if (tokens.size() < 3 || !tokens.front().is("(") || tokens[1].is("select")) {
        return {};
    }
    const auto inner = tokens.subspan(1, tokens.size() - 2);
    if (inner.front().is("not")) {
        return {inner.subspan(1)};
    }
    std::vector<TokenSpan> operands;
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t place = 0; place < inner.size() && depth >= 0; ++place) {
        depth += inner[place].depthChange();
        if (depth == 0 && inner[place].isAnyOf({"and", "or"})) {
            operands.push_back(inner.subspan(start, place - start));
            start = place + 1;
        }
    }
    if (depth != 0 || operands.empty()) {
        return {};
    }
    operands.push_back(inner.subspan(start));
    return operands;
}

std::string textOf(TokenSpan tokens, std::string_view source)
{
    return std::string(source.substr(tokens.front().offset, tokens.back().end() - tokens.front().offset));
}

} // namespace

std::vector<std::string> conditionsOf(std::string_view expression)
{
    const auto tokens = sql::scan(expression);
    std::vector<std::string> conditions;
    for (std::vector<TokenSpan> pending{tokens}; !pending.empty();) {
        const auto next = pending.back();
        pending.pop_back();
        const auto operands = operandsOf(next);
        pending.insert(pending.end(), operands.rbegin(), operands.rend());
        if (operands.empty() && !next.empty()) {
            conditions.push_back(textOf(next, expression));
        }
    }
    return conditions;
}

std::vector<Branch> branchesOf(std::string_view expression)
{
    constexpr std::size_t mostBranches = 64;
    const auto tokens = sql::scan(expression);
    std::vector<Branch> branches;
    // Each is the start of a branch, and the parts that are still to be taken apart.
    std::vector<std::pair<Branch, std::vector<TokenSpan>>> pending{{{}, {tokens}}};
    while (!tokens.empty() && !pending.empty()) {
        auto [branch, parts] = std::move(pending.back());
        pending.pop_back();
        if (parts.empty()) {
            branches.push_back(std::move(branch));
            continue;
        }
        const auto part = parts.back();
        parts.pop_back();
        const auto operands = operandsOf(part);
        // The server brackets each AND and each OR, so the first connective speaks for all.
        const bool isChoice = operands.size() > 1 && part[operands.front().size() + 1].is("or");
        if (isChoice && branches.size() + pending.size() + operands.size() <= mostBranches) {
            for (const auto operand : operands) {
                pending.emplace_back(branch, parts).second.push_back(operand);
            }
            continue;
        }
        if (isChoice || operands.size() < 2) {
            branch.push_back(textOf(part, expression));
        } else {
            parts.insert(parts.end(), operands.rbegin(), operands.rend());
        }
        pending.emplace_back(std::move(branch), std::move(parts));
    }
    return branches;
}

} // namespace countersign::access
