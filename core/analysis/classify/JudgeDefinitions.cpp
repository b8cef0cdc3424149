#include "classify/Commands.h"
#include "classify/Judge.h"
#include "profile/Profile.h"
#include "sql/Quoting.h"
#include "sql/Words.h"

namespace countersign::classify {

using catalog::Command;
using catalog::Name;
using catalog::Relation;
using model::StatementClass;
using sql::Node;
using sql::Words;

void Judge::define(StatementClass statementClass, std::string_view deed, std::string_view tag)
{
    report(statementClass, deed);
    m_result.catalogChange = CatalogChange::Shared;
    fireEventTriggers(tag);
}

void Judge::defineTemporary(std::string_view deed, std::string_view tag)
{
    report(StatementClass::Write, deed);
    m_result.catalogChange = std::max(m_result.catalogChange, CatalogChange::Temporary);
    fireEventTriggers(tag);
}

/// Every statement that could pass has its tag given. Without one, only the triggers on all commands are followed.
void Judge::fireEventTriggers(std::string_view tag)
{
    m_result.usesCatalog = true;
    const catalog::Snapshot& snapshot = m_tracer.snapshot();
    for (const catalog::EventTrigger& trigger : snapshot.eventTriggers()) {
        if (profile::detect(snapshot).twin.isPlatforms(trigger, snapshot)) {
            continue;
        }
        if (trigger.tags.empty() || std::ranges::find(trigger.tags, tag) != trigger.tags.end()) {
            m_tracer.call(trigger.function, m_tracer.through(m_tracer.start(), "fires", trigger.name));
        }
    }
}

void Judge::resolveDefinition(Node tree, bool isOnlyPlanned)
{
    References references;
    references.addDefinition(tree);
    Place place = m_place;
    place.isOnlyPlanned = isOnlyPlanned;
    resolve(references, place);
}

void Judge::judgeDefinition(Node tree)
{
    const Nature nature = natureOf(tree);
    define(nature.statementClass, nature.deed);
    m_result.runsAlone = mustRunAlone(tree);
    nameObjects(tree);
    noteWhatItMakes(tree);
    if (tree.is("AlterDomainStmt")) {
        resolveDefinition(tree["def"], false);
    }
    // Who may use a schema decides whether it is on the search path.
    m_aftermath.movesSearchPath =
        m_aftermath.movesSearchPath || tree.is("GrantRoleStmt") || tree["objtype"].text() == "OBJECT_SCHEMA";
}

/// A temporary table is the session's own affair only if it is tied to no table that others see.
Made& Judge::createTable(Node rangeVar, bool isSelfContained, std::string_view tag)
{
    Name name = nameOfRelation(rangeVar);
    const bool isTemporary = rangeVar["relpersistence"].text() == "t" || name.schema == "pg_temp";
    name.schema = isTemporary ? "pg_temp" : name.schema;
    Made& table = make(isTemporary && isSelfContained ? Made::Kind::TemporaryTable : Made::Kind::Table, name);
    const std::string deed = "creates the table " + shown(m_result.objects.back());
    if (table.kind == Made::Kind::TemporaryTable) {
        defineTemporary(deed, tag);
    } else {
        define(StatementClass::Access, deed, tag);
    }
    return table;
}

void Judge::judgeCreateTable(Node tree)
{
    std::vector<Node> models;
    bool isSelfContained = true;
    for (const Node parent : tree["inhRelations"]) {
        isSelfContained = isSelfContained && isOwnTemporary(nameOfRelation(parent));
        models.push_back(parent);
    }
    for (const Node element : tree["tableElts"]) {
        if (element.is("TableLikeClause") && element["options"].integer() != 0) {
            models.push_back(element["relation"]);
        }
    }
    Made& table = createTable(tree["relation"], isSelfContained, "CREATE TABLE");
    resolveDefinition(tree["partbound"], false);
    resolveDefinition(tree, true);

    References own;
    own.addDefinition(tree);
    TypesInPlay copied(m_tracer.snapshot());
    for (const Node element : tree["tableElts"]) {
        for (const Relation* model : m_tracer.snapshot().relations(nameOfRelation(element["relation"]), anySchema)) {
            copied.addValue(model->rowType);
        }
    }
    foreseeColumns(table, copied.values());
    table.onChange = foresee(table.name, [&](Tracer& tracer, const Place& place) {
        Resolver(tracer, own, place).resolve();
        for (const Node model : models) {
            for (const Relation* relation : tracer.snapshot().relations(nameOfRelation(model), anySchema)) {
                tracer.followChange(*relation, Command::Insert, {}, place);
            }
        }
    });
    for (const Node model : models) {
        for (const Relation* relation : nameRelation(nameOfRelation(model))) {
            m_tracer.read(*relation, m_place);
        }
    }
}

void Judge::judgeCreateTableAs(Node tree)
{
    const Node query = tree["query"];
    const bool isTable = tree["objtype"].text() == "OBJECT_TABLE";
    createTable(tree["into"]["rel"], isTable, isTable ? "CREATE TABLE AS" : "CREATE MATERIALIZED VIEW");
    if (isQuery(query)) {
        References references;
        references.addNested(query);
        resolve(references, m_place);
    } else {
        judge(query);
    }
    foreseeColumnsOfQuery();
}

/// The columns of the table just made may be of any domain that its query comes across.
void Judge::foreseeColumnsOfQuery()
{
    m_tracer.finish();
    foreseeColumns(m_aftermath.made.back(), m_tracer.types().values());
}

/// Any use counts, since a cast to the table's row type checks its columns too.
void Judge::foreseeColumns(Made& table, const std::set<catalog::Oid>& types) const
{
    table.onUse = foresee(table.name, [&](Tracer& tracer, const Place& place) {
        for (const catalog::Oid type : types) {
            tracer.convert(type, place);
            tracer.fillColumn(type, place);
        }
    });
}

void Judge::judgeAlterTable(Node tree)
{
    constexpr Words selfContained("AT_AddColumn AT_DropColumn AT_AlterColumnType AT_ColumnDefault AT_SetNotNull "
                                  "AT_DropNotNull AT_AddConstraint AT_DropConstraint");
    const Name name = nameOfRelation(tree["relation"]);
    const bool isTemporary = isOwnTemporary(name);
    rebuildKeys(name);
    for (const Node command : tree["cmds"]) {
        const Nature nature = natureOfAlteration(command);
        const std::string_view kind = command["subtype"].text();
        if (isTemporary && selfContained.contains(kind)) {
            defineTemporary(nature.deed, "ALTER TABLE");
        } else {
            define(nature.statementClass, nature.deed, "ALTER TABLE");
        }
        resolveDefinition(command, kind == "AT_ColumnDefault");
        computeOnRows(name, command);
    }
    nameObjects(tree);
    m_result.runsAlone = mustRunAlone(tree);
    References added;
    added.addDefinition(tree["cmds"]);
    m_aftermath.made.push_back(
        {.schema = std::string(name.schema), .name = std::string(name.name), .onChange = foresee(name.name, added)});
}

void Judge::judgeCreateIndex(Node tree)
{
    const Name table = nameOfRelation(tree["relation"]);
    nameRelation(table);
    if (isOwnTemporary(table)) {
        defineTemporary("creates an index", "CREATE INDEX");
    } else {
        define(StatementClass::Schema, "creates an index", "CREATE INDEX");
    }
    m_result.runsAlone = mustRunAlone(tree);
    resolveDefinition(tree, false);
    computeOnRows(table, tree);
}

/// A check, an index's expression or a change of type works on the stored values, and its error may quote one.
void Judge::computeOnRows(Name table, Node definition)
{
    References references;
    references.addDefinition(definition);
    if (definition["subtype"].text() == "AT_AlterColumnType") {
        references.mentions.push_back({{}, definition["name"].text()});
    }
    const auto isRead = [&](std::string_view column) {
        return std::ranges::any_of(references.mentions, [&](Name mention) {
            return mention.name == column || mention.name == table.name || mention.name.empty();
        });
    };
    for (const Relation* relation : m_tracer.snapshot().relations(table, m_unit.searchPath)) {
        m_tracer.readColumns(*relation, isRead, m_place);
    }
}

void Judge::judgeDrop(Node tree)
{
    const std::string_view objectType = tree["removeType"].text();
    const bool isTable = objectType == "OBJECT_TABLE";
    for (const Node object : tree["objects"]) {
        const std::size_t known = m_result.objects.size();
        nameObject(objectType, object);
        const std::string deed =
            "drops " + (m_result.objects.size() > known ? shown(m_result.objects.back()) : "an object");
        if ((isTable || objectType == "OBJECT_INDEX") && isOwnTemporary(nameOf(object))) {
            defineTemporary(deed, isTable ? "DROP TABLE" : "DROP INDEX");
        } else if (objectType == "OBJECT_POLICY") {
            define(StatementClass::Access, "drops a policy", "DROP POLICY");
        } else {
            define(StatementClass::Destructive, deed, isTable ? "DROP TABLE" : "");
        }
    }
    m_result.runsAlone = mustRunAlone(tree);
    m_aftermath.movesNames = true;
}

void Judge::judgeTruncate(Node tree)
{
    References references;
    for (const Node relation : tree["relations"]) {
        references.relations.push_back({relation, Command::Truncate});
    }
    resolve(references, m_place);
}

void Judge::judgeRefresh(Node tree)
{
    const bool empties = tree["skipData"].flag();
    define(empties ? StatementClass::Destructive : StatementClass::Schema,
           empties ? "empties a materialized view" : "refreshes a materialized view", "REFRESH MATERIALIZED VIEW");
    for (const Relation* view : nameRelation(nameOfRelation(tree["relation"]))) {
        m_tracer.read(*view, m_place);
        for (const catalog::Rule& rule : view->rules) {
            m_tracer.run(rule.code, m_tracer.through(m_place, "reads", view->name));
        }
    }
}

void Judge::judgeMaintenance(Node tree)
{
    std::vector<Name> names;
    sql::walk(tree, [&](Node node) {
        if (node.is("RangeVar")) {
            names.push_back(nameOfRelation(node));
        }
        return true;
    });
    m_result.runsAlone = mustRunAlone(tree);
    const bool isOwn = !names.empty() && !m_result.runsAlone &&
                       std::ranges::all_of(names, [this](Name name) { return isOwnTemporary(name); });
    report(isOwn && tree.is("VacuumStmt") ? StatementClass::Write : StatementClass::Schema, natureOf(tree).deed);
    for (const Name name : names) {
        rebuildKeys(name);
    }
}

void Judge::rebuildKeys(Name table)
{
    for (const Relation* relation : nameRelation(table)) {
        m_tracer.followKeys(*relation, m_tracer.through(m_place, "reads", relation->name));
    }
}

void Judge::judgeRename(Node tree)
{
    judgeDefinition(tree);
    m_aftermath.movesNames = true;
    const std::string_view objectType = tree[tree.is("RenameStmt") ? "renameType" : "objectType"].text();
    const auto noteRenamedSecret = [this](const Relation& relation) {
        report(StatementClass::Access, "gives a secret of " + shown(relation.qualifiedName()) +
                                           " another name, under which it may be read without an approval");
    };
    if (objectType == "OBJECT_SCHEMA") {
        for (const Relation* relation : m_tracer.snapshot().ownRelations()) {
            if (relation->schema == tree["subname"].text() && m_tracer.secrets().columnsOf(*relation)) {
                noteRenamedSecret(*relation);
            }
        }
        m_aftermath.movesSearchPath = true;
        m_aftermath.makesUnnamedObjects = true;
        return;
    }
    const Node object = tree["object"];
    const Name former =
        tree["relation"] ? nameOfRelation(tree["relation"]) : nameOf(object["objname"] ? object["objname"] : object);
    const bool renamesPart = tree["subname"] && tree["relation"];
    for (const Relation* relation :
         m_tracer.snapshot().relations(nameOfRelation(tree["relation"]), m_unit.searchPath)) {
        const SecretList::Columns* secrets = m_tracer.secrets().columnsOf(*relation);
        if (secrets && (!renamesPart || secrets->contains(tree["subname"].text()))) {
            noteRenamedSecret(*relation);
        }
    }
    Made renamed{.schema = std::string(tree["newschema"].text()),
                 .name = std::string(tree["newname"] && !renamesPart ? tree["newname"].text() : former.name),
                 .formerName = std::string(former.name)};
    for (const Made* earlier : m_unit.madeAs(former)) {
        Made& copy = m_aftermath.made.emplace_back(*earlier);
        copy.kind = copy.kind == Made::Kind::TemporaryTable ? Made::Kind::Table : copy.kind;
        copy.schema = renamed.schema;
        copy.name = renamed.name;
    }
    m_aftermath.made.push_back(std::move(renamed));
}

void Judge::judgeCreateSchema(Node tree)
{
    judgeDefinition(tree);
    fireEventTriggers("CREATE SCHEMA");
    addObject(
        sql::quoteIdentifier(tree["schemaname"] ? tree["schemaname"].text() : tree["authrole"]["rolename"].text()));
    m_aftermath.movesSearchPath = true;
    if (tree["authrole"] || tree["schemaElts"]) {
        report(StatementClass::Access,
               tree["schemaElts"] ? "creates objects in a new schema" : "gives a role a schema");
    }
    for (const Node element : tree["schemaElts"]) {
        judge(element);
    }
}

} // namespace countersign::classify
