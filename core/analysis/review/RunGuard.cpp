#include "review/RunGuard.h"

#include "review/RowGuard.h"
#include "review/SchemaGuard.h"

#include <fmt/format.h>

namespace countersign::review {

namespace {

Breach uncompared(const postgres::QueryError& error)
{
    return {fmt::format("its schema change could not be compared with the one that was approved: {}", error.what())};
}

} // namespace

struct RunGuard::State {
    State(model::Request approved, std::optional<std::int64_t> maxRows, classify::CatalogChange foreseen)
        : request(std::move(approved))
        , rows(request, maxRows)
        , schema(request, foreseen)
    {
    }

    model::Request request;
    RowGuard rows;
    SchemaGuard schema;
};

RunGuard::RunGuard(model::Request request, std::optional<std::int64_t> maxRows, classify::CatalogChange foreseen)
    : m_state(std::make_unique<State>(std::move(request), maxRows, foreseen))
{
}

RunGuard::~RunGuard() = default;

std::optional<Breach> RunGuard::before(postgres::Backend& backend, std::optional<std::size_t> statement)
{
    // The picture comes first, so that no table is locked for counting while it is taken.
    try {
        m_state->schema.before(backend, statement);
    } catch (const postgres::QueryError& error) {
        return uncompared(error);
    }
    return m_state->rows.before(backend, statement);
}

std::optional<Breach> RunGuard::after(postgres::Backend& backend)
{
    if (auto breach = m_state->rows.after(backend)) {
        return breach;
    }
    try {
        return m_state->schema.after(backend);
    } catch (const postgres::QueryError& error) {
        return uncompared(error);
    }
}

std::vector<model::RowChange> RunGuard::rows() const
{
    return m_state->rows.rows();
}

} // namespace countersign::review
