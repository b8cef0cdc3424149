#pragma once

#include "classify/Resolver.h"

namespace countersign::classify {

/// What a statement leaves behind for the later ones of its unit.
struct Aftermath {
    std::vector<Made> made;
    bool movesSearchPath = false;
    /// It ends a transaction or part of one, which undoes SET LOCAL and may remove temporary tables.
    bool unwinds = false;
    bool movesNames = false;
    bool makesUnnamedObjects = false;
};

/// Classifies one statement, by its kind.
class Judge {
public:
    Judge(const Context& context, const Unit& unit, Parameters parameters, bool trustsPaths);

    /// Call it once.
    Classification classify(const sql::Statement& statement);

    [[nodiscard]] Aftermath& aftermath() { return m_aftermath; }
    /// Whether it changes the search path and also runs functions, whose names are looked up only then.
    [[nodiscard]] bool outrunsSearchPath() { return m_aftermath.movesSearchPath && m_tracer.hasReadSource(); }

private:
    using Handler = void (Judge::*)(sql::Node);

    void judge(sql::Node tree);
    void conclude();
    void report(model::StatementClass statementClass, std::string_view deed);
    void resolve(const References& references, const Place& place);
    void addObject(std::string name);

    // Queries, and the statements that wrap them.
    void judgeQuery(sql::Node tree);
    void judgeExplain(sql::Node tree);
    void judgeCopy(sql::Node tree);
    void judgeCall(sql::Node tree);
    void judgeDo(sql::Node tree);

    // The state of the session.
    void judgeTransaction(sql::Node tree);
    void judgeSet(sql::Node tree);
    void judgeTransactionSetting(const std::string& name, sql::Node tree);
    void judgeShow(sql::Node tree);
    void judgeDiscard(sql::Node tree);
    void judgePrepare(sql::Node tree);
    void judgeExecute(sql::Node tree);
    void judgeDeclare(sql::Node tree);
    void judgeFetch(sql::Node tree);
    void judgeForget(sql::Node tree);
    void judgeLock(sql::Node tree);
    void judgeSource(const std::shared_ptr<const Source>& source);
    postgres::Oid parameterTypeOf(sql::Node typeName);

    // DDL and maintenance.
    void judgeDefinition(sql::Node tree);
    void judgeCreateTable(sql::Node tree);
    void judgeCreateTableAs(sql::Node tree);
    void judgeAlterTable(sql::Node tree);
    void judgeCreateIndex(sql::Node tree);
    void judgeDrop(sql::Node tree);
    void judgeTruncate(sql::Node tree);
    void judgeRefresh(sql::Node tree);
    void judgeMaintenance(sql::Node tree);
    void judgeRename(sql::Node tree);
    void judgeCreateSchema(sql::Node tree);
    void define(model::StatementClass statementClass, std::string_view deed, std::string_view tag = {});
    void defineTemporary(std::string_view deed, std::string_view tag);
    void fireEventTriggers(std::string_view tag);
    Made& createTable(sql::Node rangeVar, bool isSelfContained, std::string_view tag);
    /// For a table whose columns are copied from elsewhere, and may be of any of these types.
    void foreseeColumns(Made& table, const std::set<catalog::Oid>& types) const;
    void foreseeColumnsOfQuery();
    void rebuildKeys(catalog::Name table);
    void computeOnRows(catalog::Name table, sql::Node definition);
    void resolveDefinition(sql::Node tree, bool isOnlyPlanned);

    // The objects that DDL names and makes.
    std::vector<const catalog::Relation*> nameRelation(catalog::Name name);
    void nameObjects(sql::Node tree);
    void nameObject(std::string_view objectType, sql::Node object);
    [[nodiscard]] bool isOwnTemporary(catalog::Name name) const;
    Made& make(Made::Kind kind, catalog::Name name);
    void noteWhatItMakes(sql::Node tree);
    void noteRoutine(sql::Node tree);
    /// What some code would do if it ran, with no bearing on this statement.
    Findings foresee(std::string_view name, const std::function<void(Tracer&, const Place&)>& follow) const;
    [[nodiscard]] Findings foresee(std::string_view name, const References& references) const;

    const Context& m_context;
    const Unit& m_unit;
    Parameters m_parameters;
    Tracer m_tracer;
    Place m_place;
    std::string_view m_text;
    int m_sourceDepth = 0;
    /// A bound value, a prepared statement or a cursor played a part, so the result is not reusable.
    bool m_usedMoreThanText = false;
    /// It writes whatever its names mean.
    bool m_writesEvidently = false;
    Classification m_result;
    Aftermath m_aftermath;
};

} // namespace countersign::classify
