#include "access/probe/Survey.h"

#include "access/probe/Calls.h"
#include "access/probe/Cast.h"
#include "access/probe/Examination.h"
#include "sql/Quoting.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace countersign::access {
namespace {

class Surveyor {
public:
    Surveyor(const twin::Clone& clone, const SchemaState& state, const SurveyPlan& plan)
        : m_clone(clone)
        , m_state(state)
        , m_plan(plan)
        , m_personas(plan.rules.personas)
        , m_connection(connectAsOwner(clone))
    {
        for (const auto& persona : m_personas) {
            m_roles.insert(persona.role);
        }
    }

    Survey take()
    {
        searchOnlyCatalog();
        for (const auto& name : m_plan.scope.relations) {
            enrol(name);
        }
        populate();
        for (const auto& key : m_plan.scope.routines) {
            if (m_state.graph.find(key) != nullptr) {
                const auto tables = m_plan.questioned.contains(key) ? argumentSourcesOf(key) : std::set<Name>();
                m_questions.emplace(key, questionsFor(key, m_personas, tables, m_connection));
            }
        }
        for (const auto& persona : m_personas) {
            actAs(persona);
        }
        for (auto& [name, examination] : m_examinations) {
            m_survey.relations.emplace(name, examination.conclude(m_personas));
        }
        for (auto& [key, questions] : m_questions) {
            m_survey.routines.emplace(key, std::move(questions.survey));
        }
        return std::move(m_survey);
    }

private:
    void searchOnlyCatalog() { m_connection.query("SET search_path = pg_catalog, pg_temp"); }

    [[nodiscard]] std::set<Name> tablesAmong(const NodeKeys& keys) const
    {
        std::set<Name> tables;
        for (const auto& key : keys) {
            const auto* const node = m_state.graph.find(key);
            if (node != nullptr &&
                (node->form == GraphNode::Form::Table || node->form == GraphNode::Form::MaterializedView)) {
                tables.insert(key.name);
            }
        }
        return tables;
    }

    [[nodiscard]] std::set<Name> argumentSourcesOf(const NodeKey& routine) const
    {
        auto tables = tablesAmong(m_state.graph.computationOf({routine}));
        for (const auto& persona : m_personas) {
            if (persona.identity) {
                tables.merge(tablesAmong({{.name = persona.identity->table}}));
            }
        }
        return tables;
    }

    void enrol(const Name& name)
    {
        const auto* const node = m_state.graph.relation(name);
        if (node == nullptr || !node->holdsRows()) {
            return;
        }
        const auto grounds = groundsOf(name, m_state.graph, m_plan.rules);
        auto code = codeOfRule(m_plan.rules, name);
        bool hasTriggersBelow = false;
        for (const auto& passage : m_state.passagesOf(grounds)) {
            auto more = readCode(passage.text);
            code.words.merge(more.words);
            m_settingsRead.merge(more.settings);
            for (const auto& table : tablesAmong(m_state.graph.namedBy({.words = more.written}))) {
                if (!readSpecimen(m_connection, table, GraphNode::Form::Table, m_roles).privileges.empty()) {
                    m_survey.readable.insert(table);
                }
            }
            hasTriggersBelow = hasTriggersBelow || passage.kind == Clause::Kind::Trigger;
        }
        auto specimen = readSpecimen(m_connection, name, node->form, m_roles);
        specimen.rewritesWrites = hasTriggersBelow && (specimen.isView() || specimen.hasChildren);
        for (auto& column : specimen.columns) {
            column.isTelling = code.words.contains(column.name);
            column.isLasting = m_plan.lastingColumns.at(name).contains(column.name);
        }
        const auto rule = m_plan.rules.tables.find(name);
        const auto outline = m_state.outlines.find(name);
        Examination examination(std::move(specimen), rule == m_plan.rules.tables.end() ? nullptr : &rule->second,
                                outline == m_state.outlines.end() ? Outline() : outline->second);
        if (std::ranges::any_of(m_personas, [&](const Persona& persona) { return examination.concerns(persona); })) {
            m_needs[name] = tablesAmong(grounds);
        }
        m_examinations.emplace(name, std::move(examination));
    }

    void populate()
    {
        PopulationPlan plan{.constants = m_plan.constants, .mentioned = m_plan.mentioned, .store = m_plan.store};
        for (const auto& [name, tables] : m_needs) {
            plan.tables.insert(tables.begin(), tables.end());
        }
        for (const auto& key : m_plan.questioned) {
            plan.tables.merge(tablesAmong(m_state.graph.closureOf({key})));
        }
        m_isPopulated = !m_needs.empty() || !m_plan.questioned.empty();
        if (!m_isPopulated) {
            return;
        }
        for (const auto& persona : m_personas) {
            if (persona.identity && m_state.graph.relation(persona.identity->table) != nullptr) {
                plan.identities.push_back(*persona.identity);
                plan.tables.merge(tablesAmong(m_state.graph.computationOf({{.name = persona.identity->table}})));
            }
        }
        // Constraints and defaults may call routines that count on the usual path.
        m_connection.query("RESET search_path");
        const Population population(m_connection, plan);
        searchOnlyCatalog();
        m_survey.untakenConstants = population.untakenConstants();
        for (const auto& [name, tables] : m_needs) {
            furnish(m_examinations.at(name), tables, population);
        }
        for (const auto& table : plan.tables) {
            recordContents(table);
        }
    }

    void furnish(Examination& examination, const std::set<Name>& tables, const Population& population)
    {
        auto& specimen = examination.specimen();
        for (const auto& table : tables) {
            if (const auto why = population.whyEmpty(table)) {
                examination.addObstacle(
                    fmt::format("{} could not be tested, since no row could be generated for {}: {}.",
                                specimen.name.text(), table == specimen.name ? "it" : table.text(), *why));
            }
        }
        if (specimen.form == GraphNode::Form::Table) {
            supply(specimen, Specimen(specimen), population);
        } else if (const auto base = specimen.isView() ? baseOf(specimen) : std::nullopt) {
            supply(specimen, *base, population);
        }
        auto& contents = m_survey.contents[specimen.name];
        for (const auto& row : specimen.newRows) {
            contents += specimen.labelOf(row);
        }
    }

    /// The table behind a view that has most of its column names.
    std::optional<Specimen> baseOf(const Specimen& view)
    {
        std::optional<Specimen> best;
        std::size_t mostShared = 0;
        for (const auto& name : tablesAmong(m_state.graph.computationOf({{.name = view.name}}))) {
            auto table = readSpecimen(m_connection, name, GraphNode::Form::Table, {});
            const auto shared = table.placesWhere([&](const SpecimenColumn& column) {
                return std::ranges::count(view.columns, column.name, &SpecimenColumn::name) > 0;
            });
            if (shared.size() > mostShared) {
                mostShared = shared.size();
                best = std::move(table);
            }
        }
        return best;
    }

    void recordContents(const Name& table)
    {
        const auto lasting = m_plan.lastingColumns.find(table);
        if (lasting == m_plan.lastingColumns.end()) {
            return;
        }
        std::vector<std::string> columns;
        std::ranges::transform(lasting->second, std::back_inserter(columns), sql::quoteIdentifier);
        try {
            const auto query =
                fmt::format("SELECT concat(ROW({})) FROM {} ORDER BY 1", fmt::join(columns, ", "), table.sql());
            for (const auto& row : m_connection.query(query).rows) {
                m_survey.contents[table] += *row[0];
                ++m_survey.rowCount;
            }
        } catch (const postgres::QueryError& error) {
            m_survey.contents[table] = error.what();
        }
    }

    void actAs(const Persona& persona)
    {
        if (!m_isPopulated) {
            return;
        }
        const auto cast = castOf(persona, m_plan.rules, m_settingsRead, m_connection);
        if (cast.actors.empty()) {
            m_survey.uncast.emplace(persona.name, cast.obstacle);
            return;
        }
        Session session(m_clone);
        for (const auto& actor : cast.actors) {
            session.become(actor);
            m_survey.people[persona.name] += actor.isPooled ? 0 : 1;
            for (auto& [name, examination] : m_examinations) {
                if (!isReachedThroughStore(name)) {
                    examination.admit(session, actor);
                }
            }
            for (auto& [key, questions] : m_questions) {
                askQuestions(questions, session, actor);
            }
        }
        actThroughStore(session, cast.actors);
        m_survey.attemptCount += session.attemptCount();
    }

    [[nodiscard]] bool isReachedThroughStore(const Name& name) const
    {
        return m_plan.store.store != nullptr && name.schema == m_plan.store.store->schema;
    }

    /// The file service gets past its own guard, and leaves the decision to row security. Nothing else does.
    void actThroughStore(Session& session, const std::vector<Actor>& actors)
    {
        for (auto& [name, examination] : m_examinations) {
            for (auto actor : isReachedThroughStore(name) ? actors : std::vector<Actor>()) {
                const auto& settings = m_plan.store.store->serviceSettings;
                actor.settings.insert(settings.begin(), settings.end());
                session.become(actor);
                examination.admit(session, actor);
            }
        }
    }

    const twin::Clone& m_clone;
    const SchemaState& m_state;
    const SurveyPlan& m_plan;
    const std::vector<Persona>& m_personas;
    postgres::Connection m_connection;
    std::set<std::string> m_roles;
    std::set<std::string> m_settingsRead;
    std::map<Name, Examination> m_examinations;
    /// For each relation that concerns a persona, the tables that must have rows.
    std::map<Name, std::set<Name>> m_needs;
    std::map<NodeKey, Questions> m_questions;
    bool m_isPopulated = false;
    Survey m_survey;
};

} // namespace

Survey takeSurvey(const twin::Clone& clone, const SchemaState& state, const SurveyPlan& plan)
{
    return Surveyor(clone, state, plan).take();
}

} // namespace countersign::access
