#include "mcp/Toolbox.h"

#include "embedded/listings.h"
#include "mcp/Bounds.h"
#include "mcp/Migrations.h"
#include "mcp/Results.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace countersign::mcp {

ToolResult Toolbox::run(const std::string& tool, const Json& arguments, Call& call)
{
    static const std::map<std::string, ToolResult (Toolbox::*)(const Arguments&, Call&)> tools = {
        {"execute_sql", &Toolbox::executeSql},
        {"apply_migration", &Toolbox::applyMigration},
        {"check_sql", &Toolbox::checkSql},
        {"get_request", &Toolbox::getRequest},
        {"withdraw_request", &Toolbox::withdrawRequest},
        {"list_tables", &Toolbox::listTables},
        {"list_extensions", &Toolbox::listExtensions},
        {"list_migrations", &Toolbox::listMigrations},
        {"get_advisors", &Toolbox::getAdvisors},
        {"get_access_rules", &Toolbox::getAccessRules},
        {"ask_operator", &Toolbox::askOperator},
        {"get_answer", &Toolbox::getAnswer},
    };
    try {
        const Arguments checked(tool, arguments);
        return std::invoke(tools.at(tool), this, checked, call);
    } catch (const std::exception& error) {
        return fitted({{"error", errorJson(error)}}, true);
    }
}

ToolResult Toolbox::listTables(const Arguments& arguments, Call& call)
{
    auto gate = connect(call);
    return list(gate, "tables", embedded::listings::tables,
                {serialize(arguments.texts("schemas")), arguments.flag("verbose") ? "true" : "false"});
}

ToolResult Toolbox::listExtensions(const Arguments& /*arguments*/, Call& call)
{
    auto gate = connect(call);
    return list(gate, "extensions", embedded::listings::extensions);
}

ToolResult Toolbox::listMigrations(const Arguments& /*arguments*/, Call& call)
{
    auto gate = connect(call);
    const auto listing = MigrationHistory(gate).listing();
    if (!listing) {
        return {{{"migrations", Json::array()}}};
    }
    // Fetched newest first, so that it is the oldest that a cut leaves out.
    ToolResult result = list(gate, "migrations", *listing);
    std::ranges::reverse(result.value.at("migrations").get_ref<Json::array_t&>());
    return result;
}

ToolResult Toolbox::getAdvisors(const Arguments& arguments, Call& call)
{
    return fitted({{"result", model::parseJson(
                                  connect(call).value("SELECT countersign.advisors($1)", {arguments.text("type")}))}});
}

ToolResult Toolbox::getAccessRules(const Arguments& /*arguments*/, Call& call)
{
    const auto rules = model::decodeRulesText(connect(call).value("SELECT countersign.rules()"));
    Json json = {{"rules", rules.text}, {"sha256", rules.sha256}};
    if (!rules.text) {
        json["message"] = "The operator has written no access rules for this database. Do not guess who may see what: "
                          "use ask_operator.";
    }
    return fitted(std::move(json));
}

ToolResult Toolbox::askOperator(const Arguments& arguments, Call& call)
{
    return fitted(questionJson(
        model::decodeQuestion(connect(call).value("SELECT countersign.ask($1)", {arguments.text("question")}))));
}

ToolResult Toolbox::getAnswer(const Arguments& arguments, Call& call)
{
    auto gate = connect(call);
    while (true) {
        const auto question =
            model::decodeQuestion(gate.value("SELECT countersign.question($1)", {arguments.text("id")}));
        if (question.state != model::QuestionState::Open || !arguments.flag("wait") ||
            !call.pause("The question waits for the operator")) {
            return fitted(questionJson(question));
        }
    }
}

agent::GateConnection Toolbox::connect(const Call& call) const
{
    return {m_options.gateUrl, applicationName, call.interrupts()};
}

ToolResult Toolbox::fitted(Json value, bool isError) const
{
    return {bounded(std::move(value), m_options.resultBytes), isError};
}

/// Each row of `sql` is one JSON value. None is shortened, since a table with half its columns would mislead.
ToolResult Toolbox::list(agent::GateConnection& gate, const char* key, std::string_view sql,
                         const std::vector<std::string>& parameters) const
{
    Json items = Json::array();
    std::size_t count = 0;
    std::size_t bytes = 0;
    gate.send(std::string(sql), parameters, {.onRow = [&](std::span<const agent::Field> row) {
                  const std::string_view item = row.front().value.value_or("null");
                  ++count;
                  bytes += item.size();
                  if (bytes <= m_options.resultBytes) {
                      items.push_back(model::parseJson(item));
                  }
              }});
    Json json = {{key, items}};
    if (items.size() < count) {
        json["truncated"] = fmt::format("Cut to fit {} bytes: this is {} of {} {}. Use execute_sql for the others.",
                                        m_options.resultBytes, items.size(), count, key);
    }
    return {std::move(json)};
}

} // namespace countersign::mcp
