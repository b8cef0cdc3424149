#include "access/draft/Draft.h"

#include "access/draft/Grants.h"
#include "access/draft/Personas.h"
#include "access/draft/Writing.h"
#include "access/scope/Baseline.h"

#include <algorithm>
#include <list>

namespace countersign::access {
namespace {

constexpr std::string_view draftHeading =
    R"(# Access rules, drafted from the grants and policies that the database has today.
#
# A draft repeats today's mistakes, so a section counts as no rule while it has the line `unconfirmed = true`.
# To confirm one: read it, change it until it says what you intend, and delete that line. What a confirmed section
# does not grant is forbidden. The personas count as they stand. Then run `countersign rules check`.
)";

constexpr std::string_view noPersonasNote = R"(
# No role that row security binds holds a grant here. State who uses the database, like this:
#
# [personas.tenant]
# role = "app"
# identity = "public.tenants.id"
# settings = { "app.tenant" = ":me" }
)";

class RuleDrafter {
public:
    RuleDrafter(draft::Source& source, const std::vector<Persona>& personas)
        : m_source(source)
        , m_personas(personas)
    {
        for (const Persona& persona : personas) {
            m_translators.emplace_back(persona, source);
        }
    }

    /// Empty where no persona can reach it.
    std::string linesFor(const draft::Relation& relation)
    {
        std::string lines;
        std::set<std::string> doubts;
        auto translator = m_translators.begin();
        for (const Persona& persona : m_personas) {
            draft::DraftedGrants drafted = draft::grantsOn(relation, persona, *translator++, m_source);
            doubts.merge(drafted.doubts);
            for (const auto& [operation, grant] : drafted.grants) {
                lines += draft::grantLine(persona.name, operation, grant);
            }
        }
        std::string comments;
        for (const std::string& doubt : doubts) {
            comments += draft::commentLine(doubt);
        }
        return comments + lines;
    }

    std::vector<std::string> callersOf(const Name& function)
    {
        std::vector<std::string> roles;
        std::ranges::transform(m_personas, std::back_inserter(roles), &Persona::role);
        const std::set<std::string> allowed = m_source.callers(function, roles);
        std::vector<std::string> callers;
        for (const Persona& persona : m_personas) {
            if (allowed.contains(persona.role)) {
                callers.push_back(persona.name);
            }
        }
        return callers;
    }

private:
    draft::Source& m_source;
    const std::vector<Persona>& m_personas;
    std::list<draft::Translator> m_translators;
};

} // namespace

std::vector<Persona> detectPersonas(postgres::Backend& backend)
{
    draft::Source source(backend);
    return draft::personasOf(source);
}

std::string draftRules(postgres::Backend& backend)
{
    draft::Source source(backend);
    const std::vector<Persona> personas = draft::personasOf(source);
    std::string text(draftHeading);
    text += personas.empty() ? noPersonasNote : "";
    for (const Persona& persona : personas) {
        text += "\n" + draft::personaSection(persona);
    }
    const auto addSection = [&](std::string_view section, const Name& name, const std::string& lines) {
        text += "\n" + draft::headerLine(section, name) + "unconfirmed = true\n" + lines;
    };
    RuleDrafter drafter(source, personas);
    const profile::Baseline& baseline = profileOfTarget(backend).baseline;
    for (const draft::Object& object : source.objects()) {
        // What is the platform's gets a section only once the project has opened it.
        const bool isPlatforms = baseline.schemas.contains(object.name.schema);
        if (baseline.plumbing.contains(object.name.text())) {
            continue;
        }
        if (object.isFunction) {
            if (const auto callers = drafter.callersOf(object.name); !callers.empty() || !isPlatforms) {
                addSection("functions", object.name, draft::callersLine(callers));
            }
        } else if (const draft::Relation* relation = source.relation(object.name)) {
            if (const std::string lines = drafter.linesFor(*relation);
                !lines.empty() || !(object.isPartition || isPlatforms)) {
                addSection("tables", object.name, lines);
            }
        }
    }
    return text;
}

std::string draftRule(postgres::Backend& backend, const Name& object, const std::vector<Persona>& personas)
{
    draft::Source source(backend);
    std::string text;
    for (const Persona& persona : personas) {
        text += persona.line == 0 ? draft::personaSection(persona) + "\n" : "";
    }
    RuleDrafter drafter(source, personas);
    if (const draft::Relation* relation = source.relation(object)) {
        return text + draft::headerLine("tables", object) + drafter.linesFor(*relation);
    }
    return text + draft::headerLine("functions", object) + draft::callersLine(drafter.callersOf(object));
}

} // namespace countersign::access
