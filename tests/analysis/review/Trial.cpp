#include "Trial.h"

#include "catalog/Loader.h"
#include "sql/Parser.h"

#include <QStringList>

#include <array>

namespace countersign::test {

namespace {

QString describeValues(const std::vector<model::Value>& values)
{
    QStringList texts;
    for (const auto& value : values) {
        texts << QString::fromStdString(value.value_or("NULL"));
    }
    return texts.join('|');
}

} // namespace

Trial::Trial(const Database& database, const std::string& setup)
    : Trial(database.connect(), setup)
{
}

Trial::Trial(postgres::Connection connection, const std::string& setup)
    : m_connection(std::move(connection))
{
    m_connection.query("begin");
    if (!setup.empty()) {
        m_connection.executeScript(setup);
    }
}

std::string Trial::value(const std::string& query)
{
    return m_connection.query(query).rows.at(0).at(0).value_or("NULL");
}

review::Subject Trial::subject(const std::string& script)
{
    static std::shared_ptr<const catalog::Snapshot> previous;
    previous = catalog::load(m_connection, previous);

    review::Subject subject{.context = {.snapshot = previous, .searchPath = std::vector<std::string>()}};
    subject.request.target.role = value("select current_user");
    for (const auto& row : m_connection.query("select pg_catalog.unnest(pg_catalog.current_schemas(true))").rows) {
        subject.context.searchPath->push_back(*row[0]);
    }

    std::map<std::string, std::shared_ptr<const classify::Source>> prepared;
    auto context = subject.context;
    context.preparedStatement = [&](const std::string& name) { return prepared[name]; };
    classify::Classifier classifier(context);
    const auto parsed = std::get<sql::Script>(sql::parse(script));
    for (const auto& statement : parsed.statements()) {
        const auto found = classifier.execute(statement);
        if (found.nameChange) {
            prepared[found.nameChange->name] = found.nameChange->source;
        }
        subject.request.statements.push_back({.sql = std::string(statement.text())});
        subject.statements.push_back({.classification = found});
    }
    return subject;
}

model::Evidence Trial::review(const review::Subject& subject)
{
    return review::review(subject, m_connection);
}

Trial::Execution Trial::run(const std::string& script, std::optional<std::int64_t> maxRows)
{
    auto held = subject(script);
    held.request.evidence = review(held);
    review::RunGuard guard(held.request, maxRows);
    for (std::size_t index = 0; index < held.statements.size(); ++index) {
        auto breach = guard.before(m_connection, index);
        if (!breach) {
            m_connection.query(held.request.statements[index].sql);
            breach = guard.after(m_connection);
        }
        if (breach) {
            return {guard.rows(), QString::fromStdString(breach->message)};
        }
    }
    return {guard.rows()};
}

QString describe(const std::vector<model::RowChange>& rows)
{
    constexpr std::array actions = {"insert", "update", "delete"};
    QStringList entries;
    for (const auto& change : rows) {
        if (change.basis != model::Basis::Counted || change.count != 0) {
            entries << QString("%1 %2 %3%4")
                           .arg(QString::fromStdString(change.relation),
                                actions.at(static_cast<std::size_t>(change.action)),
                                change.basis == model::Basis::Estimated ? "~" : "",
                                change.count ? QString::number(*change.count) : "?");
        }
    }
    entries.sort();
    return entries.join("; ");
}

QString describe(const model::Sample& sample)
{
    QStringList lines;
    for (const auto& row : sample.rows) {
        lines << describeValues(row.before) + (row.after.empty() ? "" : " -> " + describeValues(row.after));
    }
    return lines.join('\n');
}

QString notesOf(const model::Evidence& evidence)
{
    QStringList notes;
    for (const auto& note : evidence.impact.notes) {
        notes << QString::fromStdString(note);
    }
    return notes.join('\n');
}

} // namespace countersign::test
