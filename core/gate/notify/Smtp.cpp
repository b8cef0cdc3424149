#include "notify/Smtp.h"

#include "notify/Curl.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <memory>

namespace countersign::notify {
namespace {

constexpr long connectSeconds = 20;
constexpr long transferSeconds = 60;

using CurlMime = std::unique_ptr<curl_mime, decltype(&curl_mime_free)>;

void checkCurl(CURLcode code)
{
    if (code != CURLE_OK) {
        throw MailError(curl_easy_strerror(code));
    }
}

CurlList listOf(const std::vector<std::string>& lines)
{
    CurlList list(nullptr, &curl_slist_free_all);
    for (const std::string& line : lines) {
        curl_slist* head = curl_slist_append(list.get(), line.c_str());
        checkCurl(head == nullptr ? CURLE_OUT_OF_MEMORY : CURLE_OK);
        if (!list) {
            list.reset(head);
        }
    }
    return list;
}

std::vector<std::string> headersOf(const config::DigestMail& route, const Mail& mail)
{
    if (!std::ranges::all_of(mail.id + mail.subject, [](char c) { return c >= ' ' && c <= '~'; })) {
        throw MailError("a header holds something other than printable ASCII");
    }
    // Without the L option, fmt names days and months in English whatever the locale.
    return {fmt::format("Date: {:%a, %d %b %Y %H:%M:%S} +0000", fmt::gmtime(mail.date.time_since_epoch().count())),
            "From: Countersign <" + route.from + ">",
            fmt::format("To: {}", fmt::join(route.to, ",\r\n ")),
            "Message-ID: <" + mail.id + route.from.substr(route.from.find('@')) + ">",
            "Subject: " + mail.subject,
            "Auto-Submitted: auto-generated"};
}

/// Quoted-printable keeps lines short and seven-bit. libcurl doubles leading dots as it sends.
CurlMime bodyOf(CURL* curl, std::string_view text)
{
    std::string lines;
    for (const char c : text) {
        lines += c == '\n' ? std::string_view("\r\n") : std::string_view(&c, 1);
    }
    CurlMime mime(curl_mime_init(curl), &curl_mime_free);
    curl_mimepart* part = curl_mime_addpart(mime.get());
    checkCurl(curl_mime_data(part, lines.data(), lines.size()));
    checkCurl(curl_mime_type(part, "text/plain; charset=utf-8"));
    checkCurl(curl_mime_encoder(part, "quoted-printable"));
    return mime;
}

/// Once the mail is on its way the server's answer is awaited, or a restart could send it a second time.
int abortIfStopping(void* stop, curl_off_t, curl_off_t, curl_off_t, curl_off_t sent)
{
    return sent == 0 && static_cast<const std::stop_token*>(stop)->stop_requested() ? 1 : 0;
}

void setConnection(CURL* curl, const config::DigestMail& route)
{
    checkCurl(curl_easy_setopt(curl, CURLOPT_URL, route.smtp.c_str()));
    checkCurl(curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "smtp,smtps"));
    checkCurl(curl_easy_setopt(curl, CURLOPT_PROXY, ""));
    checkCurl(curl_easy_setopt(curl, CURLOPT_USE_SSL, static_cast<long>(CURLUSESSL_ALL)));
    checkCurl(curl_easy_setopt(curl, CURLOPT_SSLVERSION, static_cast<long>(CURL_SSLVERSION_TLSv1_2)));
    checkCurl(curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L));
    checkCurl(curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, connectSeconds));
    checkCurl(curl_easy_setopt(curl, CURLOPT_TIMEOUT, transferSeconds));
    if (route.caFile) {
        checkCurl(curl_easy_setopt(curl, CURLOPT_CAINFO, route.caFile->c_str()));
        checkCurl(curl_easy_setopt(curl, CURLOPT_CAPATH, nullptr));
    }
    if (route.login) {
        checkCurl(curl_easy_setopt(curl, CURLOPT_USERNAME, route.login->user.c_str()));
        checkCurl(curl_easy_setopt(curl, CURLOPT_PASSWORD, route.login->password.c_str()));
    }
}

} // namespace

void sendMail(const config::DigestMail& route, const Mail& mail, const std::stop_token& stop)
{
    std::array<char, CURL_ERROR_SIZE> detail{};
    const CurlList recipients = listOf(route.to);
    const CurlList headers = listOf(headersOf(route, mail));
    const CurlHandle handle(curl_easy_init(), &curl_easy_cleanup);
    CURL* curl = handle.get();
    checkCurl(curl == nullptr ? CURLE_FAILED_INIT : CURLE_OK);
    const CurlMime body = bodyOf(curl, mail.body);

    setConnection(curl, route);
    checkCurl(curl_easy_setopt(curl, CURLOPT_MAIL_FROM, route.from.c_str()));
    checkCurl(curl_easy_setopt(curl, CURLOPT_MAIL_RCPT, recipients.get()));
    checkCurl(curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get()));
    checkCurl(curl_easy_setopt(curl, CURLOPT_MIMEPOST, body.get()));
    checkCurl(curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, detail.data()));
    checkCurl(curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, &abortIfStopping));
    checkCurl(curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &stop));
    checkCurl(curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L));

    if (const CURLcode code = curl_easy_perform(curl); code != CURLE_OK) {
        constexpr long firstErrorReply = 400;
        long reply = 0;
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply);
        const std::string cause = detail.front() == '\0' ? curl_easy_strerror(code) : detail.data();
        throw MailError(reply >= firstErrorReply ? fmt::format("the server answered {} ({})", reply, cause) : cause);
    }
}

} // namespace countersign::notify
