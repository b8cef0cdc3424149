#pragma once

#include "catalog/Loader.h"
#include "classify/Classifier.h"
#include "sql/Parser.h"
#include "support/Postgres.h"

#include <QString>

#include <map>

namespace countersign::test {

/// Uses the classifier as a session does, on a connection that stays in one transaction.
class ClassifyingClient {
public:
    explicit ClassifyingClient(const std::string& url);

    /// Runs a statement on the server, and takes a new snapshot.
    void run(const std::string& sql);

    /// One unit: first without the search path, and again with it if a statement asks for that.
    std::vector<classify::Classification> classifyAll(const std::string& sql);
    /// The strictest statement of the unit, or the last of several such.
    classify::Classification classify(const std::string& sql);

    [[nodiscard]] classify::Context context(bool knowsSearchPath);

private:
    using Sources = std::map<std::string, std::shared_ptr<const classify::Source>>;

    std::vector<classify::Classification> classifyAll(const sql::Script& script, bool knowsSearchPath);

    postgres::Connection m_connection;
    std::shared_ptr<const catalog::Snapshot> m_snapshot;
    Sources m_prepared;
    Sources m_cursors;
};

QString nameOf(model::StatementClass statementClass);

} // namespace countersign::test
