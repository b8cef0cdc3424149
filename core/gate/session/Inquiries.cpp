#include "session/Inquiries.h"

#include "embedded/session.h"
#include "postgres/Savepoint.h"
#include "session/Values.h"

#include <fmt/format.h>

namespace countersign::session {

namespace {

/// Whether `text` prepares that name, and as nothing but the known statement.
bool preparesAs(const std::string& text, const std::string& name, const classify::Source& known,
                const classify::Context& context)
{
    const auto parsed = sql::parse(text);
    const auto* script = std::get_if<sql::Script>(&parsed);
    if (script == nullptr) {
        return false;
    }
    bool isPrepared = false;
    classify::Classifier classifier(context);
    for (const auto& statement : script->statements()) {
        const auto change = classifier.inspect(statement).nameChange;
        if (change && change->kind == classify::NameChange::Kind::Prepare && change->name == name) {
            if (change->source->sql != known.sql || change->source->parameterTypes != known.parameterTypes) {
                return false;
            }
            isPrepared = true;
        }
    }
    return isPrepared;
}

} // namespace

SearchPath askSearchPath(Loan& backend)
{
    SearchPath path;
    for (const auto& row : backend.query(embedded::session::searchPath).rows) {
        path.effective.push_back(*row[0]);
        if (row[1] == "t") {
            path.named.push_back(*row[0]);
        }
    }
    return path;
}

std::optional<wire::Diagnostic> askSyntax(Loan& backend, const std::string& text)
{
    // The server parses all of a Parse message's text, and then refuses it for holding several statements.
    constexpr std::string_view several = "SELECT;SELECT;";
    const postgres::Savepoint scope(backend);
    auto error = backend.ask({.sql = std::string(several) + text, .isOnlyDescribed = true}).error.value();
    if (error[wire::Diagnostic::Field::Routine] == "exec_parse_message") {
        return std::nullopt;
    }
    error.shiftPosition(-std::ssize(several));
    return error;
}

std::vector<std::string>
askReplacedStatements(Loan& backend, const std::map<std::string, std::shared_ptr<const classify::Source>>& known,
                      const classify::Context& context)
{
    std::vector<std::string> replaced;
    for (const auto& row :
         backend.query("select name, statement from pg_catalog.pg_prepared_statements where from_sql").rows) {
        const auto found = known.find(*row[0]);
        if (found != known.end() && !preparesAs(*row[1], found->first, *found->second, context)) {
            replaced.push_back(found->first);
        }
    }
    return replaced;
}

SessionFacts askFacts(Loan& backend, const std::set<std::string>& customSettings)
{
    const auto identity = backend.query(embedded::session::identity).rows.at(0);
    SessionFacts facts{*identity[0], *identity[1], std::stoi(*identity[2]), identity[3] == "t"};
    const auto names = fmt::to_string(fmt::join(customSettings, " "));
    for (const auto& row : backend.query(embedded::session::settings, {names}).rows) {
        facts.settings.emplace(*row[0], row[1].value_or(""));
    }
    return facts;
}

wire::Parameters askChangedSettings(Loan& backend, const std::set<std::string>& customSettings)
{
    wire::Parameters settings;
    const auto names = fmt::to_string(fmt::join(customSettings, " "));
    for (const auto& row : backend.query(embedded::session::changedSettings, {names}).rows) {
        settings.emplace_back(row[0].value_or(""), row[1].value_or(""));
    }
    return settings;
}

ValueInquiry::ValueInquiry(Loan& backend, const classify::Context& context, const Encoding& encoding, Redactor redact)
    : m_backend(backend)
    , m_context(context)
    , m_encoding(encoding)
    , m_redact(std::move(redact))
{
}

review::StatementFacts ValueInquiry::complete(const Step& step, model::Statement& shown)
{
    review::StatementFacts facts{.classification = *step.classification};
    const auto& resolved = step.classification->resolved;
    facts.isRedacted = shown.sql != step.statement->source->sql || (resolved && shown.resolvedSql != resolved->sql);
    auto values = step.portal ? boundValuesOf(*step.portal) : std::vector<BoundValue>();
    if (values.empty()) {
        return facts;
    }
    facts.parameterTypes = typesOf(step);
    facts.parameterTypes.resize(values.size());
    for (std::size_t index = 0; index < values.size(); ++index) {
        auto& value = values[index];
        value.type = facts.parameterTypes[index];
        if (!value.bytes) {
            continue;
        }
        auto text = readableForm(value, m_encoding);
        if (!text && !value.isText()) {
            text = spellOut(value.type, *value.bytes);
        }
        if (text) {
            shown.parameters[index] = redactValue(*text, m_redact);
            facts.isRedacted = facts.isRedacted || shown.parameters[index] != text;
        } else {
            facts.hasReadableValues = false;
            shown.reasons.push_back(fmt::format("${} is shown as its raw bytes, which could not be read", index + 1));
        }
    }
    return facts;
}

const std::vector<postgres::Oid>& ValueInquiry::typesOf(const Step& step)
{
    const auto& source = *step.statement->source;
    const auto [entry, isNew] = m_types.try_emplace(step.statement.get(), source.parameterTypes);
    if (isNew && !step.classification->isUnsafeToDescribe && !step.statement->isUnreadable) {
        const postgres::Savepoint scope(m_backend);
        m_backend.query("SET LOCAL lock_timeout = '500ms'");
        auto answer =
            m_backend.ask({.sql = source.sql, .parameterTypes = source.parameterTypes, .isOnlyDescribed = true});
        if (!answer.error) {
            entry->second = std::move(answer.parameterTypes);
        }
    }
    return entry->second;
}

std::optional<std::string> ValueInquiry::spellOut(postgres::Oid type, std::string_view bytes)
{
    if (type == 0 || !classify::isHarmlessInput(type, m_context)) {
        return std::nullopt;
    }
    const postgres::Savepoint scope(m_backend);
    m_backend.query("SET LOCAL extra_float_digits = 3");
    const auto answer = m_backend.ask({"SELECT $1", {type}, {std::string(bytes)}, wire::Format::Binary});
    return answer.error ? std::nullopt : answer.result.rows.at(0).at(0);
}

} // namespace countersign::session
