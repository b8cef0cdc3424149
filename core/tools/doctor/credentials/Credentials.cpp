#include "doctor/credentials/Credentials.h"

#include "doctor/credentials/Logins.h"
#include "doctor/credentials/Places.h"
#include "doctor/credentials/Supabase.h"
#include "hosting/Identity.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace countersign::doctor {
namespace {

constexpr const char* passwordMend = "Remove it, and give agents the gate's URL. Then rotate the password, in the "
                                     "database and in the gate's configuration: an agent may have seen it.";

constexpr const char* unreadMend = "See for yourself that it gives away no credential of a target, or remove it.";

struct AccessWording {
    const char* what;
    const char* mend;
};

AccessWording wordingOf(SupabaseAccess::Kind kind)
{
    switch (kind) {
    case SupabaseAccess::Kind::AccessToken:
        return {"A Supabase access token, which runs SQL through the Management API,",
                "Remove it (`supabase logout` for the CLI's own), and revoke it in your account's access tokens: an "
                "agent may have seen it. The CLI works through the gate with --db-url."};
    case SupabaseAccess::Kind::ServiceKey:
        return {"A Supabase service-role or secret key, which passes row security,",
                "Remove it, and rotate it in the project's API keys: an agent may have seen it. The publishable key "
                "can stay."};
    case SupabaseAccess::Kind::JwtSecret:
        return {"A Supabase JWT secret, which makes service-role keys,",
                "Remove it, and rotate it in the project's JWT keys: an agent may have seen it."};
    case SupabaseAccess::Kind::DatabasePassword:
        return {"A Supabase database password", passwordMend};
    case SupabaseAccess::Kind::McpServer:
        break;
    }
    return {"Supabase's hosted MCP server",
            "Use `countersign mcp` in its place, or limit its URL with features=docs,development. Revoke its "
            "authorisation in Supabase if you remove it."};
}

struct GatedTarget {
    model::TargetAddress address;
    /// Without the loopback of a gate that is elsewhere: a container's may or may not lead to this machine's.
    model::TargetAddress sureAddress;
    bool isSupabase = false;
};

/// Whether it is sure to open the target, or may.
enum class Fit { No, Maybe, Yes };

Fit fitOf(const SupabaseAccess& access, const GatedTarget& target)
{
    const std::string& project = target.address.project;
    const bool needsHostedProject =
        access.kind == SupabaseAccess::Kind::AccessToken || access.kind == SupabaseAccess::Kind::McpServer;
    if (!target.isSupabase || (needsHostedProject && project.empty())) {
        return Fit::No;
    }
    if (access.projects.empty()) {
        return Fit::Maybe;
    }
    return access.projects.contains(project) ? Fit::Yes : Fit::No;
}

std::vector<GatedTarget> gatedTargetsOf(const Subject& subject, bool isGateElsewhere)
{
    std::vector<GatedTarget> targets;
    for (const model::TargetAddress& address : subject.installation.targets) {
        const auto* health = std::get_if<model::TargetHealth>(&subject.health.at(address.name));
        const bool isSupabase = !address.project.empty() || (health != nullptr && health->isSupabase);
        model::TargetAddress sureAddress = address;
        std::erase_if(sureAddress.servers, [&](const model::DatabaseServer& server) {
            return isGateElsewhere && hosting::canonicalServer(server.host) == hosting::thisMachine;
        });
        targets.push_back({address, std::move(sureAddress), isSupabase});
    }
    return targets;
}

class CredentialSearch {
public:
    CredentialSearch(const Subject& subject, bool isGateElsewhere, const Surroundings& surroundings)
        : m_surroundings(surroundings)
        , m_agents(subject.installation.agents)
        , m_targets(gatedTargetsOf(subject, isGateElsewhere))
    {
        // Whether these can be read is another check's business.
        for (const model::GateFile& file : subject.installation.files) {
            if (!isGateElsewhere) {
                isFirstVisit(file.path);
            }
        }
    }

    /// As a file with a line for each variable, whose name then stands for that line.
    Findings inEnvironment() const
    {
        std::string text;
        std::vector<std::string> names;
        for (const auto& [name, value] : m_surroundings.environment) {
            text += fmt::format("{}='{}'\n", fmt::join(splitLines(name), " "), fmt::join(splitLines(value), " "));
            names.push_back(name);
        }
        Findings findings;
        for (const Finding& finding : inText("the environment", text, Grouping::None)) {
            if (finding.lines.empty()) {
                findings.push_back(finding);
            }
            for (const std::size_t line : finding.lines) {
                findings.push_back({finding.status, "the variable " + names.at(line - 1), finding.message, finding.mend,
                                    finding.target});
            }
        }
        return findings;
    }

    Findings inPlace(const Place& place)
    {
        const FileText file = readWarily(place.file);
        if (!file.exists || !isFirstVisit(place.file)) {
            return {};
        }
        ++m_filesRead;
        Findings findings;
        if (place.format == Place::Format::PasswordFile) {
            addLogins(findings, place.file, loginsInPasswordFile(file.text));
        } else {
            const bool isStructured = place.format == Place::Format::Structured;
            findings = inText(place.file, file.text, isStructured ? Grouping::BracesAndHeadings : Grouping::None);
        }
        if (!file.doubt.empty()) {
            findings.push_back({Status::Unknown, place.file, file.doubt, unreadMend});
        }
        return findings;
    }

    Findings inKeychain() const
    {
        Findings findings;
        if (std::ranges::all_of(m_targets, [](const GatedTarget& target) { return target.address.project.empty(); })) {
            return findings;
        }
        const std::string where = "the keychain, under \"Supabase CLI\"";
        if (const auto stored = supabaseAccessInKeychain(m_surroundings)) {
            addAccess(findings, where, *stored);
        } else {
            findings.push_back({Status::Unknown, where, "The keychain is not running, or did not answer.",
                                "Run this in your desktop session, or run `supabase logout` there."});
        }
        return findings;
    }

    [[nodiscard]] std::size_t filesRead() const { return m_filesRead; }

private:
    bool isFirstVisit(const std::filesystem::path& file)
    {
        std::error_code error;
        const auto real = std::filesystem::canonical(file, error);
        return m_visited.insert(error ? file : real).second;
    }

    Findings inText(const std::string& where, std::string_view text, Grouping grouping) const
    {
        const Contents contents = readContents(text, grouping, m_surroundings.environment);
        Findings findings;
        addLogins(findings, where, loginsIn(contents));
        addLogins(findings, where, loginsInSql(text));
        addAccess(findings, where, supabaseAccessIn(text, contents));
        if (contents.isCutShort) {
            findings.push_back({Status::Unknown, where, "It has more settings than can be searched.", unreadMend});
        }
        return findings;
    }

    void addLogins(Findings& findings, const std::string& where, const std::vector<Login>& logins) const
    {
        for (const Login& login : logins) {
            for (const GatedTarget& target : m_targets) {
                const std::string& name = target.address.name;
                const Status status = leadsTo(login, target.sureAddress, m_agents);
                if (status == Status::Found) {
                    merge(findings, {status, where, fmt::format("A password here reaches target {} directly.", name),
                                     passwordMend, name, login.lines});
                } else if (status == Status::Unknown) {
                    merge(findings,
                          {status, where, fmt::format("A password here names no host, and may open target {}.", name),
                           "If it does, remove and rotate it. If not, name its host beside it.", name, login.lines});
                } else if (leadsTo(login, target.address, m_agents) != Status::Clean) {
                    merge(
                        findings,
                        {Status::Unknown, where,
                         fmt::format("A password here opens target {} if the gate runs in a container on this machine.",
                                     name),
                         "If it does, remove and rotate it.", name, login.lines});
                }
            }
        }
    }

    void addAccess(Findings& findings, const std::string& where, const std::vector<SupabaseAccess>& found) const
    {
        for (const SupabaseAccess& access : found) {
            for (const GatedTarget& target : m_targets) {
                const Fit fit = fitOf(access, target);
                if (fit == Fit::No) {
                    continue;
                }
                const auto [what, mend] = wordingOf(access.kind);
                const std::string& name = target.address.name;
                merge(findings, {Status::Found, where,
                                 fit == Fit::Yes ? fmt::format("{} reaches target {} directly.", what, name)
                                                 : fmt::format("{} is tied to no other project, so take it to reach "
                                                               "target {} directly.",
                                                               what, name),
                                 mend, name, access.line == 0 ? std::set<std::size_t>() : std::set{access.line}});
            }
        }
    }

    /// A history may hold the same thing hundreds of times.
    static void merge(Findings& findings, Finding finding)
    {
        const auto same = std::ranges::find(findings, finding.message, &Finding::message);
        if (same == findings.end()) {
            findings.push_back(std::move(finding));
        } else {
            same->lines.merge(finding.lines);
        }
    }

    const Surroundings& m_surroundings;
    std::vector<std::string> m_agents;
    std::vector<GatedTarget> m_targets;
    std::set<std::filesystem::path> m_visited;
    std::size_t m_filesRead = 0;
};

} // namespace

Section findCredentials(const Subject& subject, bool isGateElsewhere, const Surroundings& surroundings,
                        const FolderSearch& search)
{
    CredentialSearch credentials(subject, isGateElsewhere, surroundings);
    Section section{credentials.inEnvironment()};
    const auto append = [&section](const Findings& more) {
        section.findings.insert(section.findings.end(), more.begin(), more.end());
    };
    for (const Place& place : placesIn(surroundings, search)) {
        append(credentials.inPlace(place));
    }
    append(credentials.inKeychain());
    append(search.doubts);
    std::ranges::stable_sort(section.findings, std::greater(), &Finding::status);

    const std::vector<std::string> folders(surroundings.folders.begin(), surroundings.folders.end());
    section.notes.push_back(fmt::format("Searched the environment and {} file{}: at home, and in, below and above {}.",
                                        credentials.filesRead(), credentials.filesRead() == 1 ? "" : "s",
                                        fmt::join(folders, ", ")));
    return section;
}

} // namespace countersign::doctor
