#include "classify/SecretList.h"

#include "classify/SecretName.h"
#include "profile/Profile.h"
#include "sql/Scanner.h"

#include <algorithm>

namespace countersign::classify {

using catalog::Oid;
using catalog::Relation;

SecretList::SecretList(const Context& context)
    : m_context(context)
    , m_secrecy(profile::detect(*context.snapshot).secrecy)
{
    const catalog::Snapshot& snapshot = *context.snapshot;
    for (const profile::SensitiveRelation& listed : m_secrecy.relations) {
        if (const Relation* relation = snapshot.findRelation({listed.schema, listed.name}, std::nullopt)) {
            add(*relation, listed.columns, listed.holds, true);
        }
    }
    for (const std::string_view entry : context.sensitive) {
        const SecretName name(entry);
        std::vector<std::string> columns;
        if (name.column) {
            columns.emplace_back(*name.column);
        }
        if (const Relation* relation = snapshot.findRelation(name.relation, std::nullopt)) {
            add(*relation, columns, "listed as sensitive", false);
        }
    }
}

void SecretList::add(const Relation& relation, std::span<const std::string> names, std::string_view holds,
                     bool isDefault)
{
    const auto isNamed = [&](const catalog::Column& column) {
        return names.empty() || std::ranges::find(names, column.name) != names.end();
    };
    const auto isSecret = [&](const catalog::Column& column) {
        if (!isNamed(column) || !isDefault || m_context.notSensitive.empty()) {
            return isNamed(column);
        }
        const std::string table = relation.schema + '.' + relation.name;
        return !isLifted(table) && !isLifted(table + '.' + column.name);
    };
    const auto isGeneratedFromSecret = [&](const catalog::Column& column) {
        return column.isGenerated && column.defaultValue &&
               std::ranges::any_of(relation.columns, [&](const catalog::Column& source) {
                   return std::ranges::count(column.defaultValue->ownColumns, source.number) > 0 && isSecret(source);
               });
    };
    for (const catalog::Column& column : relation.columns) {
        if (isSecret(column) || isGeneratedFromSecret(column)) {
            spread(relation, column.name, holds, &Relation::parents);
            spread(relation, column.name, holds, &Relation::children);
        }
    }
}

/// A parent shows its children's rows, and a child holds its parent's.
void SecretList::spread(const Relation& relation, std::string_view column, std::string_view holds,
                        std::vector<Oid> Relation::*direction)
{
    if (relation.column(column) == nullptr) {
        return;
    }
    m_columns[relation.oid].emplace(column, holds);
    for (const Oid kin : relation.*direction) {
        spread(*m_context.snapshot->relation(kin), column, holds, direction);
    }
}

bool SecretList::isLifted(std::string_view name) const
{
    return std::ranges::find(m_context.notSensitive, name) != m_context.notSensitive.end();
}

const SecretList::Columns* SecretList::columnsOf(const Relation& relation) const
{
    const auto found = m_columns.find(relation.oid);
    return found == m_columns.end() || (showsTriggerArguments(relation) && !hasWebhookKeys()) ? nullptr
                                                                                              : &found->second;
}

bool SecretList::describes(const Relation& view) const
{
    return std::ranges::any_of(m_secrecy.relations, [&](const profile::SensitiveRelation& listed) {
        return listed.schema == view.schema && listed.name == view.name;
    });
}

bool SecretList::hasSetting(const std::optional<std::string>& name) const
{
    return std::ranges::any_of(m_secrecy.settings, [&](const std::string& setting) {
        return (!name || sql::lowerCase(*name) == setting) && !isLifted(setting);
    });
}

bool SecretList::hasWebhookKeys(const Relation& table) const
{
    return std::ranges::any_of(table.triggers, [this](const catalog::Trigger& trigger) {
        const catalog::Function* function = m_context.snapshot->function(trigger.function);
        return trigger.hasCredentials && function &&
               std::ranges::any_of(m_secrecy.webhooks, [&](const profile::Webhook& webhook) {
                   return webhook.schema == function->schema && webhook.function == function->name;
               });
    });
}

bool SecretList::hasWebhookKeys() const
{
    return !m_secrecy.webhooks.empty() && !isLifted("pg_catalog.pg_trigger.tgargs") &&
           std::ranges::any_of(m_context.snapshot->ownRelations(),
                               [this](const Relation* table) { return hasWebhookKeys(*table); });
}

std::optional<std::string_view> outletOf(const catalog::Function& function, const catalog::Snapshot& snapshot)
{
    if (catalog::isBuiltIn(function.oid)) {
        return std::nullopt;
    }
    for (const profile::Outlet& outlet : profile::detect(snapshot).secrecy.outlets) {
        if ((outlet.extension.empty() || outlet.extension == function.extension) &&
            (outlet.schema.empty() || outlet.schema == function.schema) &&
            function.name.starts_with(outlet.namePrefix)) {
            return outlet.does;
        }
    }
    return std::nullopt;
}

bool showsTriggerArguments(const Relation& relation)
{
    return (relation.schema == "pg_catalog" && relation.name == "pg_trigger") ||
           (relation.schema == "information_schema" && relation.name == "triggers");
}

} // namespace countersign::classify
