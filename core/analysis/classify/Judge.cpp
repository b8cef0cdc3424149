#include "classify/Judge.h"

#include "sql/Options.h"
#include "sql/Words.h"

#include <unordered_map>

namespace countersign::classify {

using model::StatementClass;
using sql::Node;
using sql::Words;

Judge::Judge(const Context& context, const Unit& unit, Parameters parameters, bool trustsPaths)
    : m_context(context)
    , m_unit(unit)
    , m_parameters(parameters)
    , m_tracer(context, unit, trustsPaths)
    , m_place(m_tracer.start())
{
}

Classification Judge::classify(const sql::Statement& statement)
{
    m_text = statement.text();
    for (const postgres::Oid type : m_parameters.types) {
        m_result.usesCatalog = m_result.usesCatalog || !catalog::isBuiltIn(type);
        m_tracer.types().addValue(type);
        m_tracer.convert(type, m_place);
    }
    judge(statement.tree());
    m_tracer.judgeBuckets(statement.tree());
    conclude();
    return std::move(m_result);
}

void Judge::judge(Node tree)
{
    static const std::unordered_map<std::string_view, Handler> handlers{
        {"ExplainStmt", &Judge::judgeExplain},
        {"CopyStmt", &Judge::judgeCopy},
        {"CallStmt", &Judge::judgeCall},
        {"DoStmt", &Judge::judgeDo},
        {"TransactionStmt", &Judge::judgeTransaction},
        {"VariableSetStmt", &Judge::judgeSet},
        {"VariableShowStmt", &Judge::judgeShow},
        {"DiscardStmt", &Judge::judgeDiscard},
        {"PrepareStmt", &Judge::judgePrepare},
        {"ExecuteStmt", &Judge::judgeExecute},
        {"DeclareCursorStmt", &Judge::judgeDeclare},
        {"FetchStmt", &Judge::judgeFetch},
        {"DeallocateStmt", &Judge::judgeForget},
        {"ClosePortalStmt", &Judge::judgeForget},
        {"LockStmt", &Judge::judgeLock},
        {"CreateStmt", &Judge::judgeCreateTable},
        {"CreateTableAsStmt", &Judge::judgeCreateTableAs},
        {"AlterTableStmt", &Judge::judgeAlterTable},
        {"IndexStmt", &Judge::judgeCreateIndex},
        {"DropStmt", &Judge::judgeDrop},
        {"TruncateStmt", &Judge::judgeTruncate},
        {"RefreshMatViewStmt", &Judge::judgeRefresh},
        {"VacuumStmt", &Judge::judgeMaintenance},
        {"ReindexStmt", &Judge::judgeMaintenance},
        {"ClusterStmt", &Judge::judgeMaintenance},
        {"RenameStmt", &Judge::judgeRename},
        {"AlterObjectSchemaStmt", &Judge::judgeRename},
        {"CreateSchemaStmt", &Judge::judgeCreateSchema},
    };
    if (isQuery(tree)) {
        judgeQuery(tree);
    } else if (const auto handler = handlers.find(tree.type()); handler != handlers.end()) {
        (this->*handler->second)(tree);
    } else if (tree.is("NotifyStmt")) {
        report(StatementClass::Write, "notifies other connections");
    } else if (!Words("ListenStmt UnlistenStmt ConstraintsSetStmt").contains(tree.type())) {
        judgeDefinition(tree);
    }
}

void Judge::conclude()
{
    Findings& findings = m_tracer.finish();
    m_result.readsSecret = !findings.secrets.empty();
    m_result.onlyReadsSecret = m_result.readsSecret && findings.effects.empty();
    // Whoever has a secret has the access that it gives. None is left out, however many reasons there are.
    for (std::string& reason : findings.secrets) {
        findings.effects.push_back({StatementClass::Access, std::move(reason)});
    }
    // A request records the values of the settings that its session has named.
    std::erase_if(findings.settings, [this](const std::string& name) { return m_tracer.secrets().hasSetting(name); });
    m_result.statementClass = findings.strictest();
    m_result.classes = {m_result.statementClass};
    std::ranges::stable_sort(findings.effects, std::greater(), &Finding::statementClass);
    for (const Finding& finding : findings.effects) {
        m_result.classes.insert(finding.statementClass);
        m_result.reasons.push_back(finding.reason);
    }
    m_result.settings.assign(findings.settings.begin(), findings.settings.end());
    m_result.rowEffects = findings.rowEffects;
    m_result.hasOtherEffects = findings.hasOtherEffects || m_result.readsSecret;
    m_result.runsAlone = m_result.runsAlone || findings.endsTransaction;
    m_result.isUnsafeToDescribe = findings.isUnsafeToDescribe;
    m_result.hasUnknownNames = findings.hasUnknownNames;
    m_result.hasSideEffects = findings.hasSideEffects;
    m_result.isVolatile = findings.isVolatile;
    m_result.dependsOnSession = findings.dependsOnSession;
    m_result.readsClock = findings.readsClock;

    m_aftermath.movesSearchPath = m_aftermath.movesSearchPath || findings.movesSearchPath();
    if (findings.has(StatementClass::Opaque)) {
        m_result.catalogChange = CatalogChange::Shared;
        m_aftermath.movesSearchPath = true;
        m_aftermath.movesNames = true;
        m_aftermath.makesUnnamedObjects = true;
    }
    const StatementClass mildest = m_writesEvidently ? StatementClass::Write : StatementClass::Read;
    m_result.wantsSearchPath = m_tracer.usedSearchPath() && !m_unit.searchPath && m_unit.canLearnSearchPath &&
                               m_result.statementClass > mildest;
    const bool leavesTrace =
        m_aftermath.movesSearchPath || m_aftermath.unwinds || m_result.catalogChange != CatalogChange::None;
    m_result.isReusable = !leavesTrace && !m_usedMoreThanText && !m_result.wantsSearchPath &&
                          !(m_tracer.usedSearchPath() && m_unit.searchPath);
}

void Judge::report(StatementClass statementClass, std::string_view deed)
{
    m_writesEvidently = m_writesEvidently || statementClass != StatementClass::Read;
    m_tracer.report(m_place, statementClass, deed);
}

void Judge::resolve(const References& references, const Place& place)
{
    Resolver resolver(m_tracer, references, place, m_parameters);
    resolver.resolve();
    for (const std::string& object : resolver.objects()) {
        addObject(object);
    }
    m_usedMoreThanText = m_usedMoreThanText || resolver.usedBoundValues();
    m_result.usesCatalog = m_result.usesCatalog || !references.relations.empty() || !references.calls.empty() ||
                           !references.operators.empty() || !references.types.empty();
    const bool changesRows =
        references.locksRows || std::ranges::any_of(references.relations, [](const RelationReference& reference) {
            return reference.command != catalog::Command::Select;
        });
    m_writesEvidently = m_writesEvidently || (changesRows && !place.isOnlyPlanned);
}

void Judge::addObject(std::string name)
{
    if (std::ranges::find(m_result.objects, name) == m_result.objects.end()) {
        m_result.objects.push_back(std::move(name));
    }
}

void Judge::judgeQuery(Node tree)
{
    References references;
    references.addStatement(tree);
    if (references.into) {
        references.usesAllColumns = true;
        createTable(references.into["rel"], true, "SELECT INTO");
    }
    resolve(references, m_place);
    if (references.into) {
        foreseeColumnsOfQuery();
    }
    if (references.calls.size() == 1 && references.relations.empty() && references.operators.empty() &&
        references.types.empty()) {
        const CallReference& only = references.calls.front();
        const auto candidates = m_tracer.snapshot().functions(only.name, anySchema);
        m_result.exportsSnapshot = only.name.name == "pg_export_snapshot" && candidates.size() == 1 &&
                                   catalog::isBuiltIn(candidates.front()->oid);
    }
}

void Judge::judgeExplain(Node tree)
{
    m_place.isOnlyPlanned = !sql::isOptionOn(tree["options"], "analyze");
    const Node query = tree["query"];
    judge(query.is("DeclareCursorStmt") ? query["query"] : query);
}

void Judge::judgeCopy(Node tree)
{
    const bool isIncoming = tree["is_from"].flag();
    const bool isProgram = tree["is_program"].flag();
    if (isProgram || tree["filename"]) {
        report(StatementClass::Opaque, isProgram ? "runs a program on the server" : "uses a file on the server");
    } else {
        m_result.copiesFromClient = isIncoming;
    }
    if (tree["query"]) {
        judgeQuery(tree["query"]);
        return;
    }
    References references;
    Defaults defaults;
    // The option DEFAULT lets any value ask for its column's default.
    if (!sql::optionNamed(tree["options"], "default")) {
        defaults = {.areUsed = static_cast<bool>(tree["attlist"]), .exceptNamed = tree["attlist"].names()};
    }
    references.relations.push_back(
        {tree["relation"], isIncoming ? catalog::Command::Insert : catalog::Command::Select, defaults});
    if (!isIncoming && !tree["attlist"]) {
        references.expandedRanges.push_back(tree["relation"]["relname"].text());
    }
    for (const Node column : isIncoming ? Node() : tree["attlist"]) {
        references.mentions.push_back({{}, column.text()});
    }
    references.addNested(tree["whereClause"]);
    resolve(references, m_place);
}

void Judge::judgeCall(Node tree)
{
    References references;
    references.addNested(tree["funccall"]);
    resolve(references, m_place);
}

void Judge::judgeDo(Node tree)
{
    report(StatementClass::Opaque, "runs a block of code");
    const Node language = sql::optionNamed(tree["args"], "language");
    Place inside = m_place;
    inside.isHidden = true;
    m_result.usesCatalog = true;
    m_tracer.runSource(language ? language["arg"].text() : "plpgsql",
                       std::string(sql::optionNamed(tree["args"], "as")["arg"].text()), inside);
    // The block may itself create what it goes on to use.
    m_tracer.finish().hasUnknownNames = false;
}

} // namespace countersign::classify
