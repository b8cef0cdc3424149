#pragma once

#include "classify/Classifier.h"
#include "classify/References.h"
#include "classify/SecretList.h"
#include "classify/TypesInPlay.h"
#include "classify/Unit.h"
#include "sql/Parser.h"

#include <list>

namespace countersign::classify {

/// Where in a statement's reach something happens.
struct Place {
    /// The last link of the trail that leads here from the statement; none in the statement itself.
    std::optional<std::size_t> link;
    const catalog::SearchPath* searchPath = nullptr;
    /// Within a function, a rule or a trigger, where an effect is not evident from the text.
    bool isHidden = false;
    /// Planned but not executed, which still runs the functions that claim to be safe for that.
    bool isOnlyPlanned = false;
    /// Reached even when the statement is only parsed.
    bool isReachedByParsing = false;
    bool isInTrigger = false;
    /// In a prepared statement or a cursor.
    bool wasPlannedEarlier = false;
};

/// Follows objects through the catalog to all the code that they can run, and records what that code does.
/// It works breadth first from a queue, so each reason takes the shortest trail and no chain can exhaust the stack.
class Tracer {
public:
    /// Without `trustsPaths`, names within functions could be in any schema, whatever a search path says.
    Tracer(const Context& context, const Unit& unit, bool trustsPaths = true);

    [[nodiscard]] const Context& context() const { return m_context; }
    [[nodiscard]] const catalog::Snapshot& snapshot() const { return *m_context.snapshot; }
    [[nodiscard]] const Unit& unit() const { return m_unit; }
    [[nodiscard]] Place start() const { return {.searchPath = &m_unit.searchPath}; }
    Findings& findings() { return m_findings; }
    TypesInPlay& types() { return m_types; }

    /// Extends the trail: "… which VERB `NAME`". Both must outlive the tracer.
    Place through(Place place, std::string_view verb, std::string_view name);
    /// `deed` completes a sentence about whatever the trail ends in.
    void report(const Place& place, model::StatementClass statementClass, std::string_view deed);
    /// As report, for a change of rows or what comes with one.
    void reportRowWork(const Place& place, model::StatementClass statementClass, std::string_view deed);
    /// As report, for what comes with a change of rows only where the schema asks for it. A statement's own text could
    /// aim it at any table or sequence, and no count of rows would show that.
    void reportIncidental(const Place& place, model::StatementClass statementClass, std::string_view deed);
    /// Takes over what was found earlier about an object of the unit's.
    void adopt(const Findings& earlier);
    /// `value` is absent where it is not known.
    void set(const Place& place, const std::string& setting, const std::optional<std::string>& value);

    void read(const catalog::Relation& relation, const Place& place);
    void change(const catalog::Relation& relation, catalog::Command command, const Defaults& defaults,
                const Place& place);
    /// As change, for the code that it sets off but not the change itself.
    void followChange(const catalog::Relation& relation, catalog::Command command, const Defaults& defaults,
                      const Place& place);
    /// For the statement itself, once all that it names has been resolved.
    void judgeBuckets(sql::Node statement);
    /// SELECT … FOR UPDATE and the like, which bring in the policies for UPDATE of what they read.
    void lockRows(const Place& place);
    void run(const catalog::Code& code, const Place& place);
    void followKeys(const catalog::Relation& relation, const Place& place);
    void call(catalog::Oid oid, const Place& place);
    void apply(catalog::Oid oid, const Place& place);
    /// Turning a value into the type.
    void convert(catalog::Oid oid, const Place& place);
    /// Giving a column of the type its value, where the column has no default of its own.
    void fillColumn(catalog::Oid oid, const Place& place);
    /// Code that is not in the catalog: `language` and `source` are as a function's.
    void runSource(std::string_view language, const std::string& source, const Place& place);

    const SecretList& secrets();
    /// Reports those of the relation's sensitive columns that are read.
    void readColumns(const catalog::Relation& relation, const std::function<bool(std::string_view)>& isRead,
                     const Place& place);
    /// `name` is absent where it is not known.
    void readSetting(const std::optional<std::string>& name, const Place& place);
    void readTriggerDefinitions(const Place& place);
    /// Reports the name if it may be that of a TOAST table.
    void readToast(catalog::Name name, const Place& place);

    /// Does `action` only if values of all these types turn out to be in play.
    void whenSupplied(std::vector<catalog::Oid> wanted, std::function<void()> action);
    /// Notes that a statement works on values, and so may cast them or read literals as the types in play.
    void noteExpressions(const References& references, const Place& place);
    /// Keeps a tree alive for as long as the tracer, or reports that the text is unreadable and gives null.
    const sql::Script* parse(std::string text, const Place& place);

    /// Follows all that is still pending. The findings are complete only after this.
    Findings& finish();

    void noteUnqualifiedName() { m_usedSearchPath = true; }
    [[nodiscard]] bool usedSearchPath() const { return m_usedSearchPath; }
    [[nodiscard]] bool hasReadSource() const { return !m_scripts.empty(); }

private:
    struct Link {
        std::optional<std::size_t> previous;
        std::string_view verb;
        std::string_view name;
    };
    struct Conditional {
        std::vector<catalog::Oid> wanted;
        std::function<void()> action;
    };
    enum class Visit { Read, Change, Call, Apply, Convert, Compare };

    bool isFirstVisit(Visit visit, catalog::Oid oid, const Place& place, catalog::Command command = {});
    void noteClock(const Place& place);
    void reportMissing(const Place& place);
    void followConditionals();
    void followCasts();
    void followUntypedValues();
    void followLateConversions();

    [[nodiscard]] std::string subjectAt(const Place& place) const;
    void reveal(const Place& place, std::string_view secret);
    void readColumns(const catalog::Relation& relation, std::span<const int> numbers, const Place& place);
    void readSecretsOf(const catalog::Code& code, const Place& place);
    void readSecretsBehind(const catalog::Function& builtIn, const Place& place);
    void readSecretsCopiedTo(const catalog::Relation& materializedView, const Place& place);
    void followCode(const catalog::Code& code, const Place& place);

    void followRead(const catalog::Relation& relation, const Place& place);
    void followPolicies(const catalog::Relation& relation, catalog::Command command, const Place& place);
    void followHooks(const catalog::Relation& relation, catalog::Command command, const Place& place);
    void followDefaults(const catalog::Relation& relation, const Defaults& defaults, const Place& place);
    void followSpread(const catalog::Relation& relation, catalog::Command command, const Place& place);
    void followBuckets(const catalog::Relation& relation, catalog::Command command, const Place& place);
    void followComparisons(catalog::Oid oid, const Place& place);

    void followFunction(const catalog::Function& function, Place place);
    const catalog::SearchPath* searchPathWithin(const catalog::Function& function, const Place& place);
    void addBodyStatement(sql::Node tree, References& references, const Place& place);
    [[nodiscard]] bool isTrusted(const catalog::Function& function) const;

    const Context& m_context;
    const Unit& m_unit;
    bool m_trustsPaths;
    Findings m_findings;
    TypesInPlay m_types;

    /// Made at first use.
    std::shared_ptr<const SecretList> m_secrets;
    /// The materialized views whose sources have been searched for secrets.
    std::shared_ptr<std::set<catalog::Oid>> m_copies;

    std::vector<Link> m_links;
    std::list<std::function<void()>> m_pending;
    std::vector<Conditional> m_conditionals;
    std::vector<std::pair<const catalog::Relation*, Place>> m_readUnderPolicies;
    std::set<std::tuple<Visit, catalog::Oid, catalog::Command, std::uintptr_t, bool, bool>> m_visited;
    std::map<catalog::Oid, catalog::SearchPath> m_functionPaths;
    std::list<sql::Script> m_scripts;

    /// Where values are first worked on, and where one of open type first appears.
    std::optional<Place> m_firstExpression;
    std::optional<Place> m_firstUntypedValue;
    /// The first code that makes values of a type that it learns only when it runs.
    std::optional<Place> m_firstLateConversion;
    bool m_buildsArrays = false;
    bool m_locksRows = false;
    bool m_storesBuckets = false;
    bool m_usedSearchPath = false;
};

/// Stands for a search path that is not known.
inline const catalog::SearchPath anySchema;

/// "inserts into", "deletes from" and so on.
std::string_view verbOf(catalog::Command command);

} // namespace countersign::classify
