#pragma once

#include "config/Config.h"
#include "os/Clock.h"

#include <stdexcept>
#include <stop_token>

namespace countersign::notify {

/// The server did not take the mail. The message names the cause.
class MailError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct Mail {
    /// The part of the Message-ID before the `@`. It and the subject are the gate's own words, in printable ASCII.
    std::string id;
    std::string subject;
    os::Time date;
    /// Any UTF-8 text.
    std::string body;
};

/// Sends nothing, the login included, until TLS is up and the server's certificate and name are verified. It blocks,
/// and throws MailError.
void sendMail(const config::DigestMail& route, const Mail& mail, const std::stop_token& stop = {});

} // namespace countersign::notify
