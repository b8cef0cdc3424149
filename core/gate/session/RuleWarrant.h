#pragma once

#include "config/StandingRule.h"
#include "review/RowGuard.h"
#include "session/Warrant.h"

namespace countersign::session {

/// The leave that standing rules give one unit. Units whose fates are open at the same time share each rule's cap, so
/// neither more statements in a transaction nor more commits in a unit get more rows.
class RuleWarrant final : public Warrant {
public:
    /// What those units have used of their caps.
    struct Tally;

    /// `tally` is the session's. It starts afresh unless an earlier warrant is still open.
    RuleWarrant(const std::vector<config::StandingRule>& rules, std::vector<model::Statement> statements,
                std::shared_ptr<Tally>& tally);

    [[nodiscard]] std::string name() const override;
    [[nodiscard]] bool runsAlone() const override { return false; }
    /// The text of a failure is recorded only for a breach, which quotes no statement.
    [[nodiscard]] bool hasPassword() const override { return false; }
    [[nodiscard]] wire::Diagnostic errorFor(const review::Breach& breach, bool hasCommittedPart) override;

    std::optional<review::Breach> before(postgres::Backend& backend, std::optional<std::size_t> statement) override;
    std::optional<review::Breach> after(postgres::Backend& backend) override;
    [[nodiscard]] std::vector<model::RowChange> rows() const override { return m_guard.rows(); }
    void finish(Host& host, model::Outcome outcome, os::Job recorded) override;

private:
    [[nodiscard]] std::optional<review::Breach> charge(const std::vector<model::RowChange>& earlier);

    std::vector<std::string> m_ruleNames;
    std::vector<model::Statement> m_statements;
    std::shared_ptr<Tally> m_tally;
    std::size_t m_number = 0;
    /// Tells the guard under which relations to count the rows of partitions.
    model::Request m_permitted;
    review::RowGuard m_guard;
    bool m_isMeasuring = false;
    std::optional<std::int64_t> m_catalogWrites;
    std::optional<wire::Diagnostic> m_error;
};

std::vector<std::string> namesOf(const std::vector<config::StandingRule>& rules);

} // namespace countersign::session
