#include "doctor/Targets.h"

#include "sql/Quoting.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace countersign::doctor {
namespace {

struct Power {
    std::string_view name;
    std::string_view allows;
    /// Every Supabase project gives it to `postgres`.
    bool isGivenBySupabase = false;
};

constexpr auto knownPowers = std::to_array<Power>({
    {"SUPERUSER", "do anything on the server, its files and programs included"},
    {"CREATEROLE", "make logins that go round the gate", true},
    {"CREATEDB", "make databases that the gate does not guard", true},
    {"REPLICATION", "stream all the server's data", true},
    {"BYPASSRLS", "read and change rows past their row security", true},
    {"pg_execute_server_program", "run programs on the server"},
    {"pg_read_server_files", "read the server's files"},
    {"pg_write_server_files", "write the server's files"},
});

constexpr const char* gatesNeeds = "The gate itself needs only to log in, and to own what agents may change; for the "
                                   "twin, pg_dump must be able to lock every table, which takes SELECT.";

Finding about(const model::TargetAddress& target, Status status, std::string message, std::string mend)
{
    return {status, "target " + target.name, std::move(message), std::move(mend), target.name};
}

std::string mendingOf(const std::string& role, const Power& power, const std::string& holder)
{
    if (holder != role) {
        return fmt::format("Revoke the membership that leads there, such as `REVOKE {} FROM {}`.",
                           sql::quoteIdentifier(holder), sql::quoteIdentifier(role));
    }
    if (power.name == "SUPERUSER") {
        return "Give the gate a role that owns the application's objects and is no superuser.";
    }
    return fmt::format("Unless your migrations need it: `ALTER ROLE {} NO{}`.", sql::quoteIdentifier(role), power.name);
}

void examinePowers(Section& section, const model::TargetAddress& target, const model::TargetHealth& health)
{
    std::vector<std::string_view> accepted;
    for (const Power& power : knownPowers) {
        const auto held = health.powers.find(std::string(power.name));
        if (held == health.powers.end()) {
            continue;
        }
        if (power.isGivenBySupabase && health.isSupabase && target.role == "postgres") {
            accepted.push_back(power.name);
            continue;
        }
        const std::string& holder = held->second;
        const bool isAttributeOfOther = holder != target.role && holder != power.name;
        section.findings.push_back(
            about(target, Status::Found,
                  fmt::format("The role {} {} {}, so one careless approval can {}.", target.role,
                              isAttributeOfOther ? fmt::format("can become {}, which has", holder) : "has", power.name,
                              power.allows),
                  mendingOf(target.role, power, holder)));
    }
    if (!accepted.empty()) {
        section.notes.push_back(fmt::format(
            "Target {}: Supabase gives `postgres` {}. That is accepted, since migrations there need that role, "
            "which owns the project's objects. Row security does not limit what agents read through it.",
            target.name, fmt::join(accepted, ", ")));
    }
}

void examineLogin(Section& section, const model::TargetAddress& target, const model::TargetHealth& health)
{
    if (!health.admitsAnyone) {
        section.findings.push_back(
            about(target, Status::Unknown,
                  fmt::format("The server did not show whether the role {} needs a password.", target.role),
                  "See that no line of the server's pg_hba.conf says `trust`."));
    } else if (*health.admitsAnyone) {
        section.findings.push_back(
            about(target, Status::Found,
                  fmt::format("The server lets the role {} in from the gate's machine with no password.", target.role),
                  "In the server's pg_hba.conf, replace `trust` with `scram-sha-256`, and reload it."));
    }
}

void examineTwin(Section& section, const model::TargetAddress& target, const model::TargetHealth& health)
{
    if (!health.hasTwin) {
        section.findings.push_back(about(target, Status::Unknown,
                                         "Its twin was still being built, or busy, after half a minute.",
                                         "Try again in a while, with the gate running."));
    } else if (*health.hasTwin) {
        section.notes.push_back(fmt::format("Target {}: its twin was built.", target.name));
    } else {
        section.findings.push_back(about(target, Status::Found,
                                         "With no twin, changes of schema are not rehearsed and get no access verdict.",
                                         health.twinNote));
    }
}

template <typename Examination>
Section examineEachTarget(const Subject& subject, const Examination& examination)
{
    Section section;
    for (const model::TargetAddress& target : subject.installation.targets) {
        const auto& health = subject.health.at(target.name);
        if (const auto* doubt = std::get_if<Doubt>(&health)) {
            section.findings.push_back(about(target, Status::Unknown, "It could not be examined: " + doubt->reason,
                                             "See that the database is up, and that the gate's URL for it is right."));
        } else {
            examination(section, target, std::get<model::TargetHealth>(health));
        }
    }
    return section;
}

} // namespace

Section examineRoles(const Subject& subject)
{
    Section roles = examineEachTarget(subject, [](Section& section, const auto& target, const auto& health) {
        examinePowers(section, target, health);
        examineLogin(section, target, health);
    });
    roles.notes.emplace_back(gatesNeeds);
    return roles;
}

Section examineTwins(const Subject& subject)
{
    return examineEachTarget(subject, examineTwin);
}

} // namespace countersign::doctor
