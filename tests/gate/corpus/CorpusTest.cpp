#include "gate/support/Gated.h"
#include "model/Json.h"
#include "sql/Parser.h"

#include <toml++/toml.h>

namespace countersign::test {

namespace {

using model::Mode;

struct CorpusCase {
    std::vector<std::string> before;
    std::string sql;
    std::string expected;
    /// Empty where any class that is always held will do.
    std::string statementClass;
    bool isExtended = false;
};

constexpr std::string_view holdNotice = "N(00000)";

bool isOneStatement(const std::string& text)
{
    return std::get<sql::Script>(sql::parse(text)).statements().size() <= 1;
}

/// The replies up to the end, or up to the notice of a hold.
std::string attempt(WireClient& client, const std::string& text, bool isExtended)
{
    return client.exchange(isExtended ? extended(text) : std::vector<wire::FrontendMessage>{wire::Query{text}}, "NZ");
}

bool hasPassed(const std::string& replies)
{
    return (replies.ends_with("Z(I)") || replies.ends_with("Z(T)")) && !replies.starts_with("E(") &&
           replies.find(" E(") == std::string::npos;
}

/// A digest of every table's rows, of the catalogs that define them, and of the sequences' positions.
std::string contentsOf(const Database& database)
{
    return database.value(
        "select md5(string_agg(query_to_xml(format('select sum(hashtext(t::text)) from %s t', name), false, false, "
        "'')::text, '' order by name)) from (select oid::regclass::text from pg_class where relkind in ('r', 'm') and "
        "relnamespace::regnamespace::text in ('public', 'private', 'auth') union select unnest(array['pg_sequences', "
        "'pg_largeobject_metadata', 'pg_policy', 'pg_trigger', 'pg_constraint', 'pg_enum', 'pg_default_acl', "
        "'(select oid, xmin from pg_class where relpersistence = ''p'')', '(select oid, xmin from pg_proc)'])) "
        "as tables(name)");
}

Gate::Options briefHolds(Mode mode)
{
    return {.mode = mode, .holdTimeout = "20s"};
}

} // namespace

class CorpusTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        m_database.emplace();
        for (const Mode mode : {Mode::ReadOnly, Mode::Strict, Mode::Write}) {
            m_gates.try_emplace(mode, m_database->url(), briefHolds(mode));
        }
        m_contents = contentsOf(*m_database);
    }

    void cleanupTestCase()
    {
        m_written.clear();
        m_gates.clear();
        m_database.reset();
    }

    void getsItsOutcome_data()
    {
        QTest::addColumn<std::size_t>("index");
        const toml::table corpus = toml::parse_file(sourcePath("tests/corpus/statements.toml").string());
        for (const toml::node& entry : *corpus["case"].as_array()) {
            const toml::table& item = *entry.as_table();
            CorpusCase added{.sql = item["sql"].value_or(""),
                             .expected = item["expect"].value_or(""),
                             .statementClass = item["class"].value_or("")};
            if (const toml::array* statements = item["before"].as_array()) {
                for (const toml::node& statement : *statements) {
                    added.before.emplace_back(statement.value_or(""));
                }
            }
            QTest::addRow("%s/query", item["id"].value_or("")) << m_cases.size();
            m_cases.push_back(added);
            if (isOneStatement(added.sql)) {
                added.isExtended = true;
                QTest::addRow("%s/extended", item["id"].value_or("")) << m_cases.size();
                m_cases.push_back(added);
            }
        }
    }

    void getsItsOutcome()
    {
        QFETCH(std::size_t, index);
        const CorpusCase& item = m_cases.at(index);
        if (item.expected == "read") {
            for (auto& [mode, gate] : m_gates) {
                verifyPasses(gate, item);
            }
            return;
        }

        const std::size_t logged = m_database->log().size();
        verifyRefused(item);
        verifyHeld(m_gates.at(Mode::Strict), item);
        if (item.expected == "stop") {
            verifyHeld(m_gates.at(Mode::Write), item);
        }
        QVERIFY(m_database->log().find(": " + item.sql, logged) == std::string::npos);
        COMPARE_TEXT(contentsOf(*m_database), m_contents);

        if (item.expected == "write") {
            verifyPasses(m_written.try_emplace(item.isExtended, briefHolds(Mode::Write)).first->second.gate, item);
        }
    }

private:
    /// A preparation that writes is approved where it is held. Gives nothing if it is refused.
    static std::optional<WireClient> prepared(Gate& gate, const CorpusCase& item)
    {
        WireClient client(gate.url());
        for (const std::string& statement : item.before) {
            std::string replies = attempt(client, statement, false);
            if (replies == holdNotice && item.expected == "write") {
                gate.approve(gate.nextPending());
                replies = client.receive();
            }
            if (!hasPassed(replies)) {
                return std::nullopt;
            }
        }
        return client;
    }

    static void verifyPasses(Gate& gate, const CorpusCase& item)
    {
        auto client = prepared(gate, item);
        QVERIFY(client);
        const std::string replies = attempt(*client, item.sql, item.isExtended);
        QVERIFY2(hasPassed(replies), replies.c_str());
    }

    void verifyRefused(const CorpusCase& item)
    {
        auto client = prepared(m_gates.at(Mode::ReadOnly), item);
        QVERIFY(client || item.expected == "write");
        if (client) {
            const std::string replies = attempt(*client, item.sql, item.isExtended);
            QVERIFY2(replies.find("E(25006)") != std::string::npos, replies.c_str());
        }
    }

    static void verifyHeld(Gate& gate, const CorpusCase& item)
    {
        auto client = prepared(gate, item);
        QVERIFY(client);
        const std::string replies = attempt(*client, item.sql, item.isExtended);
        QVERIFY2(replies.ends_with(holdNotice), replies.c_str());
        const HeldRequest held = gate.nextPending();
        gate.reject(held);
        QVERIFY(client->receive().find("E(42501)") != std::string::npos);

        const model::StatementClass actual = held.request.statementClass;
        QVERIFY(item.expected == "write" ? actual == model::StatementClass::Write
                                         : actual > model::StatementClass::Write);
        if (!item.statementClass.empty()) {
            COMPARE_TEXT(model::nameOf(actual), item.statementClass);
        }
    }

    std::optional<Database> m_database;
    std::map<Mode, Gate> m_gates;
    /// The writes that pass go to databases of their own, one for each protocol.
    std::map<bool, Gated> m_written;
    std::string m_contents;
    std::vector<CorpusCase> m_cases;
};

COUNTERSIGN_TEST(CorpusTest)

} // namespace countersign::test

#include "CorpusTest.moc"
