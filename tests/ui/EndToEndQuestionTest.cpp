#include "Deployment.h"
#include "model/AgentAnswers.h"

using namespace countersign;

/// An agent's question, answered in the real window on the real gate.
class EndToEndQuestionTest : public QObject {
    Q_OBJECT

private slots:
    void showsItAsTextAndSendsTheAnswerBack()
    {
        test::Deployment site;
        const auto call = [&](const std::string& function) {
            return model::decodeQuestion(os::run(site.psql("select countersign." + function)).output);
        };
        test::Console console(site.gate.socket(), site.gate.key());
        console.open(test::Console::Gaps);
        const auto asked = call("ask('Should <b>guests</b> be able to read public.comments?\n\nThe rules name only "
                                "members, but the landing page shows comments.\u202E')");
        EVENTUALLY_EQUAL(console.text("gapTitle"), "Question from assistant");
        EVENTUALLY(console.text("question").contains("shows comments.⟦U+202E⟧"));
        VERIFY_CONTAINS(console.text("question"), "<b>guests</b>");
        test::photograph(console.window(), "question");

        console.click("answer");
        console.type("answerText", " ");
        QVERIFY(!console.widget("sign").isEnabled());
        console.type("answerText", "No, only members.");
        test::photograph(console.widget("decisionDialog"), "question-answer");
        console.sign();
        EVENTUALLY_EQUAL(console.text("noticeTitle"), "No open gaps");
        QVERIFY(call("question('" + asked.id + "')").answer == "No, only members.");
    }
};

COUNTERSIGN_TEST(EndToEndQuestionTest)

#include "EndToEndQuestionTest.moc"
