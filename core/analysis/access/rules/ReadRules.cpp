#include "access/rules/Condition.h"
#include "access/rules/Document.h"
#include "access/rules/Placeholders.h"

#include <fmt/core.h>

#include <algorithm>

namespace countersign::access::document {
namespace {

using model::Operation;

const Persona& personaNamed(const Entry& entry, const std::vector<Persona>& personas)
{
    const auto found = std::ranges::find(personas, entry.key, &Persona::name);
    if (found != personas.end()) {
        return *found;
    }
    std::string known;
    for (const Persona& persona : personas) {
        known += (known.empty() ? "" : ", ") + persona.name;
    }
    entry.reject(fmt::format("unknown persona `{}`; the file states {}", entry.key, known.empty() ? "none" : known));
}

Operation readOperation(const Entry& entry)
{
    static const std::map<std::string, Operation> operations{{"select", Operation::Select},
                                                             {"insert", Operation::Insert},
                                                             {"update", Operation::Update},
                                                             {"delete", Operation::Delete}};
    const auto found = operations.find(entry.key);
    if (found == operations.end()) {
        entry.reject(fmt::format("unknown operation `{}`; there are select, insert, update and delete", entry.key));
    }
    return found->second;
}

std::string readCondition(const Entry& entry, const Persona& persona)
{
    if (entry.value->is_boolean()) {
        return entry.flag() ? "true" : "false";
    }
    if (!entry.value->is_string()) {
        entry.expect("true, false or a SQL condition in quotes");
    }
    const std::string& condition = entry.value->as_string()->get();
    if (const auto fault = faultOfCondition(condition)) {
        entry.reject(fmt::format("`{}` is not one SQL condition: {}", entry.key, *fault));
    }
    if (!persona.identity && mentionsPerson(condition)) {
        entry.reject(fmt::format("`{}` uses :me, but the persona `{}` has no `identity`", entry.key, persona.name));
    }
    return condition;
}

std::vector<std::string> readColumns(const Entry& entry, Operation operation)
{
    if (operation == Operation::Delete) {
        entry.reject("`columns` does not apply to delete, which takes whole rows");
    }
    std::vector<std::string> columns;
    for (const Entry& column : entry.names()) {
        columns.push_back(column.key);
    }
    if (columns.empty()) {
        entry.reject("`columns` is empty; leave it out to grant every column, or set the operation to false");
    }
    return columns;
}

Grant readGrant(const Entry& entry, const Persona& persona, Operation operation)
{
    Grant grant;
    grant.line = entry.line;
    if (!entry.value->is_table()) {
        grant.rows = readCondition(entry, persona);
        return grant;
    }
    const std::vector<Entry> fields = entriesOf(*entry.value->as_table());
    if (fields.empty()) {
        entry.reject(fmt::format("`{}` is empty; write true or false, or state its `rows`", entry.key));
    }
    for (const Entry& field : fields) {
        if (field.key == "rows") {
            grant.rows = readCondition(field, persona);
        } else if (field.key == "columns") {
            grant.columns = readColumns(field, operation);
        } else if (field.key != "becomes") {
            field.rejectKey("an operation has `rows`, `columns` and, for update, `becomes`");
        } else if (operation == Operation::Update) {
            grant.becomes = readCondition(field, persona);
        } else {
            field.reject(fmt::format("`becomes` applies only to update, not to {}", entry.key));
        }
    }
    return grant;
}

TableRule readTable(const std::vector<Entry>& fields, const std::vector<Persona>& personas)
{
    TableRule rule;
    for (const Entry& field : fields) {
        const Persona& persona = personaNamed(field, personas);
        for (const Entry& granted : field.entries(fmt::format("followed by an operation: {}.select = …", field.key))) {
            const Operation operation = readOperation(granted);
            if (Grant grant = readGrant(granted, persona, operation); grant.rows != "false") {
                rule.grants.emplace(std::pair(persona.name, operation), std::move(grant));
            }
        }
    }
    return rule;
}

FunctionRule readFunction(const std::vector<Entry>& fields, const std::vector<Persona>& personas)
{
    FunctionRule rule;
    for (const Entry& field : fields) {
        if (field.key != "callable_by") {
            field.rejectKey("a function has `callable_by` and `unconfirmed`");
        }
        for (const Entry& caller : field.names()) {
            rule.callableBy.insert(personaNamed(caller, personas).name);
        }
    }
    return rule;
}

/// Unconfirmed rules are read as strictly as the others, so that confirming one brings no surprise.
template <typename Rule, typename Reader>
void readSection(const Entry& section, std::map<Name, Rule>& confirmed, std::set<Name>& unconfirmed, Reader readRule)
{
    const std::string form = fmt::format(R"(a section such as [{}."schema.name"])", section.key);
    std::set<Name> seen;
    for (const Entry& entry : section.entries(form)) {
        const Name name = nameOf(entry);
        if (!seen.insert(name).second) {
            entry.reject(fmt::format("{} is stated twice", name.text()));
        }
        if (section.key == "functions" && entry.key.ends_with(')')) {
            entry.reject(fmt::format("`{}` has arguments; a rule covers every function of one name", entry.key));
        }
        std::vector<Entry> fields = entry.entries(form);
        bool isUnconfirmed = false;
        if (const auto mark = std::ranges::find(fields, "unconfirmed", &Entry::key); mark != fields.end()) {
            isUnconfirmed = mark->flag();
            fields.erase(mark);
        }
        Rule rule = readRule(fields);
        rule.line = entry.line;
        if (isUnconfirmed) {
            unconfirmed.insert(name);
        } else {
            confirmed.emplace(name, std::move(rule));
        }
    }
}

} // namespace

Rules read(const toml::table& root, const std::vector<Persona>& inherited)
{
    Rules rules;
    const std::vector<Entry> sections = entriesOf(root);
    for (const Entry& section : sections) {
        if (section.key == "personas") {
            for (const Entry& entry : section.entries("a section such as [personas.NAME]")) {
                rules.personas.push_back(readPersona(entry));
            }
        } else if (section.key != "tables" && section.key != "functions") {
            section.rejectKey("the file has `personas`, `tables` and `functions`");
        }
    }
    std::vector<Persona> personas = rules.personas;
    personas.insert(personas.end(), inherited.begin(), inherited.end());
    for (const Entry& section : sections) {
        if (section.key == "tables") {
            readSection(section, rules.tables, rules.unconfirmed,
                        [&](const std::vector<Entry>& fields) { return readTable(fields, personas); });
        } else if (section.key == "functions") {
            readSection(section, rules.functions, rules.unconfirmed,
                        [&](const std::vector<Entry>& fields) { return readFunction(fields, personas); });
        }
    }
    return rules;
}

} // namespace countersign::access::document
