#include "gate/access/Ruled.h"
#include "model/Names.h"

#include <toml++/toml.h>

namespace countersign::test {

/// Every case of policies.toml, as a held request.
class PoliciesTest : public QObject {
    Q_OBJECT

    const toml::table m_corpus = toml::parse_file(sourcePath("tests/corpus/policies.toml").string());
    std::optional<Ruled> m_ruled;

private slots:
    void initTestCase() { m_ruled.emplace(); }
    void cleanupTestCase() { m_ruled.reset(); }

    void getsItsVerdict_data()
    {
        QTest::addColumn<std::size_t>("index");
        for (std::size_t index = 0; index < m_corpus["case"].as_array()->size(); ++index) {
            QTest::newRow(m_corpus["case"][index]["id"].value_or("")) << index;
        }
    }

    void getsItsVerdict()
    {
        QFETCH(std::size_t, index);
        const auto entry = m_corpus["case"][index];
        const auto text = [&](std::string_view key) { return entry[key].value<std::string>(); };
        os::writeFile(m_ruled->rulesFile(), corpusRules() + '\n' + text("rules").value_or(""));

        const auto access = m_ruled->review(text("sql").value()).evidence.access;

        if (model::nameOf(access.verdict) == text("also")) {
            // The corpus allows this case another verdict, which must still come with its reason.
            QVERIFY(!access.findings.empty());
            return;
        }
        QVERIFY2(model::nameOf(access.verdict) == text("verdict"), qPrintable(describeAccess(access)));
        const auto isNamedFault = [&](const model::Finding& finding) {
            return model::nameOf(finding.kind) == text("kind") &&
                   (!text("relation") || finding.relation == text("relation")) &&
                   (!text("persona") || finding.persona == text("persona")) &&
                   (!text("operation") ||
                    (finding.operation && model::nameOf(*finding.operation) == text("operation")));
        };
        QVERIFY2(!text("kind") || std::ranges::any_of(access.findings, isNamedFault),
                 qPrintable(describeAccess(access)));
    }
};

COUNTERSIGN_TEST(PoliciesTest)

} // namespace countersign::test

#include "PoliciesTest.moc"
