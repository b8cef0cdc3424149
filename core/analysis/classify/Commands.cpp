#include "classify/Commands.h"

#include "sql/Options.h"
#include "sql/Words.h"

#include <span>

namespace countersign::classify {

using model::StatementClass;
using sql::Node;
using sql::Words;

namespace {

struct NatureOfKinds {
    Words kinds;
    Nature nature;
};

constexpr std::array statementNatures{
    NatureOfKinds{Words("GrantStmt AlterDefaultPrivilegesStmt"), {StatementClass::Access, "changes privileges"}},
    NatureOfKinds{Words("CreateRoleStmt AlterRoleStmt AlterRoleSetStmt DropRoleStmt GrantRoleStmt"),
                  {StatementClass::Access, "changes roles"}},
    NatureOfKinds{Words("CreatePolicyStmt AlterPolicyStmt"), {StatementClass::Access, "changes a policy"}},
    NatureOfKinds{Words("AlterOwnerStmt ReassignOwnedStmt"), {StatementClass::Access, "changes an owner"}},
    NatureOfKinds{Words("ViewStmt"), {StatementClass::Access, "defines a view"}},
    NatureOfKinds{Words("CreateFunctionStmt AlterFunctionStmt"), {StatementClass::Access, "defines a function"}},
    NatureOfKinds{Words("CreateTrigStmt CreateEventTrigStmt AlterEventTrigStmt RuleStmt"),
                  {StatementClass::Access, "changes the code that other statements set off"}},
    NatureOfKinds{Words("CreateExtensionStmt AlterExtensionStmt"),
                  {StatementClass::Access, "installs the objects of an extension"}},
    NatureOfKinds{Words("AlterObjectSchemaStmt"), {StatementClass::Access, "moves an object to another schema"}},
    NatureOfKinds{Words("SecLabelStmt"), {StatementClass::Access, "changes a security label"}},
    NatureOfKinds{Words("CreatePublicationStmt AlterPublicationStmt"),
                  {StatementClass::Access, "changes which rows are published"}},
    NatureOfKinds{
        Words("CreateFdwStmt AlterFdwStmt CreateForeignServerStmt AlterForeignServerStmt CreateUserMappingStmt "
              "AlterUserMappingStmt DropUserMappingStmt CreateForeignTableStmt ImportForeignSchemaStmt"),
        {StatementClass::Access, "changes access to another server"}},
    NatureOfKinds{Words("DropdbStmt"), {StatementClass::Destructive, "drops a database"}},
    NatureOfKinds{Words("DropOwnedStmt"), {StatementClass::Destructive, "drops all that a role owns"}},
    NatureOfKinds{Words("DropTableSpaceStmt DropSubscriptionStmt"), {StatementClass::Destructive, "drops an object"}},
    NatureOfKinds{Words("CreateSubscriptionStmt AlterSubscriptionStmt"),
                  {StatementClass::Opaque, "lets another server change rows"}},
    NatureOfKinds{Words("LoadStmt"), {StatementClass::Opaque, "loads a library into the server"}},
    NatureOfKinds{Words("AlterSystemStmt AlterDatabaseSetStmt"),
                  {StatementClass::Schema, "changes a setting for other connections"}},
    NatureOfKinds{Words("CommentStmt"), {StatementClass::Schema, "changes a comment"}},
    NatureOfKinds{Words("RenameStmt"), {StatementClass::Schema, "renames an object"}},
    NatureOfKinds{Words("VacuumStmt ReindexStmt ClusterStmt CheckPointStmt"),
                  {StatementClass::Schema, "does maintenance"}},
    NatureOfKinds{
        Words("CreateSeqStmt CreateEnumStmt CreateRangeStmt CompositeTypeStmt CreateDomainStmt DefineStmt "
              "CreateCastStmt CreateStatsStmt CreateOpClassStmt CreateOpFamilyStmt CreateConversionStmt "
              "CreateTransformStmt CreateAmStmt CreatePLangStmt CreateTableSpaceStmt CreatedbStmt CreateSchemaStmt"),
        {StatementClass::Schema, "creates an object"}},
    NatureOfKinds{
        Words("AlterSeqStmt AlterEnumStmt AlterDomainStmt AlterTypeStmt AlterStatsStmt AlterOperatorStmt "
              "AlterOpFamilyStmt AlterCollationStmt AlterTS* AlterDatabaseStmt AlterDatabaseRefreshCollStmt "
              "AlterTableSpaceOptionsStmt AlterTableMoveAllStmt AlterObjectDependsStmt AlterExtensionContentsStmt"),
        {StatementClass::Schema, "alters an object"}},
};

constexpr std::array alterationNatures{
    NatureOfKinds{Words("AT_DropColumn"), {StatementClass::Destructive, "drops a column"}},
    NatureOfKinds{Words("AT_AlterColumnType AT_SetExpression"),
                  {StatementClass::Destructive, "rewrites the values of a column"}},
    NatureOfKinds{Words("AT_DetachPartition* AT_DropInherit"),
                  {StatementClass::Destructive, "takes a table's rows out of its parent"}},
    NatureOfKinds{Words("AT_EnableRowSecurity AT_DisableRowSecurity AT_ForceRowSecurity AT_NoForceRowSecurity"),
                  {StatementClass::Access, "changes row security"}},
    NatureOfKinds{Words("AT_ChangeOwner"), {StatementClass::Access, "changes an owner"}},
    NatureOfKinds{Words("AT_AttachPartition AT_AddInherit"),
                  {StatementClass::Access, "shows a table's rows through another"}},
    NatureOfKinds{Words("AT_Enable* AT_Disable*"), {StatementClass::Schema, "switches a trigger or a rule"}},
    NatureOfKinds{Words("AT_AddColumn"), {StatementClass::Schema, "adds a column"}},
    NatureOfKinds{Words("AT_AddConstraint"), {StatementClass::Schema, "adds a constraint"}},
    NatureOfKinds{Words("AT_DropConstraint"), {StatementClass::Schema, "drops a constraint"}},
};

Nature lookUp(std::span<const NatureOfKinds> natures, std::string_view kind, Nature otherwise)
{
    const auto found =
        std::ranges::find_if(natures, [&](const NatureOfKinds& entry) { return entry.kinds.contains(kind); });
    return found == natures.end() ? otherwise : found->nature;
}

} // namespace

Nature natureOf(Node statement)
{
    if (statement.is("AlterSeqStmt") && sql::optionNamed(statement["options"], "restart")) {
        return {StatementClass::Destructive, "overwrites the position of a sequence"};
    }
    if (Words("OBJECT_ROLE OBJECT_POLICY").contains(statement["renameType"].text())) {
        return {StatementClass::Access, "renames a role or a policy"};
    }
    return lookUp(statementNatures, statement.type(),
                  {StatementClass::Opaque, "is a kind of statement that the gate does not know"});
}

Nature natureOfAlteration(Node command)
{
    const Node options = command["def"];
    for (const std::string_view option : {"security_invoker", "security_barrier", "check_option"}) {
        if (sql::optionNamed(options, option)) {
            return {StatementClass::Access, "changes what a view lets through"};
        }
    }
    if (command["subtype"].text() == "AT_SetIdentity" && sql::optionNamed(options, "restart")) {
        return {StatementClass::Destructive, "overwrites the position of a sequence"};
    }
    return lookUp(alterationNatures, command["subtype"].text(), {StatementClass::Schema, "alters a relation"});
}

bool mustRunAlone(Node statement)
{
    constexpr Words always("CreatedbStmt DropdbStmt CreateTableSpaceStmt DropTableSpaceStmt AlterSystemStmt "
                           "CreateSubscriptionStmt AlterSubscriptionStmt DropSubscriptionStmt");
    if (statement.is("ReindexStmt")) {
        return sql::isOptionOn(statement["params"], "concurrently") || !statement["relation"];
    }
    if (statement.is("AlterTableStmt")) {
        return statement["cmds"].at(0)["def"]["concurrent"].flag();
    }
    return always.contains(statement.type()) || statement["is_vacuumcmd"].flag() ||
           (statement["concurrent"].flag() && !statement.is("RefreshMatViewStmt")) ||
           (statement.is("ClusterStmt") && !statement["relation"]) ||
           (statement.is("AlterDatabaseStmt") && sql::optionNamed(statement["options"], "tablespace"));
}

} // namespace countersign::classify
