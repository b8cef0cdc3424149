#include "control/FrameDecoder.h"
#include "gate/acts/Acting.h"
#include "os/Files.h"
#include "signing/KeyChanges.h"
#include "support/Postgres.h"
#include "support/Registry.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

namespace countersign::test {
namespace {

/// A control connection that can send a call without waiting for its reply.
class ControlLine {
public:
    /// Returns once the gate serves it.
    explicit ControlLine(const Gate& gate)
    {
        sockaddr_un address{.sun_family = AF_UNIX};
        gate.socket().native().copy(address.sun_path, sizeof address.sun_path - 1);
        const timeval patience{.tv_sec = 60};
        if (::setsockopt(m_socket.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) != 0 ||
            ::connect(m_socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
            os::throwSystemError("connect");
        }
        send(control::Hello{});
        receive();
    }

    void send(control::CallBody call)
    {
        m_socket.writeAll(control::encode(control::Call{++m_serial, std::move(call)}));
    }

    control::ReplyBody receive()
    {
        for (;;) {
            if (const auto frame = m_decoder.next()) {
                return control::decodeReply(*frame).body;
            }
            std::array<char, 4096> bytes{};
            const auto size = ::read(m_socket.get(), bytes.data(), bytes.size());
            // With a timeout on the socket, even the signal that says the gate has continued interrupts a read.
            if (size < 0 && errno == EINTR) {
                continue;
            }
            if (size <= 0) {
                throw std::runtime_error("the gate did not reply");
            }
            m_decoder.feed({bytes.data(), static_cast<std::size_t>(size)});
        }
    }

private:
    os::FileDescriptor m_socket{::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)};
    control::FrameDecoder m_decoder{control::maxReplySize};
    std::uint64_t m_serial = 0;
};

} // namespace

class ActOrderTest : public QObject {
    Q_OBJECT

private slots:
    void twoApproversCannotRevokeEachOther()
    {
        const Database database(Database::Content::Empty);
        Gate gate(database.url());
        const auto bob = signing::SigningKey::generate();
        gate.enrol("bob", bob.publicKey());
        const auto approvers = gate.connect().hello().approvers;
        const auto ofBob = signAct(gate, signing::revocationOf("bob", approvers), gate.key());
        const auto ofAlice = signAct(gate, signing::revocationOf("alice", approvers), bob);
        ControlLine alices(gate);
        ControlLine bobs(gate);

        // Paused, the gate finds both calls waiting, and reads the second before the first is on disk.
        QCOMPARE(::kill(gate.processId(), SIGSTOP), 0);
        QCOMPARE(::waitpid(gate.processId(), nullptr, WUNTRACED), gate.processId());
        alices.send(control::Perform{ofBob});
        bobs.send(control::Perform{ofAlice});
        QCOMPARE(::kill(gate.processId(), SIGCONT), 0);

        const auto toAlice = alices.receive();
        const auto toBob = bobs.receive();
        const bool isAliceFirst = std::holds_alternative<control::Performed>(toAlice);
        const auto* refusal = std::get_if<signing::Refusal>(isAliceFirst ? &toBob : &toAlice);
        QVERIFY(refusal != nullptr && refusal->cause == signing::RefusalCause::Unenrolled);
        const std::set<std::string> remaining{isAliceFirst ? "alice" : "bob"};
        QVERIFY(approverNames(gate) == remaining);
        gate.restart();
        QVERIFY(approverNames(gate) == remaining);
    }

    void aFreezeOvertakesACheckOnItsConnection()
    {
        // The check waits for the twin, the twin for this pg_dump, and that for a file.
        const os::TemporaryDirectory programs;
        for (const char* name : {"initdb", "postgres"}) {
            std::filesystem::create_symlink(postgresProgram(name), programs.path() / name);
        }
        os::writeFile(programs.path() / "pg_dump",
                      "#!/bin/sh\nuntil [ -e \"$0.go\" ]; do sleep 0.1; done\necho let go >&2\nexit 1\n",
                      std::filesystem::perms::owner_all);
        const Database database(Database::Content::Empty);
        const Gate gate(database.url(), {.hasTwin = true,
                                         .targetToml = "postgres_bin = '" + programs.path().string() + "'",
                                         .accessRules = "[personas.visitor]\nrole = 'anon'\n"});
        ControlLine line(gate);

        line.send(control::CheckTarget{Gate::target});
        line.send(control::Perform{signAct(gate, model::Freeze{}, gate.key())});
        QVERIFY(std::holds_alternative<control::Performed>(line.receive()));
        line.send(control::ListFreezes{});
        QCOMPARE(std::get<control::FreezeList>(line.receive()).freezes.size(), 1U);

        os::writeFile(programs.path() / "pg_dump.go", "");
        const auto check = std::get<model::Access>(line.receive());
        const std::string& obstacle = check.findings.at(0).message;
        QVERIFY2(obstacle.find("let go") != std::string::npos, obstacle.c_str());
    }
};

COUNTERSIGN_TEST(ActOrderTest)

} // namespace countersign::test

#include "ActOrderTest.moc"
