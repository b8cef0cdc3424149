#pragma once

#include "config/Config.h"
#include "os/Files.h"
#include "os/Loopback.h"
#include "os/Process.h"
#include "os/TemporaryDirectory.h"
#include "support/Paths.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace countersign::test {

/// A real SMTP server on loopback, with a certificate of its own for `certifiedName`.
class MailServer {
public:
    /// `mode` is `starttls`, `smtps` or `plain`.
    explicit MailServer(std::string mode = "starttls", const std::string& certifiedName = "IP:127.0.0.1")
        : m_mode(std::move(mode))
    {
        os::run({.program = "openssl",
                 .arguments = {"req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=mail.test", "-addext",
                               "subjectAltName=" + certifiedName, "-keyout", "mail.key", "-out", "mail.crt"},
                 .directory = m_folder.path()});
        m_process.emplace(os::Command{
            .program = "/usr/bin/python3",
            .arguments = {sourcePath("tests/gate/oversight/mail_server.py"), std::to_string(m_port), m_mode},
            .directory = m_folder.path()});
        while (!m_process->output().starts_with("ready")) {
            if (m_process->waitFor(std::chrono::milliseconds(20))) {
                throw std::runtime_error("the mail server did not start: " + m_process->errors());
            }
        }
    }

    [[nodiscard]] config::DigestMail route() const
    {
        return {.smtp = (m_mode == "smtps" ? "smtps://127.0.0.1:" : "smtp://127.0.0.1:") + std::to_string(m_port),
                .from = "gate@mail.test",
                .to = {"dba@mail.test", "lead@mail.test"},
                .at = std::chrono::hours(8),
                .login = config::MailLogin{"gate", "mail: password"},
                .caFile = m_folder.path() / "mail.crt"};
    }

    void turnMailAway() const { os::writeFile(m_folder.path() / "busy", ""); }
    void takeMail() const { std::filesystem::remove(m_folder.path() / "busy"); }

    [[nodiscard]] qsizetype logins() const { return lines().count("login"); }

    /// Each with `recipients`, `headers` and `body`.
    [[nodiscard]] QList<QJsonDocument> mails() const
    {
        QList<QJsonDocument> mails;
        for (const QByteArray& line : lines()) {
            if (const auto mail = QJsonDocument::fromJson(line); mail.isObject()) {
                mails.append(mail);
            }
        }
        return mails;
    }

private:
    [[nodiscard]] QByteArrayList lines() const { return QByteArray::fromStdString(m_process->output()).split('\n'); }

    std::string m_mode;
    os::TemporaryDirectory m_folder;
    std::uint16_t m_port = os::freeLoopbackPort();
    std::optional<os::Process> m_process;
};

} // namespace countersign::test
