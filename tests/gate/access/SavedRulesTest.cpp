#include "gate/access/Ruled.h"

namespace countersign::test {

class SavedRulesTest : public QObject {
    Q_OBJECT

    std::optional<Ruled> m_ruled;

    static std::string ruleFor(const std::string& table)
    {
        return "[tables.\"public." + table + "\"]\nmember.select = \"owner_id = :me\"";
    }

    static std::string creationOf(const std::string& table)
    {
        return QString("create table %1 (id int primary key, owner_id uuid not null references auth.users);"
                       "alter table %1 enable row level security;"
                       "create policy own on %1 for select to authenticated using (owner_id = (select auth.uid()));")
            .arg(QString::fromStdString(table))
            .toStdString();
    }

    [[nodiscard]] model::Receipt saving(const HeldRequest& held, const std::string& text) const
    {
        return m_ruled->sign(model::SaveRules{Gate::target, text, held.request.evidence.access.rulesSha256, held.id});
    }

private slots:
    void initTestCase() { m_ruled.emplace(); }
    void cleanupTestCase() { m_ruled.reset(); }

    void theAgentsRuleIsOfferedSavedAndReviewedAgain()
    {
        const auto first = m_ruled->hold(creationOf("todos") + "/* countersign:rules\n" + ruleFor("todos") + "\n*/");
        VERIFY_VERDICT(first.request, Unknown);
        QVERIFY(m_ruled->gapOf("public.todos"));
        const auto& offers = first.request.evidence.access.offers;
        const auto offer = std::ranges::find(offers, model::RuleSource::Agent, &model::RuleOffer::source);
        QVERIFY(offer != offers.end());

        const auto act = saving(first, offer->text);
        QVERIFY(!m_ruled->perform(act));
        QVERIFY(m_ruled->perform(act) == signing::RefusalCause::Replayed);
        const auto second = m_ruled->gate.nextPending();
        COMPARE_TEXT(second.request.supersedes, first.id);
        VERIFY_VERDICT(second.request, Holds);
        const auto saver = m_ruled->recorded<ledger::ActAccepted>().back().accepted.approver;
        QVERIFY(second.request.evidence.access.summary.ends_with("; " + saver + " saved rules for this request"));
        m_ruled->gate.awaitState(first.id, model::RequestState::Withdrawn);
        QVERIFY(!m_ruled->gapOf("public.todos"));
        COMPARE_TEXT(m_ruled->recorded<ledger::RulesChanged>().back().text, os::readFile(m_ruled->rulesFile()));

        COMPARE_TEXT(m_ruled->approve(second),
                     "N(00000) N(00000) C(CREATE TABLE) C(ALTER TABLE) C(CREATE POLICY) Z(I)");
        QVERIFY(m_ruled->client.lastNotice().message().find(second.id) != std::string::npos);
    }

    void aClientThatLeftFindsTheSuccessor()
    {
        std::optional<WireClient> leaver(m_ruled->gate.url());
        leaver->send({wire::Query{creationOf("pins")}});
        const auto first = m_ruled->gate.nextPending();
        leaver.reset();
        QTRY_VERIFY_WITH_TIMEOUT(!m_ruled->gate.record(first.id).summary.isAwaited, rulingPatience);

        QVERIFY(!m_ruled->perform(saving(first, ruleFor("pins"))));
        const auto second = m_ruled->gate.nextPending();
        VERIFY_VERDICT(second.request, Holds);
        m_ruled->gate.approve(second);
        QVERIFY(m_ruled->client.query(creationOf("pins")).ends_with("C(CREATE POLICY) Z(I)"));
        m_ruled->gate.awaitState(second.id, model::RequestState::Succeeded);
    }

    void aRequestKeepsItsTransaction()
    {
        m_ruled->client.query("begin");
        const auto first = m_ruled->hold(creationOf("tags"));
        QVERIFY(!m_ruled->perform(saving(first, ruleFor("tags"))));
        const auto second = m_ruled->gate.nextPending();
        VERIFY_VERDICT(second.request, Holds);
        QVERIFY(m_ruled->approve(second).ends_with("C(CREATE POLICY) Z(T)"));
        COMPARE_TEXT(m_ruled->client.query("commit"), "C(COMMIT) Z(I)");
    }

    void aRefusedActChangesNothing()
    {
        const auto held = m_ruled->hold(creationOf("likes"));
        const auto rules = os::readFile(m_ruled->rulesFile());
        QVERIFY(m_ruled->perform(saving(held, "[tables")) == signing::RefusalCause::Inapplicable);
        COMPARE_TEXT(os::readFile(m_ruled->rulesFile()), rules);

        m_ruled->gate.reject(held);
        m_ruled->client.receive();
    }

    void anOfferOutlastsTheSavingOfAnother()
    {
        const auto first = m_ruled->hold(creationOf("flags"));
        const auto digest = first.request.evidence.access.rulesSha256;
        QVERIFY(!m_ruled->perform(m_ruled->sign(model::SaveRules{Gate::target, ruleFor("marks"), digest})));

        QVERIFY(!m_ruled->perform(saving(first, ruleFor("flags"))));
        const auto rules = os::readFile(m_ruled->rulesFile());
        QVERIFY(rules.find(ruleFor("marks")) != std::string::npos && rules.find(ruleFor("flags")) != std::string::npos);
        const auto second = m_ruled->gate.nextPending();
        COMPARE_TEXT(second.request.supersedes, first.id);
        m_ruled->gate.reject(second);
        m_ruled->client.receive();
    }

    void aChangedPersonaCallsForANewReview()
    {
        const auto first = m_ruled->hold(creationOf("votes"));
        auto rules = os::readFile(m_ruled->rulesFile());
        rules.insert(rules.find("sub = "), "aal = \"aal1\", ");
        os::writeFile(m_ruled->rulesFile(), rules);
        QVERIFY(m_ruled->perform(saving(first, ruleFor("votes"))) == signing::RefusalCause::Stale);
        COMPARE_TEXT(os::readFile(m_ruled->rulesFile()), rules);

        const auto second = m_ruled->gate.nextPending();
        COMPARE_TEXT(second.request.supersedes, first.id);
        QVERIFY(second.request.evidence.access.summary.find("saved rules") == std::string::npos);
        QVERIFY(!m_ruled->perform(saving(second, ruleFor("votes"))));
        m_ruled->gate.reject(m_ruled->gate.nextPending());
        m_ruled->client.receive();
    }

    void aGapStaysUntilItIsDismissed()
    {
        m_ruled->review(creationOf("stars"));
        const model::DismissGap dismissal{m_ruled->gapOf("public.stars").value().id};
        QVERIFY(!m_ruled->perform(m_ruled->sign(dismissal)));
        QVERIFY(!m_ruled->gapOf("public.stars"));
        QVERIFY(m_ruled->perform(m_ruled->sign(dismissal)) == signing::RefusalCause::Inapplicable);
    }

    void aTargetWithoutAFileSaysWhatToDo()
    {
        m_ruled->gate.configure({});
        m_ruled->gate.reload();
        const auto result =
            m_ruled->gate.connect().perform(m_ruled->sign(model::SaveRules{Gate::target, ruleFor("any")}));
        QVERIFY(std::get<signing::Refusal>(result).message.find("access_rules") != std::string::npos);
    }
};

COUNTERSIGN_TEST(SavedRulesTest)

} // namespace countersign::test

#include "SavedRulesTest.moc"
