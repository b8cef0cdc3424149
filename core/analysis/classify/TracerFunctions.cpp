#include "classify/Circumstances.h"
#include "classify/CompiledFunctions.h"
#include "classify/Resolver.h"
#include "classify/Settings.h"
#include "classify/Tracer.h"
#include "sql/Options.h"
#include "sql/Plpgsql.h"
#include "sql/Quoting.h"
#include "sql/Scanner.h"

namespace countersign::classify {

using catalog::Function;
using catalog::Oid;
using model::StatementClass;

void Tracer::call(Oid oid, const Place& place)
{
    const Function* function = snapshot().function(oid);
    if (!function) {
        reportMissing(place);
        return;
    }
    for (const Oid type : function->resultTypes) {
        m_types.addValue(type);
    }
    for (const Oid type : function->argumentTypes) {
        convert(type, place);
    }
    if (isTrusted(*function)) {
        m_findings.hasSideEffects = true;
        return;
    }
    const bool staysUncalled = place.isOnlyPlanned && function->volatility == catalog::Volatility::Volatile;
    if (const auto does = outletOf(*function, snapshot()); does && !staysUncalled) {
        report(through(place, "calls", function->name), StatementClass::Opaque, *does);
        return;
    }
    if (const auto conduct = conductOf(*function, snapshot())) {
        if (!m_firstLateConversion && populatesRecord(function->name)) {
            m_firstLateConversion = through(place, "calls", function->name);
            m_firstLateConversion->isHidden = true;
        }
        m_findings.hasSideEffects = m_findings.hasSideEffects || hasSideEffects(*function);
        m_findings.isVolatile = m_findings.isVolatile || function->volatility == catalog::Volatility::Volatile;
        if (conduct->statementClass != StatementClass::Read && !staysUncalled) {
            const Place inside = through(place, "calls", function->name);
            if (conduct->comesWithRows) {
                reportIncidental(inside, conduct->statementClass, conduct->description);
            } else {
                report(inside, conduct->statementClass, conduct->description);
            }
        }
        if (catalog::isBuiltIn(oid)) {
            readSecretsBehind(*function, place);
            m_findings.dependsOnSession = m_findings.dependsOnSession || isSessionFunction(function->name);
            // With two arguments, age is a plain difference.
            if (isClockFunction(function->name) && function->volatility != catalog::Volatility::Immutable) {
                noteClock(place);
            }
            return;
        }
    }
    if (isFirstVisit(Visit::Call, oid, place)) {
        m_pending.emplace_back(
            [this, function, place] { followFunction(*function, through(place, "calls", function->name)); });
    }
}

bool Tracer::isTrusted(const Function& function) const
{
    return std::ranges::any_of(m_context.trustedFunctions, [&](const std::string& trusted) {
        return trusted == function.schema + '.' + function.name || trusted == function.qualifiedName();
    });
}

void Tracer::followFunction(const Function& function, Place place)
{
    place.isHidden = true;
    place.isOnlyPlanned = false;
    if (function.argumentDefaults) {
        run(*function.argumentDefaults, place);
    }
    for (const catalog::Setting& setting : function.settings) {
        if (!isHarmlessValue(setting.name, setting.value)) {
            report(place, StatementClass::Opaque, "changes the setting " + shown(setting.name));
        }
    }
    for (const Oid support : function.supportFunctions) {
        call(support, place);
    }
    if (function.language != "sql" && function.language != "plpgsql") {
        return;
    }
    place.searchPath = searchPathWithin(function, place);
    for (const Oid type : function.argumentTypes) {
        m_types.addValue(type);
    }
    bool convertsLate = function.language == "plpgsql";
    for (const Oid oid : function.resultTypes) {
        convert(oid, place);
        const catalog::Type* type = snapshot().type(oid);
        convertsLate = convertsLate || (type && type->kind == catalog::TypeKind::Pseudo);
    }
    if (convertsLate) {
        m_firstLateConversion = m_firstLateConversion.value_or(place);
    }
    if (function.storedBody) {
        run(*function.storedBody, place);
    } else {
        runSource(function.language, function.source, place);
    }
}

const catalog::SearchPath* Tracer::searchPathWithin(const Function& function, const Place& place)
{
    if (!m_trustsPaths) {
        return &anySchema;
    }
    const auto own = std::ranges::find(function.settings, "search_path", &catalog::Setting::name);
    if (own != function.settings.end()) {
        return &m_functionPaths.try_emplace(function.oid, parseSearchPath(own->value)).first->second;
    }
    // Under another role, `$user` is another schema, and other schemas are open.
    const bool changesRole =
        function.isSecurityDefiner || std::ranges::any_of(function.settings, movesSearchPath, &catalog::Setting::name);
    return changesRole ? &anySchema : place.searchPath;
}

void Tracer::runSource(std::string_view language, const std::string& source, const Place& place)
{
    std::optional<sql::PlpgsqlBody> body;
    if (language == "sql") {
        body = sql::PlpgsqlBody{.statements = {source}};
    } else if (language == "plpgsql") {
        body = sql::parsePlpgsql(source);
    }
    if (!body) {
        report(place, StatementClass::Opaque, "has a body that the gate cannot read");
        return;
    }
    if (body->runsDynamicSql) {
        report(place, StatementClass::Opaque, "runs SQL that is put together at run time");
    }
    if (body->usesForeignCursor) {
        report(place, StatementClass::Opaque, "fetches from a cursor that may have been opened elsewhere");
    }
    for (const std::vector<std::string>& parts : body->borrowedTypes) {
        const catalog::Name name{parts.size() > 1 ? std::string_view(parts[parts.size() - 2]) : "", parts.back()};
        for (const catalog::Relation* relation : snapshot().relations(name, anySchema)) {
            m_types.addValue(relation->rowType);
            convert(relation->rowType, place);
        }
    }
    References references;
    for (std::string& text : body->statements) {
        if (const sql::Script* script = parse(std::move(text), place)) {
            for (const sql::Statement& statement : script->statements()) {
                addBodyStatement(statement.tree(), references, place);
            }
        }
    }
    if (references.into) {
        report(place, StatementClass::Opaque, "creates a table");
    }
    Resolver(*this, references, place).resolve();
}

void Tracer::addBodyStatement(sql::Node tree, References& references, const Place& place)
{
    if (isQuery(tree)) {
        references.addNested(tree);
    } else if (tree.is("CallStmt")) {
        references.addNested(tree["funccall"]);
    } else if (tree.is("VariableSetStmt") && tree["name"]) {
        const sql::Node value = tree["args"];
        set(place, sql::lowerCase(tree["name"].text()), value ? std::optional(sql::valueText(value)) : std::nullopt);
    } else if (tree.is("NotifyStmt")) {
        report(place, StatementClass::Write, "notifies other connections");
    } else if (tree.is("TransactionStmt")) {
        m_findings.endsTransaction = true;
        report(place, StatementClass::Opaque, "ends the transaction");
    } else if (tree.is("TruncateStmt")) {
        const catalog::Name first = nameOfRelation(tree["relations"].at(0));
        report(place, StatementClass::Opaque, "empties " + shown(sql::quoteQualified(first.schema, first.name)));
    } else if (tree.is("VariableShowStmt")) {
        readSetting(std::string(tree["name"].text()), place);
    } else {
        report(place, StatementClass::Opaque, "runs a command other than a query");
    }
}

} // namespace countersign::classify
