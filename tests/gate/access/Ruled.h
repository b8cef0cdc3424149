#pragma once

#include "gate/support/Gated.h"
#include "ledger/Reader.h"
#include "os/Files.h"
#include "signing/VerifiedAct.h"
#include "support/Paths.h"

#include <algorithm>
#include <limits>

namespace countersign::test {

inline constexpr int rulingPatience = 90'000;

inline std::string corpusRules()
{
    return os::readFile(sourcePath("tests/corpus/access.toml"));
}

/// The corpus's fixture and rules behind a real gate with a twin.
struct Ruled {
    [[nodiscard]] std::filesystem::path rulesFile() const { return gate.rulesFile(); }

    HeldRequest hold(std::string_view sql)
    {
        client.send({wire::Query{sql}});
        return gate.nextPending();
    }

    /// The review of a change, which is then rejected.
    model::Request review(std::string_view sql)
    {
        const auto held = hold(sql);
        gate.reject(held);
        client.receive();
        return held.request;
    }

    std::string approve(const HeldRequest& held)
    {
        gate.approve(held);
        return client.receive();
    }

    [[nodiscard]] model::Receipt sign(model::Deed deed) const
    {
        return signing::makeAct(gate.connect().hello().key.fingerprint(), std::move(deed), "Looked at", os::now(),
                                signing::signerFor(gate.key()));
    }

    /// Nothing if the gate carried it out.
    [[nodiscard]] std::optional<signing::RefusalCause> perform(const model::Receipt& act) const
    {
        const auto result = gate.connect().perform(act);
        const auto* refusal = std::get_if<signing::Refusal>(&result);
        return refusal != nullptr ? std::optional(refusal->cause) : std::nullopt;
    }

    [[nodiscard]] std::optional<model::Gap> gapOf(const std::string& relation) const
    {
        const auto gaps = gate.connect().gaps();
        const auto found =
            std::ranges::find_if(gaps, [&](const auto& gap) { return gap.finding.relation == relation; });
        return found != gaps.end() ? std::optional(*found) : std::nullopt;
    }

    template <typename Event>
    [[nodiscard]] std::vector<Event> recorded() const
    {
        std::vector<Event> events;
        for (const auto& entry : ledger::Reader(gate.ledger()).entries(0, std::numeric_limits<int>::max())) {
            if (const auto* event = std::get_if<Event>(&entry.event)) {
                events.push_back(*event);
            }
        }
        return events;
    }

    Database database{Database::Content::Fixture};
    Gate gate{database.url(), {.hasTwin = true, .accessRules = corpusRules()}};
    WireClient client{gate.url()};
};

inline QString describeAccess(const model::Access& access)
{
    auto text = access.summary;
    for (const auto& finding : access.findings) {
        text += '\n' + finding.message;
    }
    return QString::fromStdString(text);
}

} // namespace countersign::test

#define VERIFY_VERDICT(request, expected)                                                                              \
    QVERIFY2((request).evidence.access.verdict == model::Verdict::expected,                                            \
             qPrintable(describeAccess((request).evidence.access)))
