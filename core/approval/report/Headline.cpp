#include "report/Headline.h"

#include "model/Secrets.h"
#include "report/AccessWording.h"
#include "report/Deed.h"
#include "report/SchemaDeeds.h"
#include "report/Visible.h"
#include "report/Wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace countersign::report {
namespace {

using model::Basis;
using model::RowAction;
using model::StatementClass;

constexpr std::size_t deedsInHeadline = 2;

/// A sum of row counts, which is only as sure as its least sure part.
class Tally {
public:
    void add(const model::RowChange& change)
    {
        m_relations.push_back(change.relation);
        m_hasUnknown = m_hasUnknown || !change.count || change.basis == Basis::Unknown;
        m_hasEstimate = m_hasEstimate || change.basis == Basis::Estimated;
        m_count += std::clamp<std::int64_t>(change.count.value_or(0), 0, INT64_MAX - m_count);
    }

    const std::vector<std::string>& relations() const { return m_relations; }
    bool isEmpty() const { return m_relations.empty(); }
    bool isCertainlyZero() const { return m_count == 0 && !m_hasUnknown && !m_hasEstimate; }

    std::string rows() const
    {
        if (m_hasUnknown) {
            return "an unknown number of rows";
        }
        return (m_hasEstimate ? "about " : "") + quantity(m_count, "row");
    }

    std::string shortRows() const { return m_hasUnknown ? "uncounted rows" : rows(); }

    std::string more() const
    {
        return (m_hasUnknown ? "an unknown number"
                             : figure(m_count, m_hasEstimate ? Basis::Estimated : Basis::Counted)) +
               " more";
    }

private:
    std::vector<std::string> m_relations;
    std::int64_t m_count = 0;
    bool m_hasUnknown = false;
    bool m_hasEstimate = false;
};

void addDiscards(Deeds& deeds, const model::Impact& impact, bool areDropped)
{
    std::vector<std::string> relations;
    Tally lost;
    for (const model::Discard& discard : impact.discards) {
        if (discard.dropsRelation != areDropped || std::ranges::count(relations, discard.relation) > 0) {
            continue;
        }
        relations.push_back(discard.relation);
        const auto change = std::ranges::find_if(impact.rows, [&](const model::RowChange& candidate) {
            return candidate.relation == discard.relation && candidate.action == RowAction::Delete;
        });
        lost.add(change == impact.rows.end() ? model::RowChange{} : *change);
    }
    if (relations.empty()) {
        return;
    }
    const bool isOne = relations.size() == 1;
    const std::string names = isOne ? nameList(relations) : quantity(std::ssize(relations), "table");
    deeds.push_back({fmt::format("{} {}{} {}", areDropped ? "Drops" : "Empties", names, isOne ? ", losing" : " holding",
                                 lost.rows()),
                     fmt::format("{} {}", areDropped ? "Drop" : "Empty", names)});
}

/// Changes that are known to touch no row go to `idle`, to be mentioned last.
void addRows(Deeds& deeds, Deeds& idle, const model::Impact& impact, RowAction action, std::string_view verb)
{
    Tally all;
    Tally direct;
    Tally cascaded;
    for (const model::RowChange& change : impact.rows) {
        const bool isDiscarded = std::ranges::count(impact.discards, change.relation, &model::Discard::relation) > 0;
        if (change.action == action && (!isDiscarded || action != RowAction::Delete)) {
            all.add(change);
            (change.through.empty() ? direct : cascaded).add(change);
        }
    }
    if (direct.isEmpty() && cascaded.isCertainlyZero()) {
        return;
    }
    const Tally& lead = direct.isEmpty() ? cascaded : direct;
    std::string sentence = fmt::format("{}s {} {} {}", verb, lead.rows(), action == RowAction::Insert ? "into" : "of",
                                       nameList(lead.relations()));
    if (direct.isEmpty()) {
        sentence += " through foreign keys";
    } else if (!cascaded.isCertainlyZero()) {
        sentence += fmt::format(", and {} through foreign keys", cascaded.more());
    }
    (all.isCertainlyZero() ? idle : deeds).push_back({sentence, fmt::format("{} {}", verb, all.shortRows())});
}

void addSecrets(Deeds& deeds, const model::Request& request)
{
    for (const model::Statement& statement : request.statements) {
        for (std::string& secret : model::secretsReadBy(statement)) {
            std::erase(secret, '`');
            deeds.push_back({"Reads the secret " + nameList({secret}), "Read a secret"});
        }
    }
}

/// The statements of one class that neither the row counts nor the rehearsal speak for.
void addStatements(Deeds& deeds, const model::Request& request, StatementClass statementClass)
{
    const model::Impact& impact = request.evidence.impact;
    for (std::size_t index = 0; index < request.statements.size(); ++index) {
        const model::Statement& statement = request.statements[index];
        if (statement.statementClass != statementClass ||
            (model::onlyReadsSecrets(statement) && !isDefinition(statement))) {
            continue;
        }
        const auto isNamed = [&](const model::RowChange& change) {
            return statement.objects.empty() || std::ranges::count(statement.objects, change.relation) > 0;
        };
        const bool isCounted = std::ranges::count(impact.discards, index, &model::Discard::statement) > 0 ||
                               (isRowStatement(statement) && std::ranges::any_of(impact.rows, isNamed));
        if (!isCounted && !isInSchemaChanges(statement, request)) {
            deeds.push_back(deedOf(statement));
        }
    }
}

/// Worst first, and never empty. `seen` is what the access check has to say.
Deeds deedsOf(const model::Request& request, const Deeds& seen)
{
    const bool isAlarming = toneOf(request.evidence.access) == Tone::Risk;
    const model::Impact& impact = request.evidence.impact;
    const SchemaDeeds schema(impact);
    Deeds deeds;
    Deeds idle;
    const auto add = [&deeds](const Deeds& more) { deeds.insert(deeds.end(), more.begin(), more.end()); };
    addDiscards(deeds, impact, true);
    addDiscards(deeds, impact, false);
    add(schema.losses);
    addStatements(deeds, request, StatementClass::Destructive);
    // What is taken along follows the drop that takes it.
    const bool dropsLead = deeds.empty() && !schema.takenAlong.empty();
    add(dropsLead ? schema.drops : Deeds());
    add(schema.takenAlong);
    addRows(deeds, idle, impact, RowAction::Delete, "Delete");
    if (isAlarming) {
        // However much else the request destroys, the headline has room for these.
        const auto place = std::min(deeds.size(), deedsInHeadline - 1);
        deeds.insert(deeds.begin() + static_cast<std::ptrdiff_t>(place), seen.begin(), seen.end());
    }
    addSecrets(deeds, request);
    add(schema.stalls);
    addRows(deeds, idle, impact, RowAction::Update, "Update");
    add(dropsLead ? Deeds() : schema.drops);
    add(isAlarming ? Deeds() : seen);
    add(schema.access);
    addStatements(deeds, request, StatementClass::Opaque);
    addStatements(deeds, request, StatementClass::Access);
    add(schema.others);
    addStatements(deeds, request, StatementClass::Schema);
    addRows(deeds, idle, impact, RowAction::Insert, "Insert");
    addStatements(deeds, request, StatementClass::Write);
    add(idle);
    if (deeds.empty()) {
        deeds.push_back(deedOf({.statementClass = request.statementClass}));
    }
    return deeds;
}

/// Deeds that read the same become one, in the place of the first.
Deeds withoutRepeats(const Deeds& deeds)
{
    std::map<std::string, std::int64_t> occurrences;
    Deeds distinct;
    for (const Deed& deed : deeds) {
        if (++occurrences[deed.sentence] == 1) {
            distinct.push_back(deed);
        }
    }
    for (Deed& deed : distinct) {
        if (const std::int64_t count = occurrences.at(deed.sentence); count > 1) {
            deed.sentence += ", in " + quantity(count, "statement");
        }
    }
    return distinct;
}

std::string asClause(std::string sentence)
{
    if (!sentence.empty() && sentence.front() >= 'A' && sentence.front() <= 'Z') {
        sentence.front() = static_cast<char>(sentence.front() - 'A' + 'a');
    }
    return sentence;
}

bool mayChangeOtherRows(const model::Impact& impact)
{
    return !impact.rowsAreComplete && !impact.rows.empty();
}

} // namespace

std::string headline(const model::Request& request)
{
    const Deeds deeds = withoutRepeats(deedsOf(request, accessDeeds(request.evidence.access)));
    std::string text = deeds.front().sentence;
    if (request.evidence.impact.failure) {
        text = "Fails on the twin; as written, " + asClause(text);
    }
    for (std::size_t index = 1; index < std::min(deeds.size(), deedsInHeadline); ++index) {
        text += "; " + asClause(deeds[index].sentence);
    }
    if (deeds.size() > deedsInHeadline) {
        text += "; and " + quantity(static_cast<std::int64_t>(deeds.size() - deedsInHeadline), "more change");
    }
    if (mayChangeOtherRows(request.evidence.impact)) {
        text += "; other rows may change too";
    }
    return text;
}

std::string title(const model::Request& request)
{
    const Deeds deeds = deedsOf(request, {});
    const std::string& label = deeds.front().label;
    return (request.evidence.impact.failure ? "Fails: " + asClause(label) : label) +
           (deeds.size() > 1 || mayChangeOtherRows(request.evidence.impact) ? ", and more" : "");
}

std::string title(const model::RequestSummary& summary)
{
    constexpr std::size_t longestTitle = 60;
    return visibleExcerpt(summary.excerpt, longestTitle);
}

} // namespace countersign::report
