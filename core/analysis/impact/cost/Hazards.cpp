#include "impact/cost/Cautions.h"
#include "sql/Parser.h"
#include "sql/Plpgsql.h"
#include "sql/Words.h"

#include <algorithm>
#include <array>

namespace countersign::impact {

namespace {

using model::CautionKind;
using sql::Words;

struct Hazard {
    /// Types of statement, kinds of object, and names of functions.
    Words signs;
    CautionKind kind;
    std::string_view message;
};

constexpr std::array<Hazard, 13> hazards{{
    {Words("CreateRoleStmt AlterRoleStmt AlterRoleSetStmt DropRoleStmt GrantRoleStmt OBJECT_ROLE"),
     CautionKind::BeyondDatabase, "Roles belong to the whole server, so this reaches every database on it."},
    {Words("ReassignOwnedStmt DropOwnedStmt"), CautionKind::BeyondDatabase,
     "It also reaches what the role owns or was granted on the server's databases and tablespaces."},
    {Words("CreateExtensionStmt AlterExtensionStmt OBJECT_EXTENSION"), CautionKind::BeyondDatabase,
     "An extension's scripts and code come from the server's own files, and can act outside this database."},
    {Words("AlterSystemStmt OBJECT_PARAMETER_ACL pg_reload_conf"), CautionKind::BeyondDatabase,
     "It bears on the configuration of the whole server."},
    {Words("CreatedbStmt DropdbStmt AlterDatabase* OBJECT_DATABASE"), CautionKind::BeyondDatabase,
     "It acts on a database as a whole, and so on everyone who connects to it."},
    {Words("CreateTableSpaceStmt DropTableSpaceStmt AlterTableSpaceOptionsStmt OBJECT_TABLESPACE"),
     CautionKind::BeyondDatabase, "Tablespaces belong to the whole server."},
    {Words("CreateSubscriptionStmt AlterSubscriptionStmt DropSubscriptionStmt"), CautionKind::BeyondDatabase,
     "A subscription acts on the server that it subscribes to."},
    {Words("setval"), CautionKind::Irreversible, "No rollback undoes setval: the sequence keeps its new position."},
    {Words("pg_terminate_backend pg_cancel_backend pg_reload_conf pg_rotate_logfile pg_promote"),
     CautionKind::Irreversible, "It signals other server processes, which no rollback undoes."},
    {Words("dblink dblink_exec dblink_send_query dblink_open"), CautionKind::Irreversible,
     "What it does over dblink commits on its own connection, and no rollback here undoes it."},
    {Words("lo_export pg_file_write pg_file_rename pg_file_unlink CopyOutside"), CautionKind::Irreversible,
     "It writes files or runs a program on the server, which no rollback undoes."},
    {Words("pg_drop_replication_slot pg_create_physical_replication_slot pg_create_logical_replication_slot "
           "pg_replication_slot_advance pg_logical_slot_get_*"),
     CautionKind::Irreversible, "No rollback undoes a change to a replication slot."},
    {Words("pg_stat_reset* pg_stat_statements_reset"), CautionKind::Irreversible,
     "No rollback brings back statistics that were reset."},
}};

void collectSigns(sql::Node tree, std::set<std::string>& signs);

void collectSignsOfBlock(sql::Node block, std::set<std::string>& signs)
{
    for (const auto argument : block["args"]) {
        const auto body = argument["defname"].text() == "as" ? sql::parsePlpgsql(argument["arg"].text()) : std::nullopt;
        for (const auto& text : body.value_or(sql::PlpgsqlBody()).statements) {
            const auto script = sql::parseOne(text);
            // A block within a block is left alone, so that the text cannot choose the depth of this recursion.
            if (script && !script->statements().front().tree().is("DoStmt")) {
                collectSigns(script->statements().front().tree(), signs);
            }
        }
    }
}

void collectSigns(sql::Node tree, std::set<std::string>& signs)
{
    signs.emplace(tree.type());
    for (const auto* field : {"removeType", "renameType", "objectType", "objtype"}) {
        signs.emplace(tree[field].text());
    }
    if (tree.is("CopyStmt") && tree["filename"] && (tree["is_program"].flag() || !tree["is_from"].flag())) {
        signs.emplace("CopyOutside");
    }
    if (tree.is("DoStmt")) {
        collectSignsOfBlock(tree, signs);
    }
    const bool onlyDefines = Words("CreateFunctionStmt ViewStmt RuleStmt CreateStmt").contains(tree.type());
    sql::walk(tree, [&](sql::Node node) {
        if (node.is("FuncCall")) {
            signs.emplace(node["funcname"].names().back());
        }
        return !onlyDefines;
    });
}

} // namespace

std::vector<model::Caution> findHazards(const std::vector<Line>& lines, const model::Request& request)
{
    std::vector<model::Caution> cautions;
    if (request.runsAlone) {
        cautions.push_back(
            {.kind = CautionKind::Irreversible,
             .message = "It runs outside a transaction, so it has no row cap and cannot be rolled back."});
    }
    for (std::size_t index = 0; index < lines.size(); ++index) {
        if (lines[index].classification.statementClass == model::StatementClass::Read) {
            continue;
        }
        std::set<std::string> signs;
        collectSigns(lines[index].tree(), signs);
        for (const auto& hazard : hazards) {
            const bool isNew = std::ranges::count(cautions, hazard.message, &model::Caution::message) == 0;
            if (isNew && std::ranges::any_of(signs, [&](const auto& sign) { return hazard.signs.contains(sign); })) {
                cautions.push_back({hazard.kind, index, std::string(hazard.message)});
            }
        }
    }
    return cautions;
}

} // namespace countersign::impact
