#include "signing/Checkpoint.h"

#include "model/Text.h"
#include "model/Timestamp.h"
#include "signing/SshSignature.h"

#include <fmt/core.h>

#include <charconv>
#include <map>
#include <sstream>

namespace countersign::signing {
namespace {

constexpr std::size_t chainHashDigits = 64;

std::optional<std::int64_t> parseSequence(std::string_view digits)
{
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    const bool isWhole = error == std::errc() && end == digits.data() + digits.size();
    return isWhole && number >= 0 ? std::optional(number) : std::nullopt;
}

std::string statementOf(const Checkpoint& checkpoint)
{
    return fmt::format("checkpoint 1\nmark {}\ntime {}\nend {}\ninherited {}\nbreach {}\n", checkpoint.mark.toString(),
                       model::formatTime(checkpoint.time), checkpoint.isEnd ? "yes" : "no", checkpoint.inherited,
                       checkpoint.breach ? std::to_string(*checkpoint.breach) : "none");
}

std::optional<Checkpoint> parseCheckpoint(const std::string& statement)
{
    std::map<std::string, std::string> fields;
    std::istringstream words(statement);
    for (std::string name; words >> name;) {
        words >> fields[name];
    }
    const Checkpoint checkpoint{.mark = Mark::parse(fields["mark"]).value_or(Mark()),
                                .time = model::parseTime(fields["time"]).value_or(os::Time()),
                                .isEnd = fields["end"] == "yes",
                                .inherited = parseSequence(fields["inherited"]).value_or(0),
                                .breach = parseSequence(fields["breach"])};
    return statementOf(checkpoint) == statement ? std::optional(checkpoint) : std::nullopt;
}

} // namespace

std::string Mark::toString() const
{
    return fmt::format("{}:{}", sequence, hash);
}

std::optional<Mark> Mark::parse(std::string_view text)
{
    const auto colon = text.find(':');
    if (colon == std::string_view::npos) {
        return std::nullopt;
    }
    const auto number = parseSequence(text.substr(0, colon));
    const auto digits = text.substr(colon + 1);
    if (!number || *number == 0 || digits.size() != chainHashDigits || !model::fromHex(digits)) {
        return std::nullopt;
    }
    return Mark{*number, std::string(digits)};
}

SignedCheckpoint signCheckpoint(const SigningKey& key, const Checkpoint& checkpoint)
{
    const std::string statement = statementOf(checkpoint);
    return {statement, signMessage(key, statement, checkpointNamespace)};
}

std::optional<OpenedCheckpoint> openCheckpoint(const SignedCheckpoint& sealed)
{
    const auto signer = signerOf(sealed.signature, sealed.statement, checkpointNamespace);
    const auto checkpoint = signer ? parseCheckpoint(sealed.statement) : std::nullopt;
    return checkpoint ? std::optional(OpenedCheckpoint{*checkpoint, *signer}) : std::nullopt;
}

} // namespace countersign::signing
