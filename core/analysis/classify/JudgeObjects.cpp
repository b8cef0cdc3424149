#include "classify/Judge.h"
#include "sql/Options.h"
#include "sql/Quoting.h"
#include "sql/Words.h"

namespace countersign::classify {

using catalog::Name;
using catalog::Relation;
using sql::Node;
using sql::Words;

namespace {

/// Where an unqualified name is created, if the search path is known.
std::string_view creationSchema(const catalog::SearchPath& path)
{
    if (path) {
        for (const std::string& schema : *path) {
            if (schema != "pg_catalog" && !catalog::isTemporarySchema(schema)) {
                return schema;
            }
        }
    }
    return {};
}

template <typename Item>
std::vector<std::string> qualifiedNames(const std::vector<const Item*>& found, Name name)
{
    std::vector<std::string> names;
    std::ranges::transform(found, std::back_inserter(names), &Item::qualifiedName);
    return names.empty() ? std::vector{sql::quoteQualified(name.schema, name.name)} : names;
}

References callOf(Node functionName)
{
    return {.calls = {{.name = nameOf(functionName), .takesAnyArguments = true}}};
}

} // namespace

std::vector<const Relation*> Judge::nameRelation(Name name)
{
    m_result.usesCatalog = true;
    if (name.schema.empty()) {
        m_tracer.noteUnqualifiedName();
    }
    std::vector<const Relation*> found = m_tracer.snapshot().relations(name, m_unit.searchPath);
    if (found.size() > 1 && m_unit.searchPath && !m_unit.namesMayHaveMoved) {
        found.resize(1);
    }
    if (const auto made = m_unit.madeAs(name); found.empty() && !made.empty() && name.schema.empty()) {
        name.schema = made.front()->schema.empty() ? creationSchema(m_unit.searchPath) : made.front()->schema;
    }
    for (std::string& object : qualifiedNames(found, name)) {
        addObject(std::move(object));
    }
    return found;
}

void Judge::nameObjects(Node tree)
{
    const Node created = tree.is("ViewStmt")        ? tree["view"]
                         : tree.is("CreateSeqStmt") ? tree["sequence"]
                                                    : tree["typevar"];
    if (created || tree.is("CreateFunctionStmt") || tree.is("CreateSchemaStmt") || tree.is("CreateForeignTableStmt")) {
        return;
    }
    sql::walk(tree, [this](Node node) {
        if (node.is("RangeVar")) {
            nameRelation(nameOfRelation(node));
        }
        return !isQuery(node);
    });
    std::string_view objectType;
    for (const std::string_view field : {"objtype", "objectType", "renameType"}) {
        objectType = tree[field] ? tree[field].text() : objectType;
    }
    for (const Node object : tree["objects"]) {
        nameObject(objectType, object);
    }
    nameObject(objectType, tree["object"] ? tree["object"] : tree["func"]);
    if (tree.is("AlterEnumStmt") || tree.is("AlterDomainStmt")) {
        nameObject("OBJECT_TYPE", tree["typeName"]);
    }
}

void Judge::nameObject(std::string_view objectType, Node object)
{
    constexpr Words relations(
        "OBJECT_TABLE OBJECT_VIEW OBJECT_MATVIEW OBJECT_INDEX OBJECT_SEQUENCE OBJECT_FOREIGN_TABLE");
    constexpr Words partsOfRelations("OBJECT_COLUMN OBJECT_POLICY OBJECT_TRIGGER OBJECT_RULE OBJECT_TABCONSTRAINT");
    const catalog::Snapshot& snapshot = m_tracer.snapshot();
    const Name name = nameOf(object.is("ObjectWithArgs") ? object["objname"]
                             : object.is("TypeName")     ? object["names"]
                                                         : object);
    std::vector<std::string> names;
    if (object.is("String")) {
        names = {sql::quoteIdentifier(object.text())};
    } else if (name.name.empty()) {
        return;
    } else if (relations.contains(objectType)) {
        nameRelation(name);
    } else if (partsOfRelations.contains(objectType)) {
        const std::vector<std::string_view> parts = object.names();
        nameRelation({parts.size() > 2 ? parts[parts.size() - 3] : "", name.schema});
    } else {
        m_tracer.noteUnqualifiedName();
        names = object.is("ObjectWithArgs") ? qualifiedNames(snapshot.functions(name, m_unit.searchPath), name)
                                            : qualifiedNames(snapshot.types(name, m_unit.searchPath), name);
    }
    for (std::string& qualified : names) {
        addObject(std::move(qualified));
    }
}

/// Whether the name can mean nothing but a temporary table of the session's, or an index on one.
bool Judge::isOwnTemporary(Name name) const
{
    std::vector<const Relation*> found = m_tracer.snapshot().relations(name, m_unit.searchPath);
    if (found.size() > 1 && m_unit.searchPath && !m_unit.namesMayHaveMoved) {
        found.resize(1);
    }
    const std::vector<const Made*> made = m_unit.madeAs(name);
    const auto isKind = [](Made::Kind kind) { return [kind](const Made* object) { return object->kind == kind; }; };
    const bool exists =
        !found.empty() || name.schema == "pg_temp" || std::ranges::any_of(made, isKind(Made::Kind::TemporaryTable));
    return exists && std::ranges::all_of(found, &Relation::isTemporary) &&
           std::ranges::none_of(made, isKind(Made::Kind::Table));
}

Made& Judge::make(Made::Kind kind, Name name)
{
    if (name.schema.empty()) {
        m_tracer.noteUnqualifiedName();
    }
    const std::string qualified =
        sql::quoteQualified(name.schema.empty() ? creationSchema(m_unit.searchPath) : name.schema, name.name);
    std::erase(m_result.objects, qualified);
    m_result.objects.push_back(qualified);
    return m_aftermath.made.emplace_back(Made{kind, std::string(name.schema), std::string(name.name)});
}

void Judge::noteWhatItMakes(Node tree)
{
    References code;
    if (tree.is("CreateFunctionStmt")) {
        noteRoutine(tree);
    } else if (tree.is("ViewStmt")) {
        code.addNested(tree["query"]);
        Made& view = make(Made::Kind::View, nameOfRelation(tree["view"]));
        view.onUse = foresee(view.name, code);
    } else if (tree.is("CreateTrigStmt") || tree.is("RuleStmt")) {
        code = tree["funcname"] ? callOf(tree["funcname"]) : References();
        for (const Node part : {tree["whenClause"], tree["whereClause"], tree["actions"]}) {
            code.addNested(part);
        }
        const Name table = nameOfRelation(tree["relation"]);
        m_aftermath.made.push_back({.schema = std::string(table.schema),
                                    .name = std::string(table.name),
                                    .onChange = foresee(table.name, code)});
    } else if (tree.is("CreatePolicyStmt") || tree.is("AlterPolicyStmt")) {
        code.addNested(tree["qual"]);
        code.addNested(tree["with_check"]);
        const Name table = nameOfRelation(tree["table"]);
        m_aftermath.made.push_back(
            {.schema = std::string(table.schema), .name = std::string(table.name), .onUse = foresee(table.name, code)});
    } else if (tree.is("CreateDomainStmt")) {
        code.addDefinition(tree);
        Made& domain = make(Made::Kind::Other, nameOf(tree["domainname"]));
        domain.onUse = foresee(domain.name, code);
    } else if (tree.is("DefineStmt")) {
        for (const Node option : tree["definition"]) {
            const std::string_view role = option["defname"].text();
            if (role.ends_with("func") || role == "function" || role == "procedure") {
                code.calls.push_back(callOf(option["arg"]["names"]).calls.front());
            }
        }
        Made& defined = make(Made::Kind::Other, nameOf(tree["defnames"]));
        defined.onUse = foresee(defined.name, code);
    } else if (tree.is("CreateEnumStmt") || tree.is("CreateRangeStmt")) {
        make(Made::Kind::Other, nameOf(tree["typeName"]));
    } else if (tree.is("CreateSeqStmt") || tree.is("CompositeTypeStmt")) {
        make(Made::Kind::Other, nameOfRelation(tree[tree.is("CreateSeqStmt") ? "sequence" : "typevar"]));
    } else if (tree.is("CreateForeignTableStmt")) {
        Made& table = make(Made::Kind::Table, nameOfRelation(tree["base"]["relation"]));
        table.onUse.add(model::StatementClass::Opaque,
                        shown(table.name) + " is a foreign table, whose other side the gate cannot see");
    } else if (Words("CreateExtensionStmt AlterExtensionStmt ImportForeignSchemaStmt").contains(tree.type())) {
        m_aftermath.makesUnnamedObjects = true;
    }
}

void Judge::noteRoutine(Node tree)
{
    Made& routine = make(Made::Kind::Routine, nameOf(tree["funcname"]));
    routine.onUse = foresee(routine.name, [&](Tracer& tracer, const Place& place) {
        References parts;
        parts.addDefinition(tree["parameters"]);
        const Node body = tree["sql_body"];
        parts.addNested(body.is("ReturnStmt") ? body["returnval"] : body);
        Resolver(tracer, parts, place).resolve();
        if (!body) {
            const Node options = tree["options"];
            tracer.runSource(sql::optionNamed(options, "language")["arg"].text(),
                             std::string(sql::optionNamed(options, "as")["arg"].at(0).text()), place);
        }
    });
}

Findings Judge::foresee(std::string_view name, const std::function<void(Tracer&, const Place&)>& follow) const
{
    Tracer tracer(m_context, m_unit);
    follow(tracer, tracer.through({.searchPath = &anySchema, .isHidden = true}, "uses", name));
    return std::move(tracer.finish());
}

Findings Judge::foresee(std::string_view name, const References& references) const
{
    return foresee(name, [&](Tracer& tracer, const Place& place) { Resolver(tracer, references, place).resolve(); });
}

} // namespace countersign::classify
