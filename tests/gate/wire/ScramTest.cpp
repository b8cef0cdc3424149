#include "wire/Scram.h"

#include "support/Registry.h"
#include "wire/Crypto.h"
#include "wire/Frame.h"

namespace countersign::wire {

/// The exchange is the example of RFC 7677.
class ScramTest : public QObject {
    Q_OBJECT

    static constexpr auto clientFirst = "n,,n=user,r=rOprNGfwEbeRWgbNEkqO";
    static constexpr auto finalWithoutProof = "c=biws,r=rOprNGfwEbeRWgbNEkqO%hvYDpWUa2RaTCAfuxFIlj)hNlF$k0";

    static ScramServer serverFor(std::string_view password, std::optional<std::string> certificateHash = {})
    {
        const auto salt = fromBase64("W22ZaJ0SNY7soEsUEjb6gQ==").value();
        const auto salted = pbkdf2Sha256(password, salt, 4096);
        return {{4096, salt, sha256(hmacSha256(salted, "Client Key")), hmacSha256(salted, "Server Key")},
                "%hvYDpWUa2RaTCAfuxFIlj)hNlF$k0",
                std::move(certificateHash)};
    }

    static std::string clientFinal()
    {
        return std::string(finalWithoutProof) + ",p=dHzbZapWIk4jUhN+Ute9ytag9zjfMHgsqmmiz7AndVQ=";
    }

private slots:
    void acceptsTheRightPassword()
    {
        auto server = serverFor("pencil");
        QCOMPARE(server.challenge(scramMechanism, clientFirst),
                 "r=rOprNGfwEbeRWgbNEkqO%hvYDpWUa2RaTCAfuxFIlj)hNlF$k0,s=W22ZaJ0SNY7soEsUEjb6gQ==,i=4096");
        QCOMPARE(server.verify(clientFinal()), "v=6rriTRBi23WpRR/wtup+mMhUZUn/dB5nLTJRsjl95G4=");
    }

    void refusesAnotherPassword()
    {
        auto server = serverFor("pen");
        server.challenge(scramMechanism, clientFirst);
        QVERIFY(!server.verify(clientFinal()));
    }

    void refusesMalformedMessages()
    {
        for (const auto* first : {"", "n", "n,,", "n,,n=user", "n,a=root,n=,r=x", "p=tls-unique,,n=,r=x", "n,,n=,r="}) {
            QVERIFY_THROWS_EXCEPTION(ProtocolError, serverFor("pencil").challenge(scramMechanism, first));
        }
        auto server = serverFor("pencil");
        server.challenge(scramMechanism, clientFirst);
        for (const auto* last : {"", "c=biws", "c=biws,r=another,p=AAAA", finalWithoutProof}) {
            QVERIFY_THROWS_EXCEPTION(ProtocolError, std::ignore = server.verify(last));
        }
    }

    void noticesAStrippedOfferOfChannelBinding()
    {
        QVERIFY_THROWS_EXCEPTION(ProtocolError, serverFor("pencil", "hash").challenge(scramMechanism, "y,,n=,r=x"));
    }

    void verifiersSurviveTheirTextForm()
    {
        const auto text = Verifier::fromPassword("pencil").toString();
        QCOMPARE(Verifier::parse(text).value().toString(), text);
        QVERIFY(!Verifier::parse(text.substr(0, text.size() - 4)));
        QVERIFY(!Verifier::parse("md5abcdef"));
    }
};

COUNTERSIGN_TEST(ScramTest)

} // namespace countersign::wire

#include "ScramTest.moc"
