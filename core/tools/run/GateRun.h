#pragma once

#include "model/RunStatus.h"
#include "postgres/Connection.h"

#include <stop_token>

namespace countersign::run {

/// A run as the gate keeps it, for as long as this object's connection lasts. Calls throw what a Connection throws,
/// and model::FormatError.
class GateRun {
public:
    /// Returns once the clone is ready.
    GateRun(std::string gateUrl, const std::string& command, const std::stop_token& stop);

    /// As of the last call.
    [[nodiscard]] const model::RunStatus& status() const { return m_status; }
    [[nodiscard]] std::string rehearsalUrl() const;
    [[nodiscard]] std::string runUrl() const;

    /// Ends the rehearsal, and makes a request of it if there is anything to ask.
    void propose(const std::string& reason);
    void refresh();
    /// Withdraws the request, or spends what is left of its approval.
    void end(const std::string& why);

private:
    void call(std::string_view sql, const std::vector<postgres::Value>& arguments = {});

    std::string m_url;
    postgres::Connection m_connection;
    model::RunStatus m_status;
};

} // namespace countersign::run
