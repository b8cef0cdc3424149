#include "gate/support/Gated.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <random>

namespace countersign::test {
namespace {

// All of these pass in write mode.
constexpr std::array differentialStatements = {
    "select id, name from teams where id <= 5 order by id",
    "select $1::int + 1, $2::text",
    "select count(*) from tally",
    "select 1 / (3 - n) from generate_series(1, 5) n",
    "select * from nowhere",
    "selec 1",
    "",
    "select shout('hello')",
    "insert into tally values (1)",
    "insert into tally select n from generate_series(1, 3) n returning n",
    "insert into tally values ($1)",
    "insert into tally values (-1)",
    "select id from teams where id = 1 for update",
    "copy (select n from generate_series(1, 2) n) to stdout",
    "begin",
    "begin",
    "begin read only",
    "commit",
    "commit",
    "rollback",
    "commit and chain",
    "savepoint s",
    "release s",
    "rollback to s",
    "set datestyle = 'German'",
    "reset datestyle",
    "show datestyle",
    "show transaction_read_only",
    "prepare c as select 42",
    "execute c",
    "deallocate a",
    "deallocate c",
    "deallocate all",
    "fetch 2 from p",
    "close p",
    "select 1; select 2",
};

constexpr std::array differentialValues = {std::optional<std::string_view>("7"), std::optional<std::string_view>("x"),
                                           std::optional<std::string_view>({"\0\0\0\7", 4}),
                                           std::optional<std::string_view>()};

/// Makes up what a client might send together, mostly well-formed, and tells it in words for a failure's report.
class Conversation {
public:
    explicit Conversation(unsigned seed)
        : m_random(seed)
    {
    }

    /// Ends with a Query or a Sync. In a failed transaction it leaves earlier portals alone: the server keeps them
    /// until the rollback only to refuse them, while behind the gate they are gone at once.
    std::vector<wire::FrontendMessage> nextExchange(bool hasFailed)
    {
        m_hasFailed = hasFailed;
        m_messages.clear();
        m_story += "\n ";
        if (chance(35)) {
            m_query = pick(differentialStatements);
            for (auto more = chance(40) ? below(3) + 1 : 0; more > 0; --more) {
                m_query += fmt::format("; {}", pick(differentialStatements));
            }
            add(wire::Query{m_query}, "Query(" + m_query + ")");
            return m_messages;
        }
        for (auto count = below(4) + 1; count > 0; --count) {
            hasFailed || chance(70) ? addExecution() : addStray();
            if (chance(15)) {
                add(wire::Flush{}, "Flush");
            }
        }
        add(wire::Sync{}, "Sync");
        return m_messages;
    }

    [[nodiscard]] const std::string& story() const { return m_story; }

private:
    std::size_t below(std::size_t bound) { return m_random() % bound; }
    bool chance(std::size_t percent) { return below(100) < percent; }

    template <typename Choices>
    typename Choices::value_type pick(const Choices& choices)
    {
        return choices[below(choices.size())];
    }

    std::string_view statementName() { return pick(std::array{"", "", "", "a", "b"}); }
    std::string_view portalName() { return pick(std::array{"", "", "", "p", "q"}); }

    std::string_view unfetchedPortalName() { return pick(std::array{"", "", "q"}); }

    void add(wire::FrontendMessage message, const std::string& words)
    {
        m_messages.push_back(std::move(message));
        m_story += " " + words;
    }

    void addParse(std::string_view name, std::string_view sql)
    {
        add(wire::Parse{name, sql}, fmt::format("Parse({}: {})", name, sql));
    }

    void addBind(std::string_view portal, std::string_view statement, std::size_t values)
    {
        const auto format = [this] { return chance(20) ? wire::Format::Binary : wire::Format::Text; };
        wire::Bind bind{portal, statement, {format()}, {}, {format()}};
        for (; values > 0; --values) {
            bind.parameters.push_back(chance(70) ? differentialValues.front() : pick(differentialValues));
        }
        add(bind, fmt::format("Bind({} to {}, {} values)", portal, statement, bind.parameters.size()));
    }

    void addExecute(std::string_view portal)
    {
        const auto rows = pick(std::array{0U, 0U, 0U, 2U});
        add(wire::Execute{portal, rows}, fmt::format("Execute({}, {})", portal, rows));
    }

    void addExecution()
    {
        const std::string_view sql = pick(differentialStatements);
        const auto statement = statementName();
        const bool canBeFetched = sql.starts_with("select") || sql.starts_with("insert");
        // The gate keeps back the Bind of an EXECUTE that it cannot resolve, so it would miss a portal's name clashing.
        const auto portal = m_hasFailed || sql.starts_with("execute") ? ""
                            : canBeFetched                            ? portalName()
                                                                      : unfetchedPortalName();
        if (!statement.empty() && chance(80)) {
            add(wire::Close{wire::Object::Statement, statement}, fmt::format("Close(S {})", statement));
        }
        addParse(statement, sql);
        addBind(portal, statement, static_cast<std::size_t>(std::ranges::count(sql, '$')));
        if (chance(50)) {
            add(wire::Describe{wire::Object::Portal, portal}, fmt::format("Describe(P {})", portal));
        }
        addExecute(portal);
    }

    void addStray()
    {
        const auto object = chance(50) ? wire::Object::Statement : wire::Object::Portal;
        const auto name = object == wire::Object::Statement ? statementName() : portalName();
        switch (below(5)) {
        case 0:
            return addParse(statementName(), pick(differentialStatements));
        case 1: {
            const auto portal = unfetchedPortalName();
            return addBind(portal, chance(20) ? "c" : statementName(), 0);
        }
        case 2:
            return addExecute(portalName());
        case 3:
            return add(wire::Describe{object, name}, fmt::format("Describe({} {})", static_cast<char>(object), name));
        default:
            return add(wire::Close{object, name}, fmt::format("Close({} {})", static_cast<char>(object), name));
        }
    }

    std::mt19937 m_random;
    bool m_hasFailed = false;
    std::vector<wire::FrontendMessage> m_messages;
    std::string m_query;
    std::string m_story;
};

void eraseTableIds(std::string& rowDescription)
{
    constexpr std::size_t columnDetails = 18;
    for (auto at = wire::Header::length + 2; at < rowDescription.size(); at += columnDetails) {
        at = rowDescription.find('\0', at) + 1;
        rowDescription.replace(at, 4, 4, '\0');
    }
}

/// The last replies byte for byte, but for the ids of tables and where in the server's source an error was raised.
std::vector<std::string> comparableReplies(const WireClient& client)
{
    auto replies = client.lastMessages();
    for (auto& reply : replies) {
        if (reply.front() == wire::backend::errorResponse || reply.front() == wire::backend::noticeResponse) {
            const auto diagnostic = wire::Diagnostic::decode({reply});
            reply = fmt::format("{} {} at {}", diagnostic.sqlState(), diagnostic.message(),
                                diagnostic[wire::Diagnostic::Field::Position]);
        } else if (reply.front() == wire::backend::rowDescription) {
            eraseTableIds(reply);
        }
    }
    return replies;
}

} // namespace

/// Sends the same seeded conversations to one copy of a database through the gate, and to another directly.
class DifferentialTest : public QObject {
    Q_OBJECT

private slots:
    void repliesAreTheServers()
    {
        constexpr auto setUp = "create table tally (n int check (n > 0));"
                               "create function shout(words text) returns text language plpgsql"
                               " as $$ begin raise notice '%', words; return words; end $$";
        const Gated gated({.mode = model::Mode::Write, .holdTimeout = "1s"}, setUp);
        const Database copy;
        copy.execute(setUp);

        const auto asked = qEnvironmentVariableIntValue("COUNTERSIGN_CONVERSATIONS");
        int differences = 0;
        for (int seed = 0; seed < (asked > 0 ? asked : 150); ++seed) {
            Conversation conversation(static_cast<unsigned>(seed));
            WireClient through(gated.gate.url());
            WireClient direct(copy.url());
            bool hasFailed = false;
            for (int exchange = 0; exchange < 15; ++exchange) {
                const auto messages = conversation.nextExchange(hasFailed);
                const auto actual = through.exchange(messages);
                const auto expected = direct.exchange(messages);
                hasFailed = expected.ends_with("Z(E)");
                if (comparableReplies(through) != comparableReplies(direct)) {
                    const auto errorsOf = [](const WireClient& client, const std::string& summary) {
                        return summary.find("E(") == std::string::npos ? std::string_view()
                                                                       : client.lastError().message();
                    };
                    auto report = fmt::format("Seed {}:{}\nGate:   {} {}\nServer: {} {}", seed, conversation.story(),
                                              actual, errorsOf(through, actual), expected, errorsOf(direct, expected));
                    std::erase(report, '\0');
                    qWarning("%s", report.c_str());
                    ++differences;
                    break;
                }
            }
            through.query("rollback");
            direct.query("rollback");
            if (gated.count("tally") != copy.value("select count(*) from tally")) {
                qWarning("Seed %d left different rows", seed);
                ++differences;
            }
            gated.database.execute("delete from tally");
            copy.execute("delete from tally");
        }
        QCOMPARE(differences, 0);
    }
};

COUNTERSIGN_TEST(DifferentialTest)

} // namespace countersign::test

#include "DifferentialTest.moc"
