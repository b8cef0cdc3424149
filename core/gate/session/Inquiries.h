#pragma once

#include "session/Batch.h"
#include "session/Host.h"
#include "session/Loan.h"
#include "wire/Startup.h"

/// What only the client's own backend can tell. Each runs on a worker, during a probe.
namespace countersign::session {

struct SearchPath {
    /// With the schemas that are searched without being named.
    std::vector<std::string> effective;
    std::vector<std::string> named;
};

SearchPath askSearchPath(Loan& backend);

/// The server's syntax error for this text, if it has one. Nothing in the text is analysed or run.
std::optional<wire::Diagnostic> askSyntax(Loan& backend, const std::string& text);

/// Those of the known prepared statements that a PREPARE has replaced without the gate seeing it.
std::vector<std::string>
askReplacedStatements(Loan& backend, const std::map<std::string, std::shared_ptr<const classify::Source>>& known,
                      const classify::Context& context);

struct SessionFacts {
    std::string role;
    std::string database;
    int processId = 0;
    bool holdsAdvisoryLocks = false;
    std::map<std::string, std::string> settings;
};

SessionFacts askFacts(Loan& backend, const std::set<std::string>& customSettings);

wire::Parameters askChangedSettings(Loan& backend, const std::set<std::string>& customSettings);

/// Finds the types of bound values, and has the server spell out the binary ones.
class ValueInquiry {
public:
    ValueInquiry(Loan& backend, const classify::Context& context, const Encoding& encoding, Redactor redact);

    review::StatementFacts complete(const Step& step, model::Statement& shown);

private:
    const std::vector<postgres::Oid>& typesOf(const Step& step);
    std::optional<std::string> spellOut(postgres::Oid type, std::string_view bytes);

    Loan& m_backend;
    const classify::Context& m_context;
    const Encoding& m_encoding;
    Redactor m_redact;
    std::map<const Statement*, std::vector<postgres::Oid>> m_types;
};

} // namespace countersign::session
