#include "access/rules/Rules.h"

#include "sql/Quoting.h"

namespace countersign::access {

std::string Name::text() const
{
    return schema + "." + name;
}

std::string Name::sql() const
{
    return sql::quoteIdentifier(schema) + "." + sql::quoteIdentifier(name);
}

const Grant* TableRule::grantFor(const Persona& persona, model::Operation operation) const
{
    const auto found = grants.find({persona.name, operation});
    return found == grants.end() ? nullptr : &found->second;
}

} // namespace countersign::access
