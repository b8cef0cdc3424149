#include "agent/Check.h"

#include "model/Encoding.h"
#include "postgres/Connection.h"

namespace countersign::agent {

Check check(std::string_view gateUrl, const std::string& sql)
{
    postgres::Connection gate(gateUrl, "countersign check");
    const postgres::Result answer = gate.query("SELECT countersign.check($1)", {sql});
    if (answer.rows.size() != 1 || answer.rows.front().size() != 1) {
        throw model::FormatError("the answer is not one value; does the URL lead to a gate?");
    }
    const std::string document = answer.rows.front().front().value_or("");
    return {document, model::decodeRequest(document)};
}

CheckResult resultOf(const model::Evidence& evidence)
{
    if (evidence.impact.failure || evidence.access.verdict == model::Verdict::Violated) {
        return CheckResult::Failed;
    }
    return evidence.access.verdict == model::Verdict::Holds ? CheckResult::Passed : CheckResult::Unknown;
}

} // namespace countersign::agent
