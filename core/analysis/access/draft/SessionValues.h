#pragma once

#include "access/draft/Query.h"

/// How policies learn who is asking, and how a rule says the same.
namespace countersign::access::draft {

struct SessionInput {
    enum class Kind { Setting, Claim };

    Kind kind = Kind::Setting;
    std::string name;

    auto operator<=>(const SessionInput&) const = default;
};

/// What this very node reads: `current_setting('x')`, `CLAIMS ->> 'x'`, or a function of profile::SignIn.
std::optional<SessionInput> inputReadBy(sql::Node node);

/// What a persona's session holds, as SQL with placeholders.
class SessionValues {
public:
    SessionValues(const Persona& persona, Source& source);

    /// Absent for a call that does not read the session, or reads what the persona does not state.
    [[nodiscard]] std::optional<std::string> valueOf(sql::Node call) const;

    /// Takes out the casts and subqueries that are left around the values.
    [[nodiscard]] std::string simplified(std::string condition) const;

private:
    [[nodiscard]] std::string claim(const std::string& name) const;

    std::map<std::string, std::string> m_settings;
    /// Those at the top level that are strings.
    std::map<std::string, std::string> m_claims;
    std::string m_allClaims;
    bool m_hasClaims;
    std::vector<std::pair<std::string, std::string>> m_simplifications;
};

} // namespace countersign::access::draft
