#include "impact/Cascade.h"

#include "impact/KeyGraph.h"
#include "impact/Queries.h"
#include "sql/Quoting.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace countersign::impact {

namespace {

constexpr std::int64_t mostFollowedRows = 1'000'000;

// Rows are known by their table and ctid. UNION drops those already met, which ends cycles. Our operators are
// qualified, since the query runs under the client's search path.
constexpr std::string_view closureQuery = R"(
with recursive countersign_reached(stage, relation, place) as (
    ({})
    union
    (with frontier as (select * from countersign_reached) {})
)
select stage, pg_catalog.count(*), pg_catalog.count(*) filter (where is_deleted)
from (select stage, pg_catalog.bool_or(stage operator(pg_catalog.=) any ('{{{}}}'::pg_catalog.int4[]))
                        over (partition by relation, place) as is_deleted
      from countersign_reached) reached
group by stage)";

constexpr std::string_view stepQuery =
    "select {}, c.tableoid, c.ctid from frontier f "
    "join {} p on p.ctid operator(pg_catalog.=) f.place and p.tableoid operator(pg_catalog.=) f.relation "
    "join {} c on {} where f.stage operator(pg_catalog.=) {}";

KeyGraph graphOf(const Selection& selection, Relations& relations)
{
    const auto& target = selection.target;
    if (selection.write.action == model::RowAction::Delete) {
        return KeyGraph::ofDelete(target.table(), relations);
    }
    std::vector<std::string> changed;
    for (const auto& column : relations.columns(target.table())) {
        const auto shown = target.shownAs(column.name);
        if (column.isComputed || (shown && selection.assignmentTo(*shown) != nullptr)) {
            changed.push_back(column.name);
        }
    }
    return KeyGraph::ofUpdate(target.table(), changed, relations);
}

class CascadeCount {
public:
    CascadeCount(const Selection& selection, const Figure& direct, Relations& relations, Prober& prober)
        : m_selection(selection)
        , m_direct(direct)
        , m_relations(relations)
        , m_prober(prober)
        , m_graph(graphOf(selection, relations))
        , m_figures(m_graph.stages().size(), Figure::counted(0))
    {
    }

    std::vector<Consequence> run(const DoubtAbout& doubtAbout)
    {
        if (m_graph.steps().empty()) {
            return {};
        }
        if (const auto failure = m_direct.count ? count() : m_direct.note; !failure.empty()) {
            estimateAll(failure);
        }
        raiseDoubts(doubtAbout);
        return consequences();
    }

private:
    [[nodiscard]] const KeyGraph::Stage& stage(std::size_t index) const { return m_graph.stages()[index]; }

    /// The test that an UPDATE really changes the key of a first stage.
    std::string changesKey(std::size_t index)
    {
        if (m_selection.write.action == model::RowAction::Delete) {
            return "true";
        }
        const auto& columns = m_relations.columns(m_selection.target.named());
        std::vector<std::string> tests;
        for (const auto& name : stage(index).columns) {
            const auto column =
                std::ranges::find(columns, m_selection.target.shownAs(name).value_or(""), &Column::name);
            if (column != columns.end() && !column->isComputed && m_selection.assignmentTo(column->name) == nullptr) {
                continue;
            }
            const auto value = column == columns.end() ? std::nullopt : storedValue(m_selection, *column, m_prober);
            if (!value) {
                m_figures[index].doubt("only the execution can tell which keys change");
                return "true";
            }
            tests.push_back(fmt::format("{} is distinct from {}", m_selection.column(column->name), *value));
        }
        return fmt::format("({})", fmt::join(tests, " or "));
    }

    /// A view has no ctid, so its rows are found in the table by the key that the step starts from.
    std::optional<std::string> seedThroughView(const KeyGraph::Step& step)
    {
        std::vector<std::string> stored;
        std::vector<std::string> shown;
        for (const auto& pair : step.key->columns) {
            const auto name = m_selection.target.shownAs(pair.referred);
            if (!name) {
                return std::nullopt;
            }
            stored.push_back(sql::quoteIdentifier(pair.referred));
            shown.push_back(m_selection.column(*name));
        }
        return fmt::format("(select {}, tableoid, ctid from {} where ({}) in (select * from ({}) countersign_keys))",
                           step.from, m_relations.at(step.key->referred).ownRows(), fmt::join(stored, ", "),
                           m_selection.select(fmt::to_string(fmt::join(shown, ", ")), changesKey(step.from)));
    }

    std::optional<std::string> seed(const KeyGraph::Step& step)
    {
        if (m_selection.target.isView()) {
            return seedThroughView(step);
        }
        const auto list = fmt::format("{0}, {1}.tableoid, {1}.ctid", step.from, m_selection.write.reference());
        return fmt::format("({})", m_selection.select(list, changesKey(step.from)));
    }

    std::string join(const KeyGraph::Step& step)
    {
        std::vector<std::string> tests;
        for (const auto& pair : step.key->columns) {
            tests.push_back(fmt::format("p.{} {} c.{}", sql::quoteIdentifier(pair.referred), pair.equality,
                                        sql::quoteIdentifier(pair.referring)));
        }
        return fmt::format(stepQuery, step.to, m_relations.at(step.key->referred).ownRows(),
                           stage(step.to).relation->ownRows(), fmt::join(tests, " and "), step.from);
    }

    /// Returns why it could not count, if so.
    std::string count()
    {
        if (m_direct.count > mostFollowedRows) {
            return "following this many rows would take too long";
        }
        std::set<std::string> seeds;
        std::vector<std::string> joins;
        std::set<std::size_t> deleting;
        for (const auto& step : m_graph.steps()) {
            if (stage(step.from).key == nullptr) {
                const auto query = seed(step);
                if (!query) {
                    return "the view does not show the columns that foreign keys refer to";
                }
                seeds.insert(*query);
            }
            if (stage(step.from).relation->isReadable && stage(step.to).relation->isReadable) {
                joins.push_back(join(step));
            }
            for (const auto index : {step.from, step.to}) {
                if (stage(index).action == model::RowAction::Delete) {
                    deleting.insert(index);
                }
            }
        }
        if (joins.empty()) {
            return "this role cannot read the tables that the foreign key joins";
        }
        const auto answer = m_prober.ask(fmt::format(closureQuery, fmt::join(seeds, " union all "),
                                                     fmt::join(joins, " union all "), fmt::join(deleting, ",")),
                                         m_selection.bindings);
        for (const auto& row : answer.rows) {
            record(toOid(row[0]), *toCount(row[1]), *toCount(row[2]));
        }
        if (answer) {
            estimateHiddenRows();
        }
        return answer.reason;
    }

    void record(std::size_t index, std::int64_t reached, std::int64_t deleted)
    {
        auto& figure = m_figures.at(index);
        figure.count = stage(index).action ? reached : reached - deleted;
        if (stage(index).action == model::RowAction::Update && deleted > 0) {
            figure.doubt("some of these rows are deleted too, and may not be updated first");
        }
    }

    /// As large a share of the referring table as the step starts from in the referred one.
    [[nodiscard]] std::optional<std::int64_t> shareOf(const KeyGraph::Step& step) const
    {
        const auto reached = m_figures[step.from].count;
        const auto referred = stage(step.from).relation->estimatedRows;
        const auto referring = stage(step.to).relation->estimatedRows;
        if (!reached || !referred || !referring) {
            return std::nullopt;
        }
        const auto share = static_cast<double>(*reached) / static_cast<double>(std::max<std::int64_t>(*referred, 1));
        return std::llround(std::min(share, 1.0) * static_cast<double>(*referring));
    }

    void estimate(const KeyGraph::Step& step, const std::string& reason)
    {
        auto& figure = m_figures[step.to];
        const auto share = shareOf(step);
        figure = share && figure.count ? Figure::estimated(std::max(*share, *figure.count),
                                                           reason + "; this assumes that rows are spread evenly")
                                       : Figure::unknown(reason);
    }

    void estimateAll(const std::string& reason)
    {
        for (const auto& step : m_graph.steps()) {
            if (stage(step.from).key == nullptr) {
                m_figures[step.from] = m_direct;
            }
        }
        for (const auto& step : m_graph.steps()) {
            if (stage(step.to).key == nullptr) {
                m_figures[step.to] = Figure::unknown(reason);
            } else {
                estimate(step, reason);
            }
        }
    }

    /// Foreign keys act on all rows, whatever the role may see.
    void estimateHiddenRows()
    {
        std::map<std::size_t, std::string> hidden;
        for (const auto& step : m_graph.steps()) {
            for (const auto* relation : {stage(step.from).relation, stage(step.to).relation}) {
                if (!relation->isReadable) {
                    hidden.emplace(step.to, "this role cannot read " + relation->name);
                } else if (relation->hidesRows) {
                    hidden.emplace(step.to,
                                   fmt::format("row security hides rows of {} from this role", relation->name));
                }
            }
            if (const auto above = hidden.find(step.from); above != hidden.end()) {
                hidden.emplace(step.to, above->second);
            }
            if (const auto found = hidden.find(step.to); found != hidden.end()) {
                estimate(step, found->second);
            }
        }
    }

    void raiseDoubts(const DoubtAbout& doubtAbout)
    {
        for (std::size_t index = 0; index < m_figures.size(); ++index) {
            m_figures[index].doubt(m_direct.note);
            m_figures[index].doubt(
                doubtAbout(*stage(index).relation, stage(index).action.value_or(stage(index).cause)));
        }
        // A doubt goes down every path, and no path has more steps than there are stages.
        for (std::size_t round = 0; round < m_figures.size(); ++round) {
            for (const auto& step : m_graph.steps()) {
                m_figures[step.to].doubt(m_figures[step.from].note);
            }
        }
    }

    [[nodiscard]] std::vector<Consequence> consequences() const
    {
        std::vector<Consequence> found;
        std::set<std::size_t> listed;
        for (const auto& step : m_graph.steps()) {
            auto figure = m_figures[step.to];
            if (stage(step.to).key == nullptr && figure.count) {
                figure.count = std::max<std::int64_t>(*figure.count - m_direct.count.value_or(0), 0);
            }
            const auto& source = m_figures[step.from];
            const auto isNone = [](const Figure& rows) {
                return rows.basis == model::Basis::Counted && rows.count == 0;
            };
            if (!isNone(figure) && !isNone(source) && listed.insert(step.to).second) {
                found.push_back({stage(step.to).relation, stage(step.to).action, figure,
                                 stage(step.from).relation->name, step.key->name});
            }
        }
        return found;
    }

    const Selection& m_selection;
    const Figure& m_direct;
    Relations& m_relations;
    Prober& m_prober;
    KeyGraph m_graph;
    /// One for each stage.
    std::vector<Figure> m_figures;
};

} // namespace

std::vector<Consequence> followForeignKeys(const Selection& selection, const Figure& direct, Relations& relations,
                                           Prober& prober, const DoubtAbout& doubtAbout)
{
    if (direct.basis == model::Basis::Counted && direct.count == 0) {
        return {};
    }
    return CascadeCount(selection, direct, relations, prober).run(doubtAbout);
}

} // namespace countersign::impact
