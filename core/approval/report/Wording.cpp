#include "report/Wording.h"

#include "model/Names.h"
#include "report/AccessWording.h"
#include "report/Visible.h"

#include <fmt/core.h>

#include <algorithm>

namespace countersign::report {

std::string nameAsWords(std::string_view name)
{
    std::string words(name);
    std::ranges::replace(words, '_', ' ');
    words.front() = static_cast<char>(words.front() - 'a' + 'A');
    return words;
}

std::string number(std::int64_t value)
{
    std::string digits = std::to_string(value);
    const std::size_t start = value < 0 ? 1 : 0;
    for (std::size_t end = digits.size(); end > start + 3; end -= 3) {
        digits.insert(end - 3, 1, ',');
    }
    return digits;
}

std::string quantity(std::int64_t count, std::string_view noun)
{
    return fmt::format("{} {}{}", number(count), noun, count == 1 ? "" : "s");
}

std::string figure(std::optional<std::int64_t> count, model::Basis basis)
{
    if (!count || basis == model::Basis::Unknown) {
        return "unknown";
    }
    return (basis == model::Basis::Estimated ? "about " : "") + number(*count);
}

std::string share(const model::RowChange& change)
{
    const bool hasWhole = change.tableRows && change.tableRowsBasis != model::Basis::Unknown;
    const bool isPartOfWhole = change.count && hasWhole && change.action != model::RowAction::Insert;
    const std::string part = figure(change.count, change.basis);
    return isPartOfWhole ? part + " of " + figure(change.tableRows, change.tableRowsBasis) : part;
}

std::string basisText(const model::RowChange& change)
{
    const std::string basis(model::nameOf(change.basis));
    return change.note.empty() ? basis : basis + ": " + visible(change.note);
}

std::string stateText(model::RequestState state)
{
    return nameAsWords(model::nameOf(state));
}

std::string verdictText(model::Verdict verdict)
{
    switch (verdict) {
    case model::Verdict::Holds:
        return "Access rules hold";
    case model::Verdict::Violated:
        return "Access rules violated";
    case model::Verdict::Unknown:
        break;
    }
    return "Access unknown";
}

std::string verdictText(const model::Access& access)
{
    return verdictText(access.verdict) + (access.summary.empty() ? "" : ": " + visible(access.summary));
}

std::string findingText(const model::Finding& finding)
{
    return findingTitle(finding) + ": " + visible(finding.message);
}

std::string valueText(const model::Value& value)
{
    if (!value) {
        return "NULL";
    }
    std::string literal = "'";
    for (const char character : *value) {
        literal.append(character == '\'' ? 2 : 1, character);
    }
    return visible(literal) + '\'';
}

std::string addressText(const model::Target& target)
{
    const bool isIpv6 = target.host.find(':') != std::string::npos && !target.host.starts_with('/');
    const std::string host = isIpv6 ? '[' + target.host + ']' : target.host;
    return visible(fmt::format("{}:{} / {}", host, target.port, target.database));
}

std::string timeSpan(std::chrono::seconds span)
{
    const std::chrono::hh_mm_ss parts(std::max(span, std::chrono::seconds::zero()));
    if (parts.hours() >= std::chrono::days(2)) {
        return quantity(parts.hours() / std::chrono::days(1), "day");
    }
    if (parts.hours().count() > 0) {
        return fmt::format("{} h {} min", parts.hours().count(), parts.minutes().count());
    }
    return fmt::format("{}:{:02}", parts.minutes().count(), parts.seconds().count());
}

std::string timeLeft(os::Time expires, os::Time now)
{
    return now >= expires ? "expired" : timeSpan(expires - now) + " left";
}

std::string rowCapText(const model::Request& request, std::optional<std::int64_t> cap)
{
    if (request.runsAlone) {
        return "It cannot run in a transaction, so it has no row cap and cannot be rolled back.";
    }
    if (!cap) {
        return "No row cap: only counted rows are limited, to 10% more.";
    }
    if (*cap == 0) {
        return "It is rolled back if it changes any row.";
    }
    return fmt::format("It is rolled back if it changes more than {}.", quantity(*cap, "row"));
}

} // namespace countersign::report
