#pragma once

#include "classify/Classifier.h"
#include "config/Config.h"
#include "model/Request.h"

namespace countersign::session {

class MigrationRun;

/// What a client has that came by one of the two database names of a migration tool's run.
struct RunPass {
    /// Null for any other client.
    std::shared_ptr<MigrationRun> run;
    /// It is connected to a clone, and not to the target.
    bool isRehearsal = false;
};

/// Who the session is between, and on what terms. A reload may change them between two units.
struct Terms {
    /// The fingerprint of the gate's key.
    std::string gate;
    model::Agent agent;
    /// Without the role and the search path, which the client can change.
    model::Target target;
    RunPass runPass;
    model::Mode mode = model::Mode::ReadOnly;
    std::vector<std::string> trustedFunctions;
    std::vector<std::string> sensitive;
    std::vector<std::string> notSensitive;
    std::chrono::milliseconds holdTimeout{};
    std::chrono::milliseconds lockTimeout{};
    config::Limits limits;
    /// Empty where the target has no rules file.
    std::filesystem::path accessRules;
    bool recordsReadsInFull = false;
    std::vector<config::StandingRule> standingRules;
    /// Grows with each reload.
    std::size_t revision = 0;

    [[nodiscard]] classify::Context contextFor(std::shared_ptr<const catalog::Snapshot> snapshot) const
    {
        return {.snapshot = std::move(snapshot),
                .trustedFunctions = trustedFunctions,
                .sensitive = sensitive,
                .notSensitive = notSensitive};
    }
};

} // namespace countersign::session
