#pragma once

#include "access/draft/Query.h"

namespace countersign::access::draft {

struct Argument {
    std::string text;
    /// A constant, a placeholder, or a column with its table's name.
    bool isSimple = false;
};

/// How the arguments of a call get into the body that takes its place.
class Binding {
public:
    Binding(const Function& function, const Query& body, const std::vector<Argument>& arguments, Source& source);

    /// What stands in the body for `$1`, `name` or `function.name`.
    [[nodiscard]] const std::map<std::string, std::string>& replacements() const { return m_replacements; }

    /// The body's value, within whatever gives it the arguments.
    [[nodiscard]] std::string around(const std::string& value) const;

private:
    std::map<std::string, std::string> m_replacements;
    std::string m_outerClauses;
};

} // namespace countersign::access::draft
