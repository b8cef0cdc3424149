#pragma once

#include "gate/support/Gated.h"
#include "model/AgentAnswers.h"
#include "sql/Quoting.h"
#include "wire/Verifier.h"

namespace countersign::test {

/// The value of one of the gate's own functions.
inline std::string call(WireClient& client, const std::string& function, const std::string& argument)
{
    return client.value("select countersign." + function + '(' + sql::quoteLiteral(argument) + ')');
}

/// The SQLSTATE of the call, or its replies if it has none.
inline std::string failureOf(WireClient& client, const std::string& function, const std::string& argument)
{
    const auto replies = client.exchange(extended("select countersign." + function + "($1)", {argument}));
    return replies.find("E(") == std::string::npos ? replies : std::string(client.lastError().sqlState());
}

inline std::string otherAgentToml()
{
    return "[agents.other]\ntargets = ['app']\nverifier = '" + wire::Verifier::fromPassword("other").toString() + "'";
}

inline std::string otherAgentUrl(const Gate& gate)
{
    return "postgresql://other:other@127.0.0.1:" + std::to_string(gate.port()) + "/app";
}

} // namespace countersign::test
