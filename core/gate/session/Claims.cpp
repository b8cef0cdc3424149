#include "session/Claims.h"

#include "model/Text.h"
#include "session/Errors.h"
#include "sql/Scanner.h"

#include <algorithm>
#include <set>

namespace countersign::session {
namespace {

constexpr std::size_t longestClaimedReason = 2000;
constexpr std::size_t mostClaimedRuleBytes = 64UL << 10U;
constexpr std::string_view claimSpace = " \t\r\n";

std::string_view withoutSpace(std::string_view text)
{
    text.remove_prefix(std::min(text.find_first_not_of(claimSpace), text.size()));
    return text.substr(0, text.find_last_not_of(claimSpace) + 1);
}

void addClaim(std::string& claim, std::string_view comment, std::string_view tag)
{
    if (comment.starts_with(tag) && comment.find_first_of(claimSpace) == tag.size()) {
        claim.append(claim.empty() ? "" : "\n").append(withoutSpace(comment.substr(tag.size())));
    }
}

/// The insides of its block comments. They view the text.
std::vector<std::string_view> commentsOf(std::string_view text)
{
    std::vector<std::string_view> comments;
    sql::Scanner scanner(text);
    while (const auto token = scanner.next()) {
        if (token->kind == sql::Token::Kind::Comment && token->text.starts_with("/*") && token->text.ends_with("*/")) {
            comments.push_back(withoutSpace(token->text.substr(2, token->text.size() - 4)));
        }
    }
    return comments;
}

/// Each text that the steps run, if it mentions the tag.
std::vector<std::string_view> textsMentioning(std::span<const Step> steps, std::string_view tag)
{
    std::vector<std::string_view> texts;
    std::set<const std::string*> seen;
    for (const auto& step : steps) {
        const auto& statement = step.portal ? step.portal->statement : step.statement;
        if (!step.startsStatement || !statement) {
            continue;
        }
        // The whole script, since a comment after the last semicolon belongs to no statement.
        const auto& text = statement->script ? statement->script->text() : statement->source->sql;
        if (seen.insert(&text).second && text.find(tag) != std::string::npos) {
            texts.emplace_back(text);
        }
    }
    return texts;
}

} // namespace

bool asksToBeHeld(std::span<const Step> steps)
{
    constexpr std::string_view tag = "countersign:hold";
    return std::ranges::any_of(textsMentioning(steps, tag),
                               [tag](std::string_view text) { return std::ranges::count(commentsOf(text), tag) > 0; });
}

model::Claims claimsOf(std::span<const Step> steps, const Redactor& redact)
{
    model::Claims claims;
    for (const auto text : textsMentioning(steps, "countersign:")) {
        const auto redacted = redact(text);
        for (const auto comment : commentsOf(redacted)) {
            addClaim(claims.reason, comment, "countersign:reason");
            addClaim(claims.rules, comment, "countersign:rules");
        }
    }
    if (claims.rules.size() > mostClaimedRuleBytes) {
        throw errors::Abort{errors::proposedRulesTooLong(mostClaimedRuleBytes)};
    }
    claims.reason = model::abbreviate(claims.reason, longestClaimedReason);
    return claims;
}

} // namespace countersign::session
