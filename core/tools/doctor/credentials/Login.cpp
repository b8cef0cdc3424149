#include "doctor/credentials/Login.h"

#include "hosting/Identity.h"

#include <algorithm>

namespace countersign::doctor {
namespace {

constexpr const char* anyValue = "*";
constexpr const char* usualSuperuser = "postgres";

bool allows(const std::set<std::string>& values, const std::string& value)
{
    return values.contains(value) || values.contains(anyValue);
}

std::set<std::string> projectsOf(const Login& login)
{
    std::set<std::string> projects;
    for (const std::string& host : login.hosts) {
        projects.insert(hosting::recognize(host, "", login.options).project);
    }
    for (const std::string& user : login.users) {
        projects.insert(hosting::recognize(login.hosts.empty() ? "" : *login.hosts.begin(), user, "").project);
    }
    projects.erase("");
    return projects;
}

bool namesServer(const Login& login, const model::DatabaseServer& server)
{
    const std::string wanted = hosting::canonicalServer(server.host);
    const bool hasHost = login.hosts.empty() ? wanted == hosting::thisMachine
                                             : std::ranges::any_of(login.hosts, [&](const std::string& host) {
                                                   return host == anyValue || hosting::canonicalServer(host) == wanted;
                                               });
    return hasHost && (login.ports.empty() ? server.port == model::DatabaseServer().port
                                           : allows(login.ports, std::to_string(server.port)));
}

bool namesRemoteHost(const Login& login)
{
    return std::ranges::any_of(
        login.hosts, [](const std::string& host) { return hosting::canonicalServer(host) != hosting::thisMachine; });
}

Status leadsWithinServer(const Login& login, const model::TargetAddress& target)
{
    // A role's password opens every database of its server, whichever one stands beside it.
    if (allows(login.users, target.role)) {
        return Status::Found;
    }
    if (allows(login.databases, target.database) || login.users.contains(usualSuperuser)) {
        return login.hosts.contains(anyValue) ? Status::Unknown : Status::Found;
    }
    const bool isEvidentlyPostgres =
        login.form != Login::Form::Guessed || !login.ports.empty() || namesRemoteHost(login);
    return login.databases.empty() && isEvidentlyPostgres ? Status::Found : Status::Clean;
}

} // namespace

Status leadsTo(const Login& login, const model::TargetAddress& target, const std::vector<std::string>& agents)
{
    const bool isAgents = !login.users.empty() && std::ranges::all_of(login.users, [&](const std::string& user) {
        return user != target.role && std::ranges::find(agents, user) != agents.end();
    });
    if (isAgents && (login.ports.empty() || login.ports.contains(anyValue)) && !namesRemoteHost(login)) {
        return Status::Clean;
    }
    // Projects share their poolers' hosts, and each has several ways in.
    if (const auto projects = projectsOf(login); !projects.empty() && !target.project.empty()) {
        return projects.contains(target.project) ? Status::Found : Status::Clean;
    }
    if (std::ranges::any_of(target.servers, [&](const auto& server) { return namesServer(login, server); })) {
        return leadsWithinServer(login, target);
    }
    const bool isAimless = login.form != Login::Form::Exact && login.hosts.empty() && login.ports.empty();
    const bool mayFit = login.users.contains(target.role) || login.databases.contains(target.database) ||
                        (login.form == Login::Form::Ambient && login.users.empty() && login.databases.empty());
    return isAimless && mayFit ? Status::Unknown : Status::Clean;
}

} // namespace countersign::doctor
