#include "signing/Approvers.h"
#include "approval/Examples.h"
#include "signing/SigningKey.h"
#include "support/Registry.h"

namespace countersign::signing {

class ApproversTest : public QObject {
    Q_OBJECT

    std::size_t countWith(const std::string& options) const
    {
        return parseAllowedSigners("alice " + options + ' ' + m_line).size();
    }

    const PublicKey m_key = SigningKey::generate().publicKey();
    const std::string m_line = m_key.toOpenSsh();

private slots:
    void readsWhatEditorsWrite()
    {
        const Approvers expected{{"Ada L", m_key}};
        QVERIFY(parseAllowedSigners("\xEF\xBB\xBF# people\r\n\r\n \"Ada L\"\t" + m_line + " my laptop\r\n") ==
                expected);
        QVERIFY(parseAllowedSigners(allowedSignersLine("Ada L", m_key)) == expected);
    }

    void honoursNamespaces()
    {
        QCOMPARE(countWith("namespaces=\"git,countersign\""), 1U);
        QCOMPARE(countWith("namespaces=\"count*\""), 1U);
        QCOMPARE(countWith("namespaces=\"git\""), 0U);
        QCOMPARE(countWith("namespaces=\"*,!countersign\""), 0U);
    }

    void honoursValidity()
    {
        const std::string options = "valid-after=\"202603011000Z\",valid-before=\"20260302Z\" ";
        const Approver alice = parseAllowedSigners("alice " + options + m_line).at(0);
        QVERIFY(!alice.isValidAt(test::exampleTime - std::chrono::seconds(1)));
        QVERIFY(alice.isValidAt(test::exampleTime));
        QVERIFY(!alice.isValidAt(test::exampleTime + std::chrono::hours(15)));
    }

    void namesTheLineThatItRefuses()
    {
        const std::map<std::string, QString> errors{
            {"bob " + m_line, "already enrolled for alice"},
            {"bob cert-authority " + m_line, "cert-authority"},
            {"bob valid-before=\"soon\" " + m_line, "not a time"},
            {"*@example.com " + m_line, "one plain name"},
            {"bob,carol " + m_line, "one plain name"},
            {"bob ssh-rsa AAAAB3NzaC1yc2E=", "no other type"},
            {"bob " + m_line.substr(0, 40), "damaged"},
            {m_line, "expected a name"},
            {"bob", "expected a name"},
        };
        for (const auto& entry : errors) {
            const auto parse = [&] { parseAllowedSigners("alice " + m_line + "\n\n" + entry.first); };
            const QString message = test::messageOf<Error>(parse);
            QVERIFY2(message.startsWith("line 3: ") && message.contains(entry.second), qPrintable(message));
        }
    }

    void aNameCannotAddALine() { QVERIFY_THROWS_EXCEPTION(Error, allowedSignersLine("a\nb", m_key)); }
};

COUNTERSIGN_TEST(ApproversTest)

} // namespace countersign::signing

#include "ApproversTest.moc"
