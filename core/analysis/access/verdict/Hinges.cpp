#include "access/verdict/Hinges.h"
#include "access/probe/Cast.h"
#include "profile/SignIn.h"
#include "sql/Scanner.h"

#include <fmt/format.h>

#include <algorithm>

namespace countersign::access {
namespace {

/// The first of the names that is there, or an empty text.
std::string_view firstAmong(const std::set<std::string>& present, std::initializer_list<std::string_view> names)
{
    const auto* const found =
        std::ranges::find_if(names, [&](std::string_view name) { return present.contains(std::string(name)); });
    return found == names.end() ? std::string_view() : *found;
}

bool looksLikeDateOrTime(const std::string& text)
{
    const auto digits = text.find_first_not_of("0123456789");
    return digits != std::string::npos &&
           ((digits == 4 && text[digits] == '-') || (digits == 2 && text[digits] == ':'));
}

class HingeFinder {
public:
    HingeFinder(const Passage& passage, const Case& facts)
        : m_passage(passage)
        , m_facts(facts)
        , m_code(readCode(passage.text))
    {
    }

    std::vector<std::string> find()
    {
        const profile::SignIn& signIn = profile::signIn();
        if (m_code.claims.contains(signIn.editableClaim) || m_code.words.contains(signIn.editableColumn) ||
            m_code.constants.contains(signIn.editableClaim)) {
            m_hinges.emplace_back("trusts metadata that users can edit themselves");
            return m_hinges;
        }
        findSessionState();
        findSurroundings();
        findConstants();
        if (m_hinges.empty() && m_passage.kind == Clause::Kind::Policy) {
            findUnmetConditions();
        }
        return m_hinges;
    }

private:
    [[nodiscard]] bool isClaimed(const std::string& key) const
    {
        return std::ranges::any_of(m_facts.rules().personas, [&](const Persona& persona) {
            const auto hasKey = [&](const std::string& json) {
                return json.find('"' + key + '"') != std::string::npos;
            };
            return hasKey(persona.claims) || persona.settings.contains("request.jwt.claim." + key) ||
                   std::ranges::any_of(persona.settings, [&](const auto& setting) { return hasKey(setting.second); });
        });
    }

    [[nodiscard]] bool isSet(const std::string& name) const
    {
        // Older API servers sent each claim as a setting, and helpers still fall back from one form to the other.
        constexpr std::string_view claimSettings = "request.jwt.claim";
        const auto isSetBySome = [&](const std::string& setting) {
            return std::ranges::any_of(m_facts.rules().personas, [&](const Persona& persona) {
                return settingNamesOf(persona).contains(setting);
            });
        };
        return name == "role" || isSetBySome(name) ||
               (name.starts_with(claimSettings) && std::ranges::any_of(m_code.settings, isSetBySome));
    }

    void findSessionState()
    {
        for (const auto& name : m_code.settings) {
            if (!isSet(name)) {
                m_hinges.push_back(name.empty() ? "reads a setting whose name it computes"
                                                : fmt::format("reads the setting {}, which no persona sets", name));
            }
        }
        for (const auto& key : m_code.claims) {
            if (!isClaimed(key)) {
                m_hinges.push_back(fmt::format("reads the claim {}, which no persona has", key));
            }
        }
    }

    void findSurroundings()
    {
        auto names = m_code.calls;
        std::ranges::copy_if(m_code.words, std::inserter(names, names.end()), [](const std::string& word) {
            return word.starts_with("current_") || word.starts_with("localtime") || word.ends_with("_user");
        });
        const auto outside =
            firstAmong(names, {"session_user", "system_user", "current_catalog", "current_database", "current_query",
                               "inet_client_addr", "inet_client_port", "inet_server_addr", "inet_server_port",
                               "pg_backend_pid", "version", "pg_postmaster_start_time", "pg_is_in_recovery", "random",
                               "set_config", "txid_current", "pg_current_xact_id"});
        if (!outside.empty()) {
            m_hinges.push_back(fmt::format("uses {}, which the twin cannot reproduce", outside));
        }
        if (m_code.isDynamic) {
            m_hinges.emplace_back("builds statements as it runs");
        }
        const auto clock =
            firstAmong(names, {"now", "current_date", "current_time", "current_timestamp", "localtime",
                               "localtimestamp", "clock_timestamp", "statement_timestamp", "transaction_timestamp"});
        const bool readsCalendar = !firstAmong(names, {"extract", "date_part", "to_char"}).empty() ||
                                   std::ranges::any_of(m_code.compared, looksLikeDateOrTime);
        if (!clock.empty() && readsCalendar && m_passage.kind != Clause::Kind::View) {
            m_hinges.emplace_back("depends on the date or the time of day, and was tried only at present");
        }
    }

    /// Personas act under their roles, so those are no mere constants.
    [[nodiscard]] bool isVaried(const std::string& constant) const
    {
        return m_facts.after.schema.graph.find(NodeKey::ofRole(constant)) != nullptr || isClaimed(constant) ||
               std::ranges::any_of(m_facts.rules().personas, [&](const Persona& persona) {
                   return std::ranges::any_of(persona.settings,
                                              [&](const auto& entry) { return entry.second == constant; });
               });
    }

    void findConstants()
    {
        static const std::set<std::string> plain{"0", "1", "INSERT", "UPDATE", "DELETE", "BEFORE", "AFTER", "ROW"};
        for (const auto& constant : m_code.compared) {
            if (plain.contains(constant) || isVaried(constant)) {
                continue;
            }
            if (m_facts.after.survey.untakenConstants.contains(constant)) {
                m_hinges.push_back(fmt::format("hinges on the value '{}', which no generated row took", constant));
            } else if (m_passage.kind != Clause::Kind::Policy && isComparedWithSession(constant)) {
                m_hinges.push_back(fmt::format("hinges on the value '{}', which no persona's session has", constant));
            }
        }
    }

    /// Whether a claim, a setting or a digest stands just before it, which no column's value can be made to equal.
    [[nodiscard]] bool isComparedWithSession(const std::string& constant) const
    {
        const auto tokens = sql::scan(m_passage.text);
        bool isComputed = false;
        for (const auto& token : tokens) {
            if (token.isAnyOf({"and", "or", "where", "then", ";"})) {
                isComputed = false;
            }
            isComputed =
                isComputed || token.isAnyOf({"->>", "#>>", "current_setting", "md5", "sha256", "hashtext", "%", "~"});
            if (isComputed && token.kind == sql::Token::Kind::String && token.value() == constant) {
                return true;
            }
        }
        return false;
    }

    /// Some row holding a constant does not show that the comparison with it was ever decisive.
    void findUnmetConditions()
    {
        const auto relation = m_facts.after.survey.relations.find(m_passage.owner.name);
        if (relation == m_facts.after.survey.relations.end()) {
            return;
        }
        for (const auto& condition : conditionsOf(m_passage.text)) {
            const auto results = relation->second.conditions.find(condition);
            auto constants = readCode(condition).constants;
            std::erase_if(constants, [&](const auto& constant) { return constant == "0" || isVaried(constant); });
            if (results != relation->second.conditions.end() && results->second.size() == 1 && !constants.empty()) {
                m_hinges.push_back(fmt::format("hinges on {}, which {} generated row met", condition,
                                               results->second.contains(true) ? "every" : "no"));
            }
        }
    }

    const Passage& m_passage;
    const Case& m_facts;
    const Code m_code;
    std::vector<std::string> m_hinges;
};

} // namespace

std::vector<std::string> hingesOf(const Passage& passage, const Case& facts)
{
    return HingeFinder(passage, facts).find();
}

} // namespace countersign::access
