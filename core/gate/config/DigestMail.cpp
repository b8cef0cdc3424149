#include "config/DigestMail.h"

#include "model/Timestamp.h"

#include <fmt/format.h>

#include <algorithm>

namespace countersign::config {

namespace {

bool isMadeOf(std::string_view text, std::string_view punctuation)
{
    return !text.empty() && std::ranges::all_of(text, [&](char c) {
        return std::isalnum(static_cast<unsigned char>(c)) != 0 || punctuation.find(c) != std::string_view::npos;
    });
}

/// Nothing that would need quoting in a header or an SMTP command.
bool isMailAddress(std::string_view text)
{
    constexpr std::size_t longest = 254;
    const std::size_t at = text.find('@');
    return text.size() <= longest && at != std::string_view::npos &&
           isMadeOf(text.substr(0, at), ".!#$%&'*+-/=?^_`{|}~") && isMadeOf(text.substr(at + 1), ".-");
}

bool isSmtpUrl(std::string_view url)
{
    if (!url.starts_with("smtp://") && !url.starts_with("smtps://")) {
        return false;
    }
    return isMadeOf(url.substr(url.find("//") + 2), ".-_:[]/");
}

std::optional<MailLogin> readMailLogin(const Section& section)
{
    auto contents = section.fileText("credentials_file");
    if (!contents) {
        return std::nullopt;
    }
    std::string& text = *contents;
    std::erase(text, '\r');
    text.erase(text.find_last_not_of('\n') + 1);
    if (std::ranges::count(text, '\n') != 1 || text.starts_with('\n') || text.find('\0') != std::string::npos) {
        section.fail("credentials_file", "must name a file of two lines: the user's name, then the password");
    }
    const std::size_t lineEnd = text.find('\n');
    return MailLogin{text.substr(0, lineEnd), text.substr(lineEnd + 1)};
}

std::chrono::minutes readTimeOfDay(const Section& section)
{
    const auto time = model::parseTime(fmt::format("1970-01-01T{}:00Z", section.text("at").value_or("08:00")));
    if (!time) {
        section.fail("at", R"(must be a time of day in UTC, from "00:00" to "23:59")");
    }
    return std::chrono::floor<std::chrono::minutes>(time->time_since_epoch());
}

} // namespace

DigestMail readDigestMail(const Section& section)
{
    section.allowOnly({"smtp", "from", "to", "at", "credentials_file", "ca_file"});
    DigestMail mail;
    mail.smtp = section.text("smtp").value_or("");
    if (!isSmtpUrl(mail.smtp)) {
        section.fail("smtp", R"(must be a URL such as "smtp://HOST:587" or "smtps://HOST", with no user or password; )"
                             "those go in `credentials_file`");
    }
    mail.from = section.text("from").value_or("");
    if (!isMailAddress(mail.from)) {
        section.fail("from", R"(must be a bare address, such as "gate@example.com")");
    }
    mail.to = section.texts("to").value_or(mail.to);
    if (mail.to.empty() || !std::ranges::all_of(mail.to, isMailAddress)) {
        section.fail("to", R"(must list one or more bare addresses, such as ["dba@example.com"])");
    }
    mail.at = readTimeOfDay(section);
    mail.login = readMailLogin(section);
    mail.caFile = section.certificates("ca_file");
    return mail;
}

} // namespace countersign::config
