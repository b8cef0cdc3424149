#include "model/Json.h"

namespace countersign::model {

void to_json(Json& json, const Agent& agent)
{
    json["name"] = agent.name;
    json["application"] = agent.application;
}

void from_json(const Json& json, Agent& agent)
{
    readMember(json, "name", agent.name);
    readMember(json, "application", agent.application);
}

void to_json(Json& json, const Target& target)
{
    json["name"] = target.name;
    json["environment"] = target.environment;
    json["host"] = target.host;
    json["port"] = target.port;
    json["database"] = target.database;
    json["role"] = target.role;
    json["search_path"] = target.searchPath;
    if (!target.project.empty()) {
        json["project"] = target.project;
    }
}

void from_json(const Json& json, Target& target)
{
    readMember(json, "name", target.name);
    readMember(json, "environment", target.environment);
    readMember(json, "host", target.host);
    readMember(json, "port", target.port);
    readMember(json, "database", target.database);
    readMember(json, "role", target.role);
    readMember(json, "search_path", target.searchPath);
    readOptionalMember(json, "project", target.project);
}

void to_json(Json& json, const Statement& statement)
{
    json["sql"] = statement.sql;
    json["parameters"] = statement.parameters;
    json["objects"] = statement.objects;
    json["class"] = statement.statementClass;
    json["reasons"] = statement.reasons;
    json["resolved_sql"] = statement.resolvedSql;
    if (statement.isBookkeeping) {
        json["bookkeeping"] = true;
    }
}

void from_json(const Json& json, Statement& statement)
{
    readMember(json, "sql", statement.sql);
    readMember(json, "parameters", statement.parameters);
    readMember(json, "objects", statement.objects);
    readOptionalMember(json, "class", statement.statementClass);
    readOptionalMember(json, "reasons", statement.reasons);
    readOptionalMember(json, "resolved_sql", statement.resolvedSql);
    readOptionalMember(json, "bookkeeping", statement.isBookkeeping);
}

void to_json(Json& json, const ToolRun& run)
{
    json["command"] = run.command;
    json["history_tables"] = run.historyTables;
}

void from_json(const Json& json, ToolRun& run)
{
    readMember(json, "command", run.command);
    readMember(json, "history_tables", run.historyTables);
}

void to_json(Json& json, const Claims& claims)
{
    json["reason"] = claims.reason;
    json["rules"] = claims.rules;
}

void from_json(const Json& json, Claims& claims)
{
    readOptionalMember(json, "reason", claims.reason);
    readOptionalMember(json, "rules", claims.rules);
}

void to_json(Json& json, const EarlierStatement& statement)
{
    json["sql"] = statement.sql;
    json["parameters"] = statement.parameters;
    json["class"] = statement.statementClass;
    json["result"] = statement.result;
}

void from_json(const Json& json, EarlierStatement& statement)
{
    readMember(json, "sql", statement.sql);
    readMember(json, "parameters", statement.parameters);
    readMember(json, "class", statement.statementClass);
    readMember(json, "result", statement.result);
}

void to_json(Json& json, const OpenTransaction& transaction)
{
    json["statements"] = transaction.statements;
    json["omitted"] = transaction.omitted;
}

void from_json(const Json& json, OpenTransaction& transaction)
{
    readMember(json, "statements", transaction.statements);
    readMember(json, "omitted", transaction.omitted);
}

} // namespace countersign::model
