#pragma once

#include "ledger/Ledger.h"
#include "model/Encoding.h"
#include "model/Timestamp.h"
#include "signing/Decide.h"
#include "signing/VerifiedAct.h"

/// A day in a gate's life, with every kind of event. Its keys are public, and guard nothing.
namespace countersign::test::sample {

inline signing::SigningKey keyOf(unsigned char filling)
{
    std::array<unsigned char, signing::SigningKey::seedSize> seed{};
    seed.fill(filling);
    return signing::SigningKey(seed);
}

inline signing::SigningKey gateKey()
{
    return keyOf(1);
}

inline std::string gate()
{
    return gateKey().publicKey().fingerprint();
}

inline os::Time moment()
{
    return model::parseTime("2026-03-01T10:00:00Z").value();
}

inline std::vector<ledger::Event> events()
{
    using model::RequestState;
    const os::Time now = moment();
    const signing::Signer alice = signing::signerFor(keyOf(2));
    const std::string key = keyOf(2).publicKey().toOpenSsh();
    const std::string hostile = std::string("=1+1\xFF\0\"\r\n<b>\xE2\x80\xAE", 15);
    const std::vector<model::Statement> statements{{.sql = hostile, .parameters = {std::nullopt, hostile}}};
    const model::Request request{
        .id = "k3v9x2m7q4td8rwa", .gate = gate(), .target = {"app"}, .statements = {{.sql = "drop table t"}}};
    const std::string document = model::encode(request);
    const auto receipt =
        signing::makeReceipt(document, {.kind = model::DecisionKind::Approve, .confirm = "app"}, now, alice);
    const auto act = signing::makeAct(gate(), model::DismissGap{"g1"}, "Known", now, alice);
    return {ledger::GateStarted{gate(), "1.0"},
            ledger::ConfigurationLoaded{{{"alice", key}}, {{"app", model::Mode::Write, 1, {"assistant"}}}},
            ledger::LoginFailed{hostile, "127.0.0.1", "wrong password"},
            ledger::RequestOpened{request.id, model::StatementClass::Destructive, now, now, "assistant", "app",
                                  "production", "drop table t"},
            ledger::RequestReviewed{request.id, model::Verdict::Holds, document},
            ledger::DecisionRefused{request.id, {hostile, hostile}, "forged", "Not signed"},
            ledger::DecisionAccepted{request.id, {"alice", key, receipt}, RequestState::Approved},
            ledger::RunStarted{request.id},
            ledger::RequestClosed{request.id, {RequestState::Succeeded, "DROP TABLE"}},
            ledger::WritePassed{{"assistant", "psql"}, "app", statements},
            ledger::StatementRefused{{"assistant", "psql"}, "app", statements},
            ledger::GapOpened{{.id = "g1", .finding = {.message = "No rule covers public.t"}}},
            ledger::ActAccepted{model::decodeAct(act.decision).nonce, {"alice", key, act}},
            ledger::GapClosed{"g1", model::GapClosure::Dismissed, "alice", "Known"},
            ledger::ActRefused{{hostile, hostile}, "forged", "Not signed"},
            ledger::RulesChanged{"app", "00", "version = 1\n"},
            ledger::SchemaDrifted{"app", "+table public.u\n", {.summary = "Not checked"}},
            ledger::DigestSent{now, now, now, {"dba@example.com"}},
            ledger::ReadPassed{{"assistant", "psql"}, "app", statements},
            ledger::ReadsCounted{"assistant", "app", now, {{"select $1", 3}}},
            ledger::GateStopped{}};
}

/// Adds to the ledger, as the gate would.
inline void write(const std::filesystem::path& file, const std::vector<ledger::Event>& added = events(),
                  const std::optional<signing::SigningKey>& key = gateKey())
{
    ledger::Ledger ledger(file, moment, key);
    for (const ledger::Event& event : added) {
        ledger.append(event);
    }
}

} // namespace countersign::test::sample
