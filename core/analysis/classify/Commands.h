#pragma once

#include "model/StatementClass.h"
#include "sql/Node.h"

namespace countersign::classify {

/// What a command does by its nature, whatever objects it names.
struct Nature {
    model::StatementClass statementClass;
    /// Completes "It …".
    std::string_view deed;
};

/// Of DDL or maintenance. A command that is not known is opaque.
Nature natureOf(sql::Node statement);
/// Of one AlterTableCmd.
Nature natureOfAlteration(sql::Node command);

/// Whether the server refuses the statement inside a transaction block.
bool mustRunAlone(sql::Node statement);

} // namespace countersign::classify
