#include "mcp/Bounds.h"
#include "mcp/Server.h"
#include "mcp/Transport.h"
#include "support/Registry.h"

#include <fmt/core.h>

#include <sstream>

namespace countersign::mcp {

class McpProtocolTest : public QObject {
    Q_OBJECT

    /// No message here gets as far as the gate.
    static std::vector<Json> answersTo(const std::string& lines)
    {
        std::istringstream input(lines);
        std::stringstream output;
        serve({}, input, output);
        std::vector<Json> answers;
        for (std::string line; std::getline(output, line);) {
            answers.push_back(Json::parse(line));
        }
        return answers;
    }

    static std::string request(std::string_view method, std::string_view params = "{}")
    {
        return fmt::format(R"({{"jsonrpc":"2.0","id":1,"method":"{}","params":{}}})", method, params);
    }

    static std::string handshake(std::string_view version)
    {
        return request("initialize", fmt::format(R"({{"protocolVersion":"{}"}})", version)) + "\r\n\n";
    }

    static std::string meta(std::string_view version)
    {
        return fmt::format(R"({{"_meta":{{"io.modelcontextprotocol/protocolVersion":"{}",)"
                           R"("io.modelcontextprotocol/clientCapabilities":{{}}}}}})",
                           version);
    }

private slots:
    void agreesOnAVersion()
    {
        for (const char* version : {"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"}) {
            QVERIFY(answersTo(handshake(version)).at(0).at("result").at("protocolVersion") == version);
        }
        for (const char* version : {"2026-07-28", "1999-01-01"}) {
            QVERIFY(answersTo(handshake(version)).at(0).at("result").at("protocolVersion") == "2025-11-25");
        }
        const Json list = answersTo(request("tools/list", meta("2026-07-28"))).at(0).at("result");
        QVERIFY(list.at("resultType") == "complete" && list.contains("ttlMs"));
        const Json error = answersTo(request("server/discover", meta("2099-01-01"))).at(0).at("error");
        QVERIFY(error.at("code") == -32022 && error.at("data").at("supported").at(0) == "2026-07-28");
        QVERIFY(answersTo(request("tools/list")).at(0).at("error").at("code") == -32602);
    }

    void refusesABadMessageAndGoesOn_data()
    {
        QTest::addColumn<std::string>("line");
        QTest::addColumn<int>("code");
        const auto add = [](const char* name, const std::string& line, int code) {
            QTest::newRow(name) << line << code;
        };
        add("no JSON", "{\"jsonrpc\":", -32700);
        add("not UTF-8", request("\xFF"), -32700);
        add("deep", std::string(100'000, '[') + std::string(100'000, ']'), -32700);
        add("huge number", request("ping", R"({"a":1e999})"), -32700);
        add("too long", request(std::string(longestMessage, 'x')), -32600);
        add("no object", "7", -32600);
        add("no version", R"({"id":1,"method":"ping"})", -32600);
        add("null id", R"({"jsonrpc":"2.0","id":null,"method":"ping"})", -32600);
        add("batch", '[' + request("ping") + ']', -32600);
        add("method", request("resources/list"), -32601);
        add("params", request("tools/list", "[]"), -32602);
        add("tool", request("tools/call", R"({"name":"drop"})"), -32602);
        add("arguments", request("tools/call", R"({"name":"list_tables","arguments":3})"), -32602);
    }

    void refusesABadMessageAndGoesOn()
    {
        QFETCH(const std::string, line);
        QFETCH(const int, code);
        const auto answers = answersTo(handshake("2025-06-18") + line + '\n' + request("ping"));
        QCOMPARE(answers.size(), 3U);
        QCOMPARE(answers[1].at("error").at("code").get<int>(), code);
        QVERIFY(answers[2].at("result").empty());
    }

    void answersNeitherNotificationsNorResponses()
    {
        QVERIFY(answersTo(R"({"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":9}})"
                          "\n"
                          R"({"jsonrpc":"2.0","id":4,"result":{}})")
                    .empty());
    }

    void answersABatchAsOne()
    {
        const auto answers = answersTo(handshake("2025-03-26") + '[' + request("ping") + ",1," +
                                       request("tools/call", R"({"name":"execute_sql"})") + ']');
        QCOMPARE(answers.at(1).size(), 3U);
        QVERIFY(answers.at(1).at(2).at("result").at("isError") == true);
    }

    void cutsWhatIsLongAndSaysSo()
    {
        const Json small = {{"state", "rejected"}, {"list", {1, 2, 3}}};
        QVERIFY(bounded(small, 1000) == small);
        const Json cut = bounded({{"state", "rejected"}, {"list", std::vector(500, std::string(5000, 'x'))}}, 1000);
        QVERIFY(serialize(cut).size() <= 1000 && cut.contains("truncated"));
        QVERIFY(cut.at("state") == "rejected" && !cut.at("list").empty());
        QVERIFY(markedAsUntrusted("[]") != markedAsUntrusted("[]"));
    }
};

COUNTERSIGN_TEST(McpProtocolTest)

} // namespace countersign::mcp

#include "McpProtocolTest.moc"
