#include "ClassifyingClient.h"

#include <QStringList>

namespace countersign::test {

using classify::Classification;

ClassifyingClient::ClassifyingClient(const std::string& url)
    : m_connection(url)
{
    run("begin");
}

void ClassifyingClient::run(const std::string& sql)
{
    m_connection.executeScript(sql);
    m_snapshot = catalog::load(m_connection, m_snapshot);
}

classify::Context ClassifyingClient::context(bool knowsSearchPath)
{
    const auto lookUpIn = [](const Sources& sources) {
        return [&sources](const std::string& name) { return sources.contains(name) ? sources.at(name) : nullptr; };
    };
    classify::Context context{.snapshot = m_snapshot,
                              .preparedStatement = lookUpIn(m_prepared),
                              .cursor = lookUpIn(m_cursors),
                              .isParsedAfresh = true};
    if (knowsSearchPath) {
        context.searchPath.emplace();
        for (const postgres::Row& row : m_connection.query("select unnest(current_schemas(true))").rows) {
            context.searchPath->push_back(*row[0]);
        }
    }
    return context;
}

std::vector<Classification> ClassifyingClient::classifyAll(const sql::Script& script, bool knowsSearchPath)
{
    classify::Classifier classifier(context(knowsSearchPath));
    std::vector<Classification> results;
    for (const sql::Statement& statement : script.statements()) {
        const auto& change = results.emplace_back(classifier.execute(statement)).nameChange;
        if (change && change->source) {
            (change->kind == classify::NameChange::Kind::Prepare ? m_prepared : m_cursors)[change->name] =
                change->source;
        }
    }
    return results;
}

std::vector<Classification> ClassifyingClient::classifyAll(const std::string& sql)
{
    const sql::ParseResult parsed = sql::parse(sql);
    if (const auto* error = std::get_if<sql::SyntaxError>(&parsed)) {
        throw std::invalid_argument(error->message + " in " + sql);
    }
    const auto& script = std::get<sql::Script>(parsed);
    const auto results = classifyAll(script, false);
    return std::ranges::any_of(results, &Classification::wantsSearchPath) ? classifyAll(script, true) : results;
}

Classification ClassifyingClient::classify(const std::string& sql)
{
    Classification strictest{.statementClass = model::StatementClass::Read};
    for (const Classification& result : classifyAll(sql)) {
        const bool hadUnknownNames = strictest.hasUnknownNames;
        strictest = result.statementClass >= strictest.statementClass ? result : strictest;
        strictest.hasUnknownNames = hadUnknownNames || result.hasUnknownNames;
    }
    return strictest;
}

QString nameOf(model::StatementClass statementClass)
{
    return QStringList{"read", "write", "schema", "access", "opaque", "destructive"}.at(
        static_cast<int>(statementClass));
}

} // namespace countersign::test
