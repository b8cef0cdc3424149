#pragma once

#include "classify/Classification.h"
#include "model/Request.h"
#include "postgres/Backend.h"
#include "review/Breach.h"

#include <memory>

namespace countersign::review {

/// Holds one request's execution to what was signed. Each call gets the backend that runs the statements, inside
/// their transaction block, under whatever role, search path and settings the client has; it leaves those as they
/// were. A check that cannot be made is a breach, after which the transaction is fit only to be rolled back. Only
/// ConnectionError is thrown. Without `maxRows`, each counted figure of the review is a limit of its own.
class RunGuard {
public:
    /// `foreseen` is the most that the classifier expects any of the statements to do to the catalog.
    RunGuard(model::Request request, std::optional<std::int64_t> maxRows,
             classify::CatalogChange foreseen = classify::CatalogChange::Shared);
    RunGuard(const RunGuard&) = delete;
    RunGuard& operator=(const RunGuard&) = delete;
    ~RunGuard();

    /// Starts to measure the statement with this index; with none, a resumed portal or the deferred work of a commit.
    /// Locks and counts the relations that the statement discards.
    [[nodiscard]] std::optional<Breach> before(postgres::Backend& backend, std::optional<std::size_t> statement);

    [[nodiscard]] std::optional<Breach> after(postgres::Backend& backend);

    /// What has really changed so far.
    [[nodiscard]] std::vector<model::RowChange> rows() const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace countersign::review
