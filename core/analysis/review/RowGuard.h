#pragma once

#include "model/Request.h"
#include "postgres/Backend.h"
#include "review/Breach.h"

#include <memory>

namespace countersign::review {

/// The part of a RunGuard that counts rows, and holds them to the signed limits. It refers to the request.
class RowGuard {
public:
    RowGuard(const model::Request& request, std::optional<std::int64_t> maxRows);
    RowGuard(const RowGuard&) = delete;
    RowGuard& operator=(const RowGuard&) = delete;
    ~RowGuard();

    [[nodiscard]] std::optional<Breach> before(postgres::Backend& backend, std::optional<std::size_t> statement);
    [[nodiscard]] std::optional<Breach> after(postgres::Backend& backend);
    [[nodiscard]] std::vector<model::RowChange> rows() const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace countersign::review
