#include "server/ControlServer.h"

#include "control/Client.h"
#include "control/FrameDecoder.h"
#include "os/Files.h"
#include "os/TemporaryDirectory.h"
#include "signing/Decide.h"
#include "support/Registry.h"

#include <asio/io_context.hpp>
#include <asio/local/stream_protocol.hpp>
#include <asio/post.hpp>
#include <asio/read.hpp>
#include <asio/write.hpp>

#include <future>
#include <thread>

using namespace countersign;
using namespace std::chrono_literals;
using model::RequestState;

namespace {

/// A queue and its control server, on a thread of their own.
class Switchboard {
public:
    explicit Switchboard(const std::filesystem::path& socket)
        : m_server(m_context, m_queue, m_gaps, {socket, m_ledger.path(), alice.publicKey(), "1.2.3"})
    {
        config::Config config{.approvers = "/etc/allowed_signers"};
        config.targets["app"] = {.name = "app"};
        config.agents["assistant"] = {.name = "assistant", .targets = {"app"}};
        m_queue.configure(config, {{"alice", alice.publicKey()}});
        m_thread = std::jthread([this] { m_context.run(); });
    }

    ~Switchboard() { m_context.stop(); }

    void onQueue(const std::function<void(queue::Queue&)>& action)
    {
        const auto task = std::make_shared<std::packaged_task<void()>>([&] { action(m_queue); });
        auto done = task->get_future();
        asio::post(m_context, [task] { (*task)(); });
        done.get();
    }

    model::RequestId hold(const std::string& sql)
    {
        model::RequestId id;
        onQueue([&](queue::Queue& queue) {
            const model::Request draft{.agent = {"assistant"}, .target = {"app"}, .statements = {{.sql = sql}}};
            id = std::get<queue::Admission>(queue.open(draft, {[](const auto&) {}, [](const auto&) {}})).id;
            if (const auto request = queue.unreviewed(id)) {
                queue.completeReview(queue::documentOf(*request, {}));
            }
        });
        return id;
    }

    signing::SigningKey alice = signing::SigningKey::generate();

private:
    os::TemporaryDirectory m_folder;
    asio::io_context m_context;
    ledger::Ledger m_ledger{ledger::pathIn(m_folder.path())};
    queue::Queue m_queue{m_ledger, "SHA256:gate", [this](os::Job job) { asio::post(m_context, std::move(job)); }};
    oversight::GapRegister m_gaps{m_ledger, [this](os::Job job) { asio::post(m_context, std::move(job)); }};
    server::ControlServer m_server;
    std::jthread m_thread;
};

/// A client that keeps to no protocol.
struct RawControlClient {
    explicit RawControlClient(const std::filesystem::path& path) { socket.connect(path.native()); }

    void send(const std::string& bytes)
    {
        std::error_code ignored;
        asio::write(socket, asio::buffer(bytes), ignored);
    }

    std::string readUntilClosed()
    {
        std::string bytes;
        std::error_code ignored;
        asio::read(socket, asio::dynamic_buffer(bytes), ignored);
        return bytes;
    }

    asio::io_context context;
    asio::local::stream_protocol::socket socket{context};
};

} // namespace

class ControlServerTest : public QObject {
    Q_OBJECT

private slots:
    void introducesItself()
    {
        const Switchboard board(socket());
        const auto info = control::Client(socket()).hello();
        QCOMPARE(info.version, "1.2.3");
        QCOMPARE(info.approvers.at(0).name, "alice");
        QCOMPARE(info.approversFile, "/etc/allowed_signers");
        QVERIFY(std::filesystem::exists(info.ledgerFile));
        QCOMPARE(std::filesystem::status(socket()).permissions(), std::filesystem::perms(0660));
    }

    void carriesARequestToItsDecision()
    {
        Switchboard board(socket());
        control::Client client(socket());
        QVERIFY(client.subscribe().empty());
        const auto id = board.hold("drop table teams");
        QCOMPARE(client.nextChange(1min).value().state, RequestState::Reviewing);
        QCOMPARE(client.nextChange(1min).value().state, RequestState::Pending);
        QCOMPARE(client.pending().at(0).id, id);
        QVERIFY(client.history().requests.at(0).isAwaited);

        const auto document = client.request(id).value().document.value();
        const auto receipt =
            signing::makeReceipt(document, {.reason = "No"}, os::now(), signing::signerFor(board.alice));
        QCOMPARE(std::get<control::Accepted>(client.decide(id, receipt)).summary.state, RequestState::Rejected);
        QCOMPARE(std::get<signing::Refusal>(client.decide(id, receipt)).cause, signing::RefusalCause::Replayed);
        QVERIFY(client.pending().empty());
        QCOMPARE(client.request(id).value().document, document);
        QCOMPARE(client.request(id).value().outcome.value().detail, "No");
        QVERIFY(!client.request("absent"));
    }

    void pagesThroughHistory()
    {
        Switchboard board(socket());
        const auto oldest = board.hold("a");
        board.hold("b");
        const auto newest = board.hold("c");
        control::Client client(socket());
        QTRY_COMPARE(client.history().requests.size(), 3U);
        const auto first = client.history({.limit = 2});
        QVERIFY(first.hasMore);
        QCOMPARE(first.requests.at(0).id, newest);
        const auto second = client.history({first.requests.back().id, 2});
        QVERIFY(!second.hasMore);
        QCOMPARE(second.requests.at(0).id, oldest);
    }

    void answersABadCallAndCarriesOn()
    {
        const Switchboard board(socket());
        for (const auto& bytes : {std::string("\xFF\n"), std::string("[]\n"), std::string(60'000, '[') + "\n",
                                  std::string(control::maxCallSize + 1, 'x')}) {
            RawControlClient raw(socket());
            raw.send(bytes);
            const auto reply = control::decodeReply(raw.readUntilClosed());
            QCOMPARE(std::get<control::Failure>(reply.body).cause, control::Failure::Cause::BadCall);
        }
        RawControlClient(socket()).send(control::encode(control::Call{1, control::ListHistory()}));
        QCOMPARE(control::Client(socket()).hello().version, "1.2.3");
    }

    void dropsASubscriberThatDoesNotRead()
    {
        Switchboard board(socket());
        RawControlClient raw(socket());
        raw.send(control::encode(control::Call{1, control::Subscribe()}));
        raw.socket.wait(asio::socket_base::wait_read);
        // Each excerpt is 200 escaped characters, and each resend and departure is a change.
        const std::string sql(200, '\1');
        for (int round = 0; round < 2000; ++round) {
            board.onQueue([id = board.hold(sql)](queue::Queue& queue) { queue.leave(id); });
        }
        QVERIFY(raw.readUntilClosed().size() < 4'000'000);
        QCOMPARE(control::Client(socket()).pending().size(), 1U);
    }

    void limitsItsConnections()
    {
        const Switchboard board(socket());
        std::vector<control::Client> clients;
        for (int count = 0; count < 64; ++count) {
            clients.emplace_back(socket()).hello();
        }
        QVERIFY(RawControlClient(socket()).readUntilClosed().find("already has 64") != std::string::npos);
        clients.erase(clients.begin() + 1, clients.end());
        clients[0].hello();
        QCOMPARE(control::Client(socket()).hello().version, "1.2.3");
    }

    void replacesOnlyAStaleSocket()
    {
        asio::io_context context;
        asio::local::stream_protocol::acceptor(context, socket().native()).close();
        {
            const Switchboard board(socket());
            QVERIFY_THROWS_EXCEPTION(server::ControlSocketError, Switchboard{socket()});
            QCOMPARE(control::Client(socket()).hello().key, board.alice.publicKey());
        }
        QVERIFY(!std::filesystem::exists(socket()));
        os::writeFile(socket(), "precious");
        QVERIFY_THROWS_EXCEPTION(server::ControlSocketError, Switchboard{socket()});
        QCOMPARE(os::readFile(socket()), "precious");
        std::filesystem::remove(socket());
    }

private:
    [[nodiscard]] std::filesystem::path socket() const { return m_folder.path() / "control.sock"; }

    os::TemporaryDirectory m_folder;
};

COUNTERSIGN_TEST(ControlServerTest)
#include "ControlServerTest.moc"
