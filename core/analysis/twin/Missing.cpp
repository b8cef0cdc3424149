#include "twin/Missing.h"

#include "sql/Scanner.h"

#include <fmt/format.h>

namespace countersign::twin {

std::string Missing::describe() const
{
    return fmt::format("the {} {}{}{} ({})", kind == "ACL" ? "grant on" : sql::lowerCase(kind), schema,
                       schema.empty() ? "" : ".", name, reason);
}

} // namespace countersign::twin
