#include "notify/SlackMessage.h"

#include "model/Json.h"
#include "model/Text.h"
#include "report/Headline.h"
#include "report/Visible.h"
#include "report/Wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace countersign::notify {
namespace {

using model::Json;

/// Well within Slack's 3,000 characters for a block.
constexpr std::size_t longestSlackText = 1000;

/// Slack reads no markup in plain text, but others who take its format may, so what could mention or link is
/// replaced by its full-width form.
std::string defused(std::string_view text)
{
    using Replacement = std::pair<std::string_view, std::string_view>;
    constexpr auto replacements = std::to_array<Replacement>({{"<", "＜"},
                                                              {">", "＞"},
                                                              {"&", "＆"},
                                                              {"@", "＠"},
                                                              {"/", "／"},
                                                              {"[", "［"},
                                                              {"]", "］"},
                                                              {"*", "＊"},
                                                              {"`", "｀"},
                                                              {"~", "～"}});
    std::string result;
    while (!text.empty()) {
        const std::string_view character = model::takeCharacter(text).bytes;
        const auto* found = std::ranges::find(replacements, character, &Replacement::first);
        result += found == replacements.end() ? character : found->second;
    }
    return model::abbreviate(result, longestSlackText);
}

Json plainText(std::string_view text)
{
    return {{"type", "plain_text"}, {"text", defused(text)}, {"emoji", false}};
}

Json sectionOf(std::string_view text)
{
    return {{"type", "section"}, {"text", plainText(text)}};
}

/// What the access check observed can quote a policy's constants.
std::string headlineOfNames(model::Request request)
{
    request.evidence.access.observations.clear();
    return report::headline(request);
}

} // namespace

std::string slackMessage(const model::Request& request)
{
    // This alone is shown where blocks are not, so it has only the operator's words and the gate's.
    const std::string summary = fmt::format("Request {} from {} awaits approval on {} ({}). Class: {}. {}.", request.id,
                                            report::visible(request.agent.name), report::visible(request.target.name),
                                            report::visible(request.target.environment), nameOf(request.statementClass),
                                            report::verdictText(request.evidence.access.verdict));
    const std::string advice = fmt::format("Decide in the Countersign console before {}, or run: countersign show {}",
                                           model::formatTime(request.expires), request.id);
    const Json footer = {{"type", "context"}, {"elements", Json::array({plainText(advice)})}};
    return model::dumpJson(
        {{"text", defused(summary)},
         {"mrkdwn", false},
         {"unfurl_links", false},
         {"unfurl_media", false},
         {"blocks", Json::array({sectionOf(summary), sectionOf(headlineOfNames(request)), footer})}});
}

} // namespace countersign::notify
