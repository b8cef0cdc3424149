#include "catalog/Loader.h"

#include "catalog/Contents.h"
#include "catalog/Fields.h"
#include "embedded/catalog.h"
#include "postgres/Savepoint.h"

#include <algorithm>
#include <functional>
#include <sstream>

namespace countersign::catalog {

namespace {

namespace queries = embedded::catalog;

using Schemas = std::unordered_map<Oid, std::string>;

/// `letters` spells Select, Insert, Update and Delete as the catalog in question does.
std::optional<Command> commandOf(char letter, std::string_view letters)
{
    const std::size_t index = letters.find(letter);
    return index == std::string_view::npos ? std::nullopt : std::optional(static_cast<Command>(index));
}

/// Fills one half of a snapshot. Rows about an object that is missing, as another session's are, are passed over.
class ContentsLoader {
public:
    ContentsLoader(postgres::Backend& backend, const Schemas& schemas, Contents& contents)
        : m_backend(backend)
        , m_schemas(schemas)
        , m_contents(contents)
    {
    }

    void loadBuiltIn()
    {
        m_range = {"0", "16383"};
        loadNamedObjects();
        for (const auto& entry : m_contents.functions.all()) {
            if (entry.second.language == "internal") {
                m_contents.functionsBySymbol[entry.second.source].push_back(&entry.second);
            }
        }
    }

    void loadOwn()
    {
        m_range = {"16384", "4294967295"};
        loadNamedObjects();
        forEachRow(queries::constraints, [this](Fields& row) { addConstraint(row); });
        forEachRow(queries::casts, [this](Fields& row) {
            m_contents.casts.push_back({row.number(), row.number(), row.number(), row.letter<CastContext>()});
        });
        forEachRow(queries::eventTriggers, [this](Fields& row) { addEventTrigger(row); });
        extend(m_contents.relations, queries::inheritance, [this](Relation& child, Fields& row) {
            if (Relation* parent = m_contents.relations.find(row.number())) {
                child.parents.push_back(parent->oid);
                parent->children.push_back(child.oid);
            }
        });
        extend(m_contents.relations, queries::keyExpressions, [](Relation& relation, Fields& row) {
            Code& code = relation.keyExpressions.emplace_back(row.code());
            std::ranges::copy(row.numbers(), std::back_inserter(code.functions));
        });
        extend(m_contents.relations, queries::rules, [](Relation& relation, Fields& row) {
            relation.rules.push_back({row.text(), commandOf(row.letter(), "1324").value(), row.code()});
        });
        extend(m_contents.relations, queries::policies, [](Relation& relation, Fields& row) {
            relation.policies.push_back({row.text(), commandOf(row.letter(), "rawd"), row.code()});
        });
        extend(m_contents.relations, queries::triggers, addTrigger);
        extend(m_contents.functions, queries::functionSettings, [](Function& function, Fields& row) {
            function.settings.push_back({row.text(), row.text()});
        });
        extend(m_contents.types, queries::operatorClasses,
               [](Type& type, Fields& row) { type.supportFunctions.push_back(row.number()); });
    }

private:
    void forEachRow(std::string_view query, const std::function<void(Fields&)>& read)
    {
        postgres::Result result = m_backend.query(query, m_range);
        for (postgres::Row& row : result.rows) {
            Fields fields(row);
            read(fields);
        }
    }

    /// For rows that start with the OID, schema and name of a new object.
    template <typename Item>
    void fill(Index<Item>& index, std::string_view query, void (*read)(Item&, Fields&))
    {
        forEachRow(query, [&](Fields& row) {
            Item item;
            item.oid = row.number();
            const auto schema = m_schemas.find(row.number());
            if (schema != m_schemas.end()) {
                item.schema = schema->second;
                item.name = row.text();
                read(item, row);
                m_contents.hasTemporaryObjects = m_contents.hasTemporaryObjects || item.isTemporary();
                index.add(std::move(item));
            }
        });
    }

    /// For rows that start with the OID of an object that is already there.
    template <typename Item, typename Read>
    void extend(Index<Item>& index, std::string_view query, Read read)
    {
        forEachRow(query, [&](Fields& row) {
            if (Item* item = index.find(row.number())) {
                read(*item, row);
            }
        });
    }

    void loadNamedObjects()
    {
        fill(m_contents.relations, queries::relations, readRelation);
        fill(m_contents.functions, queries::functions, readFunction);
        fill(m_contents.operators, queries::operators, readOperator);
        fill(m_contents.types, queries::types, readType);
        extend(m_contents.relations, queries::columns, [](Relation& relation, Fields& row) {
            relation.columns.push_back(
                {row.text(), static_cast<int>(row.number()), row.number(), row.flag(), row.optionalCode()});
        });
    }

    static void readRelation(Relation& relation, Fields& row)
    {
        relation.kind = row.letter<RelationKind>();
        relation.rowType = row.number();
        relation.hasRowSecurity = row.flag();
        relation.foreignHandler = row.number();
        relation.runsProgram = row.flag();
    }

    static void readFunction(Function& function, Fields& row)
    {
        function.kind = row.letter<FunctionKind>();
        function.volatility = row.letter<Volatility>();
        function.language = row.text();
        function.source = row.text();
        function.storedBody = row.optionalCode();
        function.argumentTypes = row.numbers();
        function.resultTypes = row.numbers();
        function.defaultCount = row.number();
        function.argumentDefaults = row.optionalCode();
        function.isVariadic = row.flag();
        function.isSecurityDefiner = row.flag();
        function.extension = row.text();
        function.supportFunctions = row.numbers();
    }

    static void readOperator(Operator& item, Fields& row)
    {
        item.left = row.number();
        item.right = row.number();
        item.function = row.number();
        item.substitutes = row.numbers();
    }

    static void readType(Type& type, Fields& row)
    {
        type.kind = row.letter<TypeKind>();
        type.inner = row.number();
        type.arrayType = row.number();
        type.relation = row.number();
        type.defaultValue = row.optionalCode();
        type.supportFunctions = row.numbers();
    }

    static void addTrigger(Relation& relation, Fields& row)
    {
        enum Bit : Oid { Before = 2, Insert = 4, Delete = 8, Update = 16, Truncate = 32, Instead = 64 };
        Trigger& trigger = relation.triggers.emplace_back(Trigger{.name = row.text(), .function = row.number()});
        const Oid bits = row.number();
        for (const auto& [bit, command] : {std::pair{Insert, Command::Insert},
                                           {Delete, Command::Delete},
                                           {Update, Command::Update},
                                           {Truncate, Command::Truncate}}) {
            if ((bits & bit) != 0) {
                trigger.events.push_back(command);
            }
        }
        trigger.isInstead = (bits & Instead) != 0;
        trigger.isBefore = (bits & Before) != 0;
        trigger.condition = row.code();
        trigger.hasCredentials = row.flag();
    }

    void addConstraint(Fields& row)
    {
        Relation* relation = m_contents.relations.find(row.number());
        Type* domain = m_contents.types.find(row.number());
        const char kind = row.letter();
        Code check = row.code();
        if (domain) {
            domain->checks.push_back(std::move(check));
        } else if (relation && kind == 'c') {
            relation->checks.push_back(std::move(check));
        } else if (Relation* referenced = relation ? m_contents.relations.find(row.number()) : nullptr) {
            referenced->referencedBy.push_back({relation->oid, row.letter<KeyAction>(), row.letter<KeyAction>()});
        }
    }

    void addEventTrigger(Fields& row)
    {
        EventTrigger& trigger = m_contents.eventTriggers.emplace_back(EventTrigger{row.text(), row.number()});
        std::istringstream tags(row.text());
        for (std::string tag; std::getline(tags, tag, ',');) {
            trigger.tags.push_back(tag);
        }
        trigger.belongsToSuperuser = row.flag();
    }

    postgres::Backend& m_backend;
    const Schemas& m_schemas;
    Contents& m_contents;
    std::vector<postgres::Value> m_range;
};

Schemas loadSchemas(postgres::Backend& backend)
{
    Schemas schemas;
    postgres::Result result = backend.query(queries::schemas);
    for (postgres::Row& row : result.rows) {
        Fields fields(row);
        const Oid oid = fields.number();
        schemas.emplace(oid, fields.text());
    }
    return schemas;
}

std::shared_ptr<const Contents> loadBuiltIn(postgres::Backend& backend, const Schemas& schemas,
                                            const Snapshot* previous)
{
    postgres::Result result = backend.query(queries::server);
    Fields server(result.rows.at(0));
    auto contents = std::make_shared<Contents>();
    contents->serverVersion = static_cast<int>(server.number());
    contents->fingerprint = server.text();
    if (previous && previous->builtIn()->fingerprint == contents->fingerprint) {
        return previous->builtIn();
    }
    ContentsLoader(backend, schemas, *contents).loadBuiltIn();
    return contents;
}

std::string queryFingerprint(postgres::Backend& backend)
{
    backend.query(queries::settings);
    return backend.query(queries::fingerprint).rows.at(0).at(0).value();
}

} // namespace

std::shared_ptr<const Snapshot> load(postgres::Backend& backend, std::shared_ptr<const Snapshot> previous)
{
    const postgres::Savepoint scope(backend);
    auto own = std::make_shared<Contents>();
    own->fingerprint = queryFingerprint(backend);
    const Schemas schemas = loadSchemas(backend);
    for (postgres::Row& row : backend.query(queries::superusers).rows) {
        own->superusers.push_back(Fields(row).text());
    }
    ContentsLoader(backend, schemas, *own).loadOwn();
    return std::make_shared<const Snapshot>(loadBuiltIn(backend, schemas, previous.get()), std::move(own));
}

std::string fingerprint(postgres::Backend& backend)
{
    const postgres::Savepoint scope(backend);
    return queryFingerprint(backend);
}

} // namespace countersign::catalog
