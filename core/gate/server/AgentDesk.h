#pragma once

#include "server/Services.h"
#include "session/Desk.h"
#include "session/Login.h"

namespace countersign::server {

/// Answers one logged-in agent's calls of the gate's own functions.
class AgentDesk final : public session::Desk {
public:
    AgentDesk(Services& services, session::Identity identity);

    void request(const model::RequestId& id, Respond respond) override;
    [[nodiscard]] std::shared_ptr<void> submit(std::string sql, const wire::Parameters& settings,
                                               Respond respond) override;
    void withdraw(const model::RequestId& id, Respond respond) override;
    void rules(Respond respond) override;
    void advisors(model::LintCategory category, Respond respond) override;
    void ask(const std::string& question, Respond respond) override;
    void question(const std::string& id, Respond respond) override;

private:
    [[nodiscard]] std::filesystem::path rulesFile() const;

    Services& m_services;
    session::Identity m_identity;
};

} // namespace countersign::server
