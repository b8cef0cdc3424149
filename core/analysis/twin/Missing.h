#pragma once

#include <set>
#include <string>

namespace countersign::twin {

/// Something that the target has and the twin lacks.
struct Missing {
    /// In pg_dump's words: EXTENSION, TABLE, FUNCTION, POLICY, FK CONSTRAINT, ACL and so on.
    std::string kind;
    /// Empty for what is in no schema.
    std::string schema;
    /// A function's has its arguments. That of a constraint, policy, trigger or rule follows its table's and a space.
    std::string name;
    std::string reason;
    /// The objects that its definition names, such as a policy's table, each as an unquoted `schema.name`.
    std::set<std::string> uses;
    /// The bare names of an extension's types, functions, relations and so on.
    std::set<std::string> provides;
    /// The twin has objects of an extension's shape in its place, which do nothing.
    bool hasStandIn = false;
    /// Those objects, as `schema.name`: the functions that only hand work over, and all that would give an answer.
    std::set<std::string> handOvers;
    std::set<std::string> answerers;

    /// "the extension vector (the reason)".
    [[nodiscard]] std::string describe() const;
};

} // namespace countersign::twin
