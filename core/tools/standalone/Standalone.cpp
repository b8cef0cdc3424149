#include "standalone/Standalone.h"

#include "access/Check.h"
#include "access/draft/Draft.h"
#include "hosting/Address.h"
#include "hosting/Pooler.h"
#include "postgres/Connection.h"
#include "postgres/Url.h"
#include "signing/Digest.h"
#include "standalone/Subject.h"

namespace countersign::standalone {
namespace {

constexpr auto applicationName = "countersign check";

/// The transaction is never committed.
postgres::Connection openForReading(const Target& target)
{
    if (const auto explanation = hosting::explainTransactionPooler(target.url)) {
        throw postgres::ConnectionError("the URL " + *explanation);
    }
    postgres::Connection connection(target.url, applicationName);
    // pg_dump would leave its settings on backends that a transaction pooler then hands to others.
    hosting::examineRoute(connection, target.url);
    connection.query("begin read only");
    return connection;
}

twin::Options twinOptionsFor(const Target& target)
{
    return {.targetUrl = target.url, .applicationName = applicationName};
}

void addOrigin(model::Request& request, const Target& target, postgres::Backend& backend)
{
    const postgres::Location location = postgres::locate(target.url);
    const postgres::Row session = backend.query("select current_user, pg_catalog.current_database()").rows.at(0);
    request.id = signing::randomRequestId();
    request.created = request.expires = os::now();
    request.agent.name = applicationName;
    request.target.host = location.host;
    request.target.port = location.port;
    request.target.project = hosting::recognize(target.url).project;
    request.target.role = session.at(0).value_or("");
    request.target.name = request.target.database = session.at(1).value_or("");
}

} // namespace

model::Request reviewChange(const Target& target, const std::string& sql, const std::stop_token& stop)
{
    postgres::Connection database = openForReading(target);
    review::Subject subject = subjectOf(sql, database);
    addOrigin(subject.request, target, database);
    subject.twin = std::make_shared<twin::Twin>(twinOptionsFor(target));
    subject.accessRules = target.accessRules;
    subject.request.evidence = review::review(subject, database, stop);
    return std::move(subject.request);
}

model::Access checkRules(const Target& target, const std::stop_token& stop)
{
    // The twin would report a database that cannot be reached as a gap, and here it is an error.
    openForReading(target);
    twin::Twin twin(twinOptionsFor(target));
    return access::checkTarget(
        target.accessRules.empty() ? access::RulesFile() : access::readRulesFile(target.accessRules), twin, stop);
}

std::string draftRules(const Target& target)
{
    postgres::Connection database = openForReading(target);
    return access::draftRules(database);
}

} // namespace countersign::standalone
