#pragma once

#include "review/RunGuard.h"
#include "session/Batch.h"
#include "session/Warrant.h"

namespace countersign::session {

/// A person's approval of exactly this unit.
class ReceiptWarrant final : public Warrant {
public:
    /// Throws std::logic_error for a rejection.
    ReceiptWarrant(signing::VerifiedReceipt receipt, const Batch& batch);

    [[nodiscard]] std::string name() const override { return "request " + m_receipt.request().id; }
    [[nodiscard]] bool runsAlone() const override { return m_receipt.request().runsAlone; }
    [[nodiscard]] bool hasPassword() const override { return holdsPassword(m_receipt.request()); }

    std::optional<review::Breach> before(postgres::Backend& backend, std::optional<std::size_t> statement) override;
    std::optional<review::Breach> after(postgres::Backend& backend) override { return m_guard.after(backend); }
    [[nodiscard]] std::vector<model::RowChange> rows() const override { return m_guard.rows(); }
    void finish(Host& host, model::Outcome outcome, os::Job recorded) override;

private:
    signing::VerifiedReceipt m_receipt;
    review::RunGuard m_guard;
};

} // namespace countersign::session
