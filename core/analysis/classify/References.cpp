#include "classify/References.h"

#include "classify/Collector.h"
#include "sql/Words.h"

namespace countersign::classify {

using sql::Node;
using sql::Words;

void References::addStatement(Node tree)
{
    statement = tree;
    Collector(*this, false).collect(tree, true);
}

void References::addNested(Node tree)
{
    Collector(*this, false).collect(tree, false);
}

void References::addDefinition(Node tree)
{
    definesColumns = true;
    Collector(*this, true).collect(tree, false);
}

bool isQuery(Node tree)
{
    return Words("SelectStmt InsertStmt UpdateStmt DeleteStmt MergeStmt").contains(tree.type());
}

catalog::Name nameOf(Node parts)
{
    catalog::Name name;
    for (const Node part : parts) {
        name = {name.name, part.text()};
    }
    return name;
}

catalog::Name nameOfRelation(Node rangeVar)
{
    return {rangeVar["schemaname"].text(), rangeVar["relname"].text()};
}

} // namespace countersign::classify
