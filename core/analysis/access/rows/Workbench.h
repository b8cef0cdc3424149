#pragma once

#include "postgres/Backend.h"

namespace countersign::access::rows {

/// A transaction with triggers off, in which statements may fail. Joins the backend's transaction if one is open.
class Workbench {
public:
    /// Throws QueryError if the backend may not turn triggers off.
    explicit Workbench(postgres::Backend& backend);
    Workbench(const Workbench&) = delete;
    Workbench& operator=(const Workbench&) = delete;
    /// Rolls back unless the work was kept.
    ~Workbench();

    /// Absent if the server refuses.
    std::optional<postgres::Result> attempt(std::string_view sql, const std::vector<postgres::Value>& parameters = {});
    /// Whether the statement would succeed. It is undone.
    bool wouldAccept(std::string_view sql);
    /// The message of the last refusal.
    [[nodiscard]] const std::string& refusal() const { return m_refusal; }

    void keep();

private:
    void rollBack() noexcept;

    postgres::Backend& m_backend;
    bool m_ownsTransaction = false;
    bool m_isOpen = true;
    /// The settings that the work changes, as they were.
    postgres::Row m_settings;
    std::string m_refusal;
};

} // namespace countersign::access::rows
