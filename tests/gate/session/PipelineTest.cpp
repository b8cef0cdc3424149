#include "session/Pipeline.h"

#include "session/Inbox.h"
#include "support/Registry.h"

namespace countersign::session {

class PipelineTest : public QObject {
    Q_OBJECT

    static std::string reply(char type, std::string_view body = {})
    {
        std::string bytes;
        wire::Writer(bytes, type).bytes(body);
        return bytes;
    }

    static std::string error(std::string_view sqlState)
    {
        std::string bytes;
        wire::Diagnostic::error(sqlState, "failed").encode(bytes);
        return bytes;
    }

private slots:
    void routesRepliesSplitAtEveryByte()
    {
        const auto own =
            reply('3') + reply('3') + reply('1') + reply('2') + reply('C', "SET") + reply('3') + reply('3');
        const auto rows = reply('D', "a row") + reply('C', "SELECT 1");
        const auto replies = reply('1') + own + rows + reply('Z', "T");
        for (std::size_t split = 0; split <= replies.size(); ++split) {
            Pipeline pipeline("own", {});
            pipeline.send(wire::Parse{"", "select"});
            pipeline.inject("set");
            pipeline.makeUp(reply('2'));
            pipeline.send(wire::Execute{});
            pipeline.sync();
            pipeline.receive(replies.substr(0, split));
            pipeline.receive(replies.substr(split));
            QCOMPARE(pipeline.toClient(), reply('1') + reply('2') + rows);
            QVERIFY(pipeline.isDrained());
            QCOMPARE(pipeline.status(), wire::TransactionStatus::InBlock);
        }
    }

    void skipsWhatTheServerSkips()
    {
        Pipeline pipeline("own", {});
        pipeline.send(wire::Parse{"", "select"});
        pipeline.makeUp(reply('2'));
        pipeline.send(wire::Query{"select"});
        pipeline.receive(error("42P01"));
        QVERIFY(pipeline.isDrained());
        pipeline.send(wire::Execute{});
        QVERIFY(pipeline.isDrained());
        pipeline.sync();
        pipeline.receive(reply('Z', "I"));
        pipeline.announceReady();
        QCOMPARE(pipeline.toClient(), error("42P01") + reply('Z', "I"));
    }

    void aFailedCommitTakesBackTheCompletion()
    {
        Pipeline pipeline("own", {});
        pipeline.send(wire::Execute{}, {Handling::Route::Withhold});
        pipeline.fail(wire::Diagnostic::error("40001", "failed"));
        pipeline.receive(reply('C', "DELETE 9") + error("42601"));
        QCOMPARE(pipeline.toClient(), error("40001"));
    }

    void gathersUnitsByteByByte()
    {
        std::string prepared;
        wire::encode(prepared, wire::Parse{"name", "select $1", {23}});
        wire::encode(prepared, wire::Bind{"", "name", {}, {"1"}});
        std::string query;
        wire::encode(query, wire::Query{"select"});

        Inbox inbox({});
        std::vector<std::pair<std::string, Unit::End>> units;
        const auto stream = prepared + reply('H') + reply('d', "stray") + reply('S') + query;
        for (const char byte : stream) {
            inbox.receive({&byte, 1});
            if (const auto unit = inbox.takeUnit()) {
                units.emplace_back(unit->bytes, unit->end);
            }
        }
        QVERIFY(
            (units == decltype(units){{prepared, Unit::End::Flush}, {"", Unit::End::Sync}, {query, Unit::End::Query}}));
    }
};

COUNTERSIGN_TEST(PipelineTest)

} // namespace countersign::session

#include "PipelineTest.moc"
