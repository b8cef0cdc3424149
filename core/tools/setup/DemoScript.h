#pragma once

#include "postgres/Backend.h"

namespace countersign::setup {

/// One thing that the demo's agent says and then sends.
struct DemoStep {
    std::string remark;
    std::string sql;
    std::vector<postgres::Value> parameters;
};

/// The steps of resources/demo/script.sql.
std::vector<DemoStep> demoScript();

} // namespace countersign::setup
