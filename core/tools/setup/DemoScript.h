#pragma once

#include "postgres/Backend.h"

namespace countersign::setup {

enum class DemoAction { Send, Check, Migrate, ListMigrations };

/// One thing that the demo's agent says and then sends.
struct DemoStep {
    std::string remark;
    DemoAction action = DemoAction::Send;
    /// The name of the one to apply.
    std::string migration;
    std::string sql;
    std::vector<postgres::Value> parameters;
};

/// The steps of resources/demo/script.sql.
std::vector<DemoStep> demoScript();

} // namespace countersign::setup
