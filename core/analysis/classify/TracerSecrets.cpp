#include "classify/Tracer.h"
#include "model/Secrets.h"
#include "sql/Quoting.h"
#include "sql/Scanner.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace countersign::classify {

using catalog::Relation;

const SecretList& Tracer::secrets()
{
    if (!m_secrets) {
        m_secrets = std::make_shared<const SecretList>(m_context);
    }
    return *m_secrets;
}

/// Planning counts too: the planner's estimates come from samples of the values.
void Tracer::reveal(const Place& place, std::string_view secret)
{
    m_findings.addSecret(fmt::format("{}{}{}", subjectAt(place), model::readsSecretWords, secret));
    m_findings.isUnsafeToDescribe = m_findings.isUnsafeToDescribe || place.isReachedByParsing;
}

void Tracer::readColumns(const Relation& relation, const std::function<bool(std::string_view)>& isRead,
                         const Place& place)
{
    const SecretList::Columns* columns = secrets().columnsOf(relation);
    if (!columns) {
        return;
    }
    std::map<std::string_view, std::vector<std::string>> namesByContent;
    for (const auto& [name, holds] : *columns) {
        if (isRead(name)) {
            namesByContent[holds].push_back(shown(relation.qualifiedName() + '.' + sql::quoteIdentifier(name)));
        }
    }
    for (const auto& [holds, names] : namesByContent) {
        reveal(place, fmt::format("{} ({})", fmt::join(names, ", "), holds));
    }
}

void Tracer::readColumns(const Relation& relation, std::span<const int> numbers, const Place& place)
{
    const auto isRead = [&](std::string_view name) {
        return std::ranges::count(numbers, 0) > 0 || std::ranges::count(numbers, relation.column(name)->number) > 0;
    };
    readColumns(relation, isRead, place);
}

void Tracer::readSetting(const std::optional<std::string>& name, const Place& place)
{
    if (secrets().hasSetting(name)) {
        reveal(place, name ? "the setting " + shown(sql::lowerCase(*name)) : "any setting, since the name is computed");
    }
}

void Tracer::readTriggerDefinitions(const Place& place)
{
    if (secrets().hasWebhookKeys()) {
        reveal(place, "the definitions of triggers (the keys in webhooks' headers)");
    }
}

/// No snapshot has these tables, so it goes by the name that the server gives them all.
void Tracer::readToast(catalog::Name name, const Place& place)
{
    if (name.name.starts_with("pg_toast_") && (name.schema.empty() || name.schema.starts_with("pg_toast"))) {
        reveal(place, shown(sql::quoteQualified(name.schema, name.name)) +
                          " (the long values of a table, whichever its columns)");
    }
}

/// Two of the server's views only pass on the rows of a function, which can be called without them.
void Tracer::readSecretsBehind(const catalog::Function& builtIn, const Place& place)
{
    const bool showsFileSettings = builtIn.name == "pg_show_all_file_settings";
    if (!showsFileSettings && builtIn.name != "pg_hba_file_rules") {
        return;
    }
    const catalog::Name name{"pg_catalog", showsFileSettings ? "pg_file_settings" : "pg_hba_file_rules"};
    if (const Relation* view = snapshot().findRelation(name, std::nullopt)) {
        const auto isRead = [](std::string_view) { return true; };
        readColumns(*view, isRead, through(place, "calls", builtIn.name));
    }
}

void Tracer::readSecretsOf(const catalog::Code& code, const Place& place)
{
    std::map<catalog::Oid, std::vector<int>> numbers;
    for (const catalog::ColumnUse& use : code.columns) {
        numbers[use.relation].push_back(use.number);
    }
    for (const auto& [oid, read] : numbers) {
        if (const Relation* relation = snapshot().relation(oid)) {
            readColumns(*relation, read, place);
        }
    }
    for (const catalog::Oid oid : code.functions) {
        const catalog::Function* function = catalog::isBuiltIn(oid) ? snapshot().function(oid) : nullptr;
        if (function && function->name == "pg_get_triggerdef") {
            readTriggerDefinitions(place);
        }
    }
    for (const auto& name : code.settingsRead) {
        readSetting(name, place);
    }
}

/// Reading it runs none of its query, so only the secrets count, which a tracer of its own finds.
void Tracer::readSecretsCopiedTo(const Relation& materializedView, const Place& place)
{
    if (!m_copies) {
        m_copies = std::make_shared<std::set<catalog::Oid>>();
    }
    if (!m_copies->insert(materializedView.oid).second) {
        return;
    }
    Tracer source(m_context, m_unit, false);
    source.m_secrets = m_secrets;
    source.m_copies = m_copies;
    source.m_links = m_links;
    for (const catalog::Rule& rule : materializedView.rules) {
        source.run(rule.code, {.link = place.link, .searchPath = &anySchema, .isHidden = true});
    }
    for (const std::string& reason : source.finish().secrets) {
        m_findings.addSecret(reason);
    }
}

} // namespace countersign::classify
