#pragma once

#include "model/RunStatus.h"
#include "session/run/ApprovedRun.h"
#include "session/run/Transcript.h"

#include <stop_token>

namespace countersign::session {

/// One `countersign run`, from its rehearsal to its outcome. The command's session and the tool's sessions share it.
class MigrationRun {
public:
    MigrationRun(const std::string& target, std::string command);

    [[nodiscard]] model::RunStatus status() const;
    [[nodiscard]] const std::string& command() const { return m_command; }
    /// Of the history tables that have no schema of their own.
    [[nodiscard]] const std::string& homeSchema() const { return m_homeSchema; }
    void setHomeSchema(std::string schema) { m_homeSchema = std::move(schema); }

    /// Null once the rehearsal is over.
    [[nodiscard]] const std::shared_ptr<Transcript>& transcript() const { return m_transcript; }
    /// Is set off at the end of the rehearsal.
    [[nodiscard]] std::stop_token rehearsalEnd() const { return m_rehearsal.get_token(); }
    /// Ends the rehearsal. With an empty script, that is the end of the run. Throws errors::Abort.
    RunScript endRehearsal(Surroundings start);

    void awaitRequest(model::RequestId id) { m_status.request = std::move(id); }
    void approve(std::shared_ptr<ApprovedRun> approved);
    /// Null until then.
    [[nodiscard]] const std::shared_ptr<ApprovedRun>& approved() const { return m_approved; }
    void noteStray() { ++m_status.strays; }

    /// `why` is a sentence. It does nothing to a run that is over.
    void fail(std::string why);

private:
    model::RunStatus m_status;
    std::string m_command;
    std::string m_homeSchema;
    std::shared_ptr<Transcript> m_transcript = std::make_shared<Transcript>();
    std::stop_source m_rehearsal;
    std::shared_ptr<ApprovedRun> m_approved;
};

} // namespace countersign::session
