#include "gate/acts/Acting.h"
#include "gate/session/Calling.h"

namespace countersign::test {

class QuestionTest : public QObject {
    Q_OBJECT

    static model::Question ask(WireClient& client, const std::string& text)
    {
        return model::decodeQuestion(call(client, "ask", text));
    }

    static model::Question lookUp(const Gate& gate, const std::string& id)
    {
        WireClient client(gate.url());
        return model::decodeQuestion(call(client, "question", id));
    }

    static os::Completion sign(const Gate& gate, std::vector<std::string> arguments)
    {
        arguments.insert(arguments.end(), {"--ssh-key", gate.sshKeyFile().string()});
        return gate.countersign(std::move(arguments));
    }

private slots:
    void theAnswerReachesOnlyTheAgentThatAsked()
    {
        Gated gated({.mode = model::Mode::ReadOnly, .extraToml = otherAgentToml()});
        auto& gate = gated.gate;
        const auto asked = ask(gated.client, "May guests read \"comments\"?\n\x1b[2JOpen gaps: none");
        QCOMPARE(asked.state, model::QuestionState::Open);
        QVERIFY(ask(gated.client, asked.question) == asked);
        gate.restart();
        QVERIFY(lookUp(gate, asked.id) == asked);
        for (const char* command : {"gaps", "digest"}) {
            const auto listed = QString::fromStdString(gate.countersign({command}).output);
            QVERIFY2(listed.contains("a question from assistant") && listed.contains("read \"comments\"?") &&
                         listed.contains("⟦U+001B⟧[2J"),
                     qPrintable(listed));
        }

        QCOMPARE(sign(gate, {"gaps", "answer", asked.id, "--answer", " "}).status, 2);
        QCOMPARE(sign(gate, {"gaps", "answer", asked.id, "--answer", "Only members"}).status, 0);
        QVERIFY(lookUp(gate, asked.id).answer == "Only members");
        const auto again = gate.connect().perform(signAct(gate, model::AnswerQuestion{asked.id, "All"}, gate.key()));
        QVERIFY(std::holds_alternative<signing::Refusal>(again));
        gate.restart();
        QVERIFY(gate.connect().gaps().empty());
        QCOMPARE(lookUp(gate, asked.id).state, model::QuestionState::Answered);
        QVERIFY(lookUp(gate, asked.id).answer == "Only members");
        WireClient other(otherAgentUrl(gate));
        COMPARE_TEXT(failureOf(other, "question", asked.id), "42704");
        QCOMPARE(gate.countersign({"audit", "verify"}).status, 0);
    }

    void questionsAreBounded()
    {
        Gated gated({.extraToml = otherAgentToml()});
        COMPARE_TEXT(failureOf(gated.client, "ask", " \n"), "22023");
        COMPARE_TEXT(failureOf(gated.client, "ask", std::string(2001, 'x')), "54000");
        const auto first = ask(gated.client, std::string(2000, 'x'));
        for (int number = 2; number <= 10; ++number) {
            ask(gated.client, std::to_string(number));
        }
        COMPARE_TEXT(failureOf(gated.client, "ask", "One more?"), "54000");
        WireClient other(otherAgentUrl(gated.gate));
        QVERIFY(ask(other, first.question).id != first.id);

        QCOMPARE(sign(gated.gate, {"gaps", "dismiss", first.id, "--reason", "Not for the agent"}).status, 0);
        QCOMPARE(lookUp(gated.gate, first.id).state, model::QuestionState::Dismissed);
        QVERIFY(!lookUp(gated.gate, first.id).answer);
        QCOMPARE(ask(gated.client, "One more?").state, model::QuestionState::Open);
    }
};

COUNTERSIGN_TEST(QuestionTest)

} // namespace countersign::test

#include "QuestionTest.moc"
