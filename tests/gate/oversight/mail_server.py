"""Usage: mail_server.py PORT starttls|smtps|plain

A mail server on loopback that demands a login. It prints a line of JSON for each mail, as a mail reader decodes it,
and runs in a folder that holds mail.crt and mail.key. While a file named `busy` is there, it turns mail away.
"""

import email
import email.policy
import json
import os
import signal
import ssl
import sys

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult


class Mailbox:
    async def handle_DATA(self, server, session, envelope):
        if os.path.exists("busy"):
            return "451 Try again later"
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        mail = {
            "recipients": envelope.rcpt_tos,
            "headers": {name: str(value) for name, value in message.items()},
            "body": message.get_body().get_content().replace("\r\n", "\n"),
        }
        print(json.dumps(mail), flush=True)
        return "250 Taken"


def authenticate(server, session, envelope, mechanism, login):
    print("login", flush=True)
    return AuthResult(success=(login.login, login.password) == (b"gate", b"mail: password"), handled=False)


port, mode = int(sys.argv[1]), sys.argv[2]
tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
tls.load_cert_chain("mail.crt", "mail.key")
Controller(
    Mailbox(),
    hostname="127.0.0.1",
    port=port,
    server_hostname="mail.test",
    ready_timeout=60,
    ssl_context=tls if mode == "smtps" else None,
    tls_context=tls if mode == "starttls" else None,
    authenticator=authenticate,
    auth_required=True,
    auth_require_tls=mode == "starttls",
).start()
print("ready", flush=True)
signal.pause()
