#include "signing/Approvers.h"

#include "model/Text.h"
#include "model/Timestamp.h"
#include "os/Files.h"
#include "signing/SshSignature.h"
#include "signing/SshWire.h"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>

#include <fnmatch.h>

namespace countersign::signing {
namespace {

std::string_view unquoted(std::string_view word)
{
    const bool isQuoted = word.size() >= 2 && word.front() == '"' && word.back() == '"';
    return isQuoted ? word.substr(1, word.size() - 2) : word;
}

/// OpenSSH allows lists and patterns here, but a receipt must name one person.
void checkApproverName(std::string_view name)
{
    const bool hasControl = std::ranges::any_of(name, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; });
    if (name.empty() || name.starts_with('#') || name.find_first_of("*?!,\"") != std::string_view::npos || hasControl ||
        !model::isUtf8(name)) {
        throw Error("an approver's name must be one plain name, with no comma, quote or wildcard");
    }
}

bool includesOurNamespace(std::string_view patterns)
{
    bool isIncluded = false;
    for (auto pattern = takeWord(patterns, ","); !pattern.empty(); pattern = takeWord(patterns, ",")) {
        if (pattern.find('[') != std::string_view::npos) {
            throw Error("a pattern in `namespaces` may hold no wildcards but * and ?");
        }
        const bool isNegated = pattern.starts_with('!');
        const std::string glob(pattern.substr(isNegated ? 1 : 0));
        if (::fnmatch(glob.c_str(), std::string(signatureNamespace).c_str(), FNM_NOESCAPE) == 0) {
            if (isNegated) {
                return false;
            }
            isIncluded = true;
        }
    }
    return isIncluded;
}

os::Time fromLocalTime(os::Time wallClock)
{
    const std::time_t seconds = wallClock.time_since_epoch().count();
    std::tm fields{};
    ::gmtime_r(&seconds, &fields);
    fields.tm_isdst = -1;
    // The offset must not carry a "for ever" into a year that the console could not be told.
    return std::clamp(os::Time(std::chrono::seconds(std::mktime(&fields))),
                      model::parseTime("0000-01-01T00:00:00Z").value(),
                      model::parseTime("9999-12-31T23:59:59Z").value());
}

os::Time parseValidity(std::string_view text)
{
    const bool isUtc = text.ends_with('Z') || text.ends_with('z');
    std::string digits(text.substr(0, text.size() - (isUtc ? 1 : 0)));
    if (digits.size() == 8 || digits.size() == 12 || digits.size() == 14) {
        digits.resize(14, '0');
        const auto time = model::parseTime(fmt::format("{}-{}-{}T{}:{}:{}Z", digits.substr(0, 4), digits.substr(4, 2),
                                                       digits.substr(6, 2), digits.substr(8, 2), digits.substr(10, 2),
                                                       digits.substr(12)));
        if (time) {
            return isUtc ? *time : fromLocalTime(*time);
        }
    }
    throw Error(fmt::format("`{}` is not a time of the form YYYYMMDD[HHMM[SS]][Z]", text));
}

/// Returns whether the options let the key sign for Countersign.
bool applyOptions(std::string_view options, Approver& approver)
{
    bool isForCountersign = true;
    for (auto option = takeWord(options, ","); !option.empty(); option = takeWord(options, ",")) {
        const std::string_view name = takeWord(option, "=");
        const std::string_view value = unquoted(option.substr(option.empty() ? 0 : 1));
        if (name == "namespaces") {
            isForCountersign = includesOurNamespace(value) && isForCountersign;
        } else if (name == "valid-after" && !approver.validAfter) {
            approver.validAfter = parseValidity(value);
        } else if (name == "valid-before" && !approver.validBefore) {
            approver.validBefore = parseValidity(value);
        } else {
            throw Error(fmt::format("cannot honour the option `{}`; use namespaces, valid-after and valid-before, "
                                    "once each",
                                    model::abbreviate(name, 20)));
        }
    }
    return isForCountersign;
}

bool isKeyType(std::string_view word)
{
    return word.starts_with("ssh-") || word.starts_with("ecdsa-") || word.starts_with("sk-");
}

std::optional<Approver> parseSignerLine(std::string_view line)
{
    const std::string_view name = takeWord(line);
    if (name.empty() || name.starts_with('#')) {
        return std::nullopt;
    }
    std::string_view afterOptions = line;
    const std::string_view options = takeWord(afterOptions);
    if (options.empty() || (isKeyType(name) && options.starts_with("AAAA"))) {
        throw Error("expected a name and then a key: `NAME ssh-ed25519 AAAA…`");
    }
    Approver approver{.name = std::string(unquoted(name))};
    if (!isKeyType(options)) {
        if (!applyOptions(options, approver)) {
            return std::nullopt;
        }
        line = afterOptions;
    }
    checkApproverName(approver.name);
    approver.key = PublicKey::parse(line);
    return approver;
}

/// One key under two names would count as two approvers.
void enrol(Approver approver, Approvers& approvers)
{
    const auto holder = std::ranges::find(approvers, approver.key, &Approver::key);
    if (holder != approvers.end() && holder->name != approver.name) {
        throw Error("this key is already enrolled for " + holder->name);
    }
    approvers.push_back(std::move(approver));
}

} // namespace

bool Approver::isValidAt(os::Time time) const
{
    return time >= validAfter.value_or(time) && time <= validBefore.value_or(time);
}

Approvers parseAllowedSigners(std::string_view text)
{
    text = os::withoutByteOrderMark(text);
    Approvers approvers;
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        try {
            if (auto approver = parseSignerLine(line)) {
                enrol(std::move(*approver), approvers);
            }
        } catch (const Error& error) {
            throw Error(fmt::format("line {}: {}", number, error.what()));
        }
    }
    return approvers;
}

Approvers loadAllowedSigners(const std::filesystem::path& file)
{
    try {
        return parseAllowedSigners(os::readFile(file));
    } catch (const Error& error) {
        throw Error(fmt::format("{}, {}", file.string(), error.what()));
    } catch (const std::system_error& error) {
        throw Error(error.what());
    }
}

std::string allowedSignersLine(std::string_view name, const PublicKey& key)
{
    checkApproverName(name);
    const bool isOneWord = name.find(' ') == std::string_view::npos && os::withoutByteOrderMark(name) == name;
    const std::string_view quote = isOneWord ? "" : "\"";
    return fmt::format("{0}{1}{0} {2}", quote, name, key.toOpenSsh());
}

} // namespace countersign::signing
