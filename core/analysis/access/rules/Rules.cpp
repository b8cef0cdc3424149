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

} // namespace countersign::access
