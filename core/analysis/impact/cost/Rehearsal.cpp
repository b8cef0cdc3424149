#include "impact/cost/Rehearsal.h"

#include "catalog/Snapshot.h"
#include "impact/cost/Commits.h"
#include "impact/cost/Preparation.h"
#include "postgres/Savepoint.h"
#include "schema/Watch.h"
#include "sql/Words.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

namespace countersign::impact {

namespace {

using Control = classify::TransactionControl::Kind;

constexpr std::size_t mostRehearsalNotes = 20;

/// Reads change nothing that a later statement could meet, and the twin has no client to copy from or to.
bool isPassedOver(const Line& line)
{
    const auto& found = line.classification;
    if (found.onlyReads()) {
        return found.settings.empty() && !line.tree().is("VariableSetStmt") && !line.tree().is("ConstraintsSetStmt");
    }
    return line.tree().is("CopyStmt") || line.tree().is("FetchStmt");
}

/// Whether the target's rows and sequences could spare a statement the error that it met without them.
bool mayComeFromEmptiness(const Line& line, std::string_view sqlState, bool hasScanned)
{
    const auto tree = line.tree();
    if (line.kind == Line::Kind::Command && !tree.is("CreateTableAsStmt") && !tree.is("RefreshMatViewStmt")) {
        return hasScanned && sql::Words("22* 23* P0*").contains(sqlState);
    }
    // The twin's sequences start afresh, and its materialized views are not populated.
    return hasScanned || sql::Words("23505 22003 55000").contains(sqlState);
}

/// Whether the other statements do the same to the schema with this one as without it.
bool standsApart(const Line& line)
{
    const auto tree = line.tree();
    return sql::Words("AlterRoleStmt AlterRoleSetStmt AlterDatabaseStmt AlterDatabaseSetStmt GrantRoleStmt "
                      "CommentStmt SecLabelStmt")
               .contains(tree.type()) ||
           (tree.is("GrantStmt") && tree["objtype"].text() == "OBJECT_DATABASE");
}

bool mayWrite(const Line& line)
{
    return !line.classification.onlyReads() && line.classification.control.kind == Control::None;
}

/// Names what is committed on the way and is not so in the end, which the diff therefore does not show.
std::optional<std::string> describePassingChanges(const std::vector<model::SchemaStage>& stages,
                                                  const std::vector<model::SchemaChange>& lasting)
{
    std::set<std::string> passing;
    for (const auto& stage : stages) {
        for (const auto& change : stage.changes) {
            if (std::ranges::find(lasting, change) == lasting.end()) {
                passing.insert(fmt::format("the {} {}", change.kind, change.name));
            }
        }
    }
    if (passing.empty()) {
        return std::nullopt;
    }
    return fmt::format("A COMMIT within the batch commits changes that the diff does not show, since later statements "
                       "undo or alter them. They stay if the rest fails, and concern {}.",
                       fmt::join(passing, ", "));
}

std::optional<std::string> describeStandIns(const std::vector<twin::Missing>& missing)
{
    std::set<std::string> extensions;
    for (const auto& lack : missing) {
        if (lack.hasStandIn) {
            extensions.insert(lack.name);
        }
    }
    if (extensions.empty()) {
        return std::nullopt;
    }
    return fmt::format("On the twin, these extensions are stand-ins that send, schedule and answer nothing: {}.",
                       fmt::join(extensions, ", "));
}

/// Keeps a transaction open on the clone, so that locks can be read and a failed statement can be taken back alone.
class Rehearser {
public:
    Rehearser(twin::Clone& clone, const model::Request& request, const classify::Context& context)
        : m_clone(clone)
        , m_backend(clone.backend())
        , m_request(request)
        , m_observer(m_backend)
        , m_hasDiverged(hasRunCode(request) || context.snapshot->hasTemporaryObjects())
    {
    }

    Rehearsal run(const std::vector<Line>& lines)
    {
        const auto before = schema::takePicture(m_backend);
        if (hasRunCode(m_request)) {
            m_result.doubts.emplace_back("Its transaction has run code, which may have done otherwise on the target "
                                         "than on the twin, whose tables are empty.");
        }
        const bool mayRunAlone = m_request.runsAlone || (lines.size() == 1 && !m_request.transaction);
        for (; m_index < lines.size() && !m_result.failure; ++m_index) {
            const auto& line = lines[m_index];
            if (line.classification.control.kind != Control::None) {
                control(line);
                if (line.classification.control.kind == Control::Commit && m_hasUnstagedChanges &&
                    std::ranges::any_of(std::span(lines).subspan(m_index), mayWrite)) {
                    m_terms.stages.push_back({m_index, diffSince(*before).changes});
                    m_hasUnstagedChanges = false;
                }
            } else if (!line.isFaithful && line.needsTwin()) {
                leaveOut(line, "a bound value is known only in binary");
            } else if (line.classification.runsAlone && mayRunAlone) {
                runAlone(line);
            } else if (line.isFaithful && !isPassedOver(line)) {
                runWithin(line);
            }
            m_hasUnstagedChanges = m_hasUnstagedChanges || (mayWrite(line) && line.kind != Line::Kind::Write);
        }
        m_result.diff = diffSince(*before);
        settleTerms();
        if (auto standIns = describeStandIns(m_clone.missing())) {
            m_result.notes.push_back(std::move(*standIns));
        }
        m_result.footprint = m_observer.footprint();
        return std::move(m_result);
    }

private:
    schema::Diff diffSince(const schema::Picture& before)
    {
        auto diff = schema::diffSince(before, m_backend, m_request.statements, twin::ownRolePrefix);
        m_renewed.merge(diff.renewed);
        return diff;
    }

    void settleTerms()
    {
        if (auto passing = describePassingChanges(m_terms.stages, m_result.diff.changes)) {
            m_result.notes.push_back(std::move(*passing));
        }
        if (m_isComparable) {
            m_terms.renewedRelations.assign(m_renewed.begin(), m_renewed.end());
            m_result.terms = std::move(m_terms);
        }
    }

    void control(const Line& line)
    {
        const auto kind = line.classification.control.kind;
        if (kind == Control::Begin || kind == Control::Configure) {
            return;
        }
        if (kind == Control::Commit || kind == Control::Rollback) {
            steer(kind == Control::Commit ? "commit" : "rollback");
            steer("begin read write");
        } else if (kind == Control::Savepoint) {
            m_savepoints.insert(line.classification.control.savepoint);
            steer(line.sql);
        } else if (kind == Control::RollbackTo || m_savepoints.contains(line.classification.control.savepoint)) {
            steer(line.sql);
        }
        m_observer.catchUp();
    }

    void steer(const std::string& command)
    {
        m_backend.query(command);
        m_result.steps->push_back({command, true});
    }

    void runWithin(const Line& line)
    {
        const auto roleUpdates = [&] {
            return line.kind == Line::Kind::Code ? schema::countRoleUpdates(m_backend) : 0;
        };
        const auto earlierUpdates = roleUpdates();
        const auto outcome = attempt(m_clone, line.sql);
        if (outcome.isApplied()) {
            m_result.steps->push_back({line.sql});
            m_terms.roleUpdates += roleUpdates() - earlierUpdates;
            observe(line);
        } else {
            judge(line, outcome);
        }
    }

    void runAlone(const Line& line)
    {
        if (line.kind == Line::Kind::Code && !observeWithoutCommits(line)) {
            return;
        }
        steer("commit");
        const auto outcome = m_clone.apply(line.sql);
        if (outcome.isApplied()) {
            m_result.steps->push_back({line.sql});
        }
        steer("begin read write");
        if (!outcome.isApplied()) {
            judge(line, outcome);
        } else if (line.kind == Line::Kind::Code) {
            m_observer.catchUp();
        } else {
            m_observer.recordLoneCommand(line, m_index);
        }
    }

    /// Each commit gives up the locks, so they are read in a trial in which the code's commits do nothing.
    bool observeWithoutCommits(const Line& line)
    {
        constexpr std::string_view invalidTransactionTermination = "2D000";
        twin::Outcome outcome;
        {
            const postgres::Savepoint trial(m_backend);
            disarmProcedures(m_clone);
            outcome = m_clone.apply(line.tree().is("DoStmt") ? withoutCommits(line.sql) : line.sql);
            if (outcome.isApplied()) {
                observe(line);
            }
        }
        if (outcome.sqlState == invalidTransactionTermination) {
            m_result.isComplete = false;
            m_isComparable = false;
            doubt("commits in a way that hides its locks and rewrites");
        } else if (!outcome.isApplied()) {
            judge(line, outcome);
            return false;
        }
        m_observer.catchUp();
        return true;
    }

    void observe(const Line& line)
    {
        if (m_observer.record(line, m_index) && line.kind == Line::Kind::Code) {
            m_hasDiverged = true;
            doubt("runs code that reads tables. They are empty on the twin, so it may do otherwise on the target");
        }
    }

    void judge(const Line& line, const twin::Outcome& outcome)
    {
        const bool hasScanned = m_observer.catchUp();
        // An enum value that is used before its commit is refused whatever the rows, if the transaction is the same.
        const bool usesNewEnumValue = outcome.sqlState == "55P04" && !m_request.transaction;
        if (outcome.kind == twin::Outcome::Kind::Unknown && !usesNewEnumValue) {
            leaveOut(line, outcome.message);
        } else if (m_hasDiverged || mayComeFromEmptiness(line, outcome.sqlState, hasScanned)) {
            leaveOut(line, fmt::format("it met an error that may come only from the twin's lack of the target's rows "
                                       "or of the client's session ({})",
                                       outcome.message));
        } else {
            m_result.failure = {m_index, outcome.sqlState, outcome.message};
        }
    }

    void leaveOut(const Line& line, std::string_view reason)
    {
        if (line.kind == Line::Kind::Write) {
            return;
        }
        m_hasDiverged = true;
        m_result.isComplete = m_result.isComplete && !line.needsTwin();
        if (standsApart(line)) {
            m_terms.exemptStatements.push_back(m_index);
        } else if (line.needsTwin()) {
            m_isComparable = false;
        }
        doubt(fmt::format("was not rehearsed: {}", reason.substr(0, reason.find_last_not_of('.') + 1)));
    }

    void doubt(std::string_view predicate)
    {
        if (m_result.notes.size() < mostRehearsalNotes) {
            m_result.notes.push_back(fmt::format("Statement {} {}.", m_index + 1, predicate));
            m_result.doubts.push_back(m_result.notes.back());
        }
    }

    twin::Clone& m_clone;
    postgres::Backend& m_backend;
    const model::Request& m_request;
    Observer m_observer;
    /// The clone may differ from the target by now in more than its rows, so that no error proves anything.
    bool m_hasDiverged;
    std::set<std::string> m_savepoints;
    std::size_t m_index = 0;
    model::SchemaTerms m_terms;
    std::set<std::string> m_renewed;
    bool m_hasUnstagedChanges = false;
    bool m_isComparable = true;
    Rehearsal m_result{.isComplete = true, .steps = std::vector<RehearsedStep>()};
};

Rehearsal notRehearsed(std::string_view reason)
{
    return {.notes = {fmt::format("The change was not rehearsed, so its schema diff, locks and table rewrites are "
                                  "unknown. {}",
                                  reason)},
            .doubts = {fmt::format("The change could not be tried against the access rules. {}", reason)}};
}

} // namespace

Rehearsal rehearse(const std::vector<Line>& lines, const model::Request& request, const classify::Context& context,
                   twin::Twin* twin, const std::stop_token& stop)
{
    if (twin == nullptr) {
        return notRehearsed("This target has no twin.");
    }
    if (const auto obstacle = findObstacle(lines, request, context)) {
        return notRehearsed(*obstacle);
    }
    auto cloned = twin->clone(cloneRequestFor(request, context), stop);
    auto* clone = std::get_if<twin::Clone>(&cloned);
    if (clone == nullptr) {
        return notRehearsed(std::get<twin::Unavailable>(cloned).note);
    }
    const auto cutShort = [clone](const std::exception& error) {
        return notRehearsed(fmt::format("The twin could not go on: {}.", clone->cutOffReason().value_or(error.what())));
    };
    try {
        if (const auto obstacle = prepare(*clone, lines, request)) {
            return notRehearsed(*obstacle);
        }
        auto rehearsal = Rehearser(*clone, request, context).run(lines);
        twin->retire(std::move(*clone));
        return rehearsal;
    } catch (const postgres::QueryError& error) {
        return cutShort(error);
    } catch (const postgres::ConnectionError& error) {
        return cutShort(error);
    }
}

} // namespace countersign::impact
