#include "doctor/Reach.h"

#include "os/Process.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include <grp.h>
#include <pwd.h>
#include <unistd.h>

namespace countersign::doctor {
namespace {

constexpr auto groupsAsGoodAsRoot = std::to_array<const char*>({"docker", "lxd", "incus-admin", "libvirt", "disk"});
constexpr auto groupsWithSudo = std::to_array<const char*>({"sudo", "wheel", "admin"});
constexpr auto sudoPatience = std::chrono::seconds(10);
constexpr int mostGroups = 65536;

constexpr const char* separating = "Run the gate as a user of its own: `countersign init --system`. If an agent "
                                   "has run as this user, rotate the targets' passwords.";

const char* consequenceOf(model::GateFile::Kind kind)
{
    using Kind = model::GateFile::Kind;
    switch (kind) {
    case Kind::Configuration:
        return "It decides what passes, and may hold passwords.";
    case Kind::Secret:
        return "It holds a credential of the gate's.";
    case Kind::State:
        return "It holds the ledger and the gate's key.";
    case Kind::Approvers:
        return "Whoever changes it can enrol a key and approve.";
    case Kind::Rules:
        return "Whoever changes it decides the access verdicts.";
    case Kind::Certificate:
        return "It decides which servers are trusted.";
    case Kind::Program:
        break;
    }
    return "It runs with the gate's credentials.";
}

Finding findingOf(const control::Exposure& exposure)
{
    const bool isByFolder = exposure.way == control::Exposure::Way::Replace;
    return {Status::Found, exposure.file.path,
            fmt::format("You can {}. {}", control::describe(exposure), consequenceOf(exposure.file.kind)),
            fmt::format("Give {} to root or to the gate's user, and take your own access away. `countersign init "
                        "--system` sets a gate up that way.{}",
                        isByFolder ? "that folder" : "it",
                        exposure.file.kind == model::GateFile::Kind::Secret ? " Then rotate the credential." : "")};
}

/// Only a member of those groups asks, since sudo reports a stranger's attempt to the administrator.
void examineSudo(Section& section, const std::set<std::string>& groups)
{
    const auto sudo = os::findProgram("sudo");
    if (!sudo) {
        return;
    }
    if (std::ranges::none_of(groupsWithSudo, [&](const char* group) { return groups.contains(group); })) {
        section.notes.emplace_back("You are in no group of administrators, so sudo was not asked about you.");
        return;
    }
    const os::Completion listed = os::run(
        {.program = *sudo, .arguments = {"-n", "-k", "-l"}, .environment = {{"LC_ALL", "C"}}, .hasOwnSession = true},
        sudoPatience);
    const auto lists = [&](const char* text) { return listed.output.find(text) != std::string::npos; };
    if (lists("NOPASSWD: ALL") || lists("NOPASSWD: SETENV: ALL") || lists("!authenticate")) {
        section.findings.push_back({Status::Found, "sudo", "You can become root with no password, and so can an agent.",
                                    "Remove NOPASSWD with `sudo visudo`, or run agents as a user without sudo."});
    } else if (lists("NOPASSWD:") || listed.isTimedOut) {
        section.findings.push_back(
            {Status::Unknown, "sudo",
             listed.isTimedOut ? "It did not answer." : "It runs some commands for you with no password.",
             "Read `sudo -l`, and make sure that nothing there can open the gate's files."});
    }
}

void examineWaysToRoot(Section& section, const std::set<std::string>& groups)
{
    for (const char* group : groupsAsGoodAsRoot) {
        if (groups.contains(group)) {
            section.findings.push_back(
                {Status::Found, fmt::format("the group {}", group),
                 "You are in it, which is as good as being root: an agent can open any file through it.",
                 fmt::format("Leave it (`sudo gpasswd --delete $USER {}`) and log in again, or run agents as a user "
                             "that is not in it.",
                             group)});
        }
    }
    examineSudo(section, groups);
}

} // namespace

std::set<std::string> ownGroups()
{
    std::vector<gid_t> ids(mostGroups);
    ids.resize(static_cast<std::size_t>(std::max(::getgroups(mostGroups, ids.data()), 0)));
    ids.push_back(::getegid());
    if (const passwd* account = ::getpwuid(::geteuid())) {
        std::vector<gid_t> atLogin(mostGroups);
        int count = mostGroups;
        if (::getgrouplist(account->pw_name, account->pw_gid, atLogin.data(), &count) >= 0) {
            std::copy_n(atLogin.begin(), count, std::back_inserter(ids));
        }
    }
    std::set<std::string> names;
    for (const gid_t id : ids) {
        if (const group* found = ::getgrgid(id)) {
            names.insert(found->gr_name);
        }
    }
    return names;
}

Section examineReach(const model::Installation& installation, const control::Separation& separation,
                     const std::set<std::string>& groups)
{
    if (separation.isElsewhere) {
        return {{{Status::Unknown, "the gate",
                  "It runs on another machine or in a container, so its files cannot be tried from here.",
                  "If agents can log in there, run `countersign doctor` there as their user."}}};
    }
    if (separation.isRoot) {
        return {{{Status::Found, "your user", "You are root, who can read and change all the gate's files.",
                  "Run agents as an ordinary user, and `countersign doctor` as that user, without sudo."}}};
    }
    Section section;
    if (separation.isGatesUser) {
        section.findings.push_back({Status::Found, "your user",
                                    "The gate runs as you, so an agent that runs as you can stop it, or start its own "
                                    "with the same credentials.",
                                    separating});
    }
    for (const control::Exposure& exposure : separation.exposures) {
        section.findings.push_back(findingOf(exposure));
        if (separation.isGatesUser) {
            section.findings.back().mend = separating;
        }
    }
    if (!installation.hasAllFiles) {
        section.findings.push_back({Status::Unknown, "the gate's configuration",
                                    "The gate can no longer read it, and so cannot name the files of its URLs.",
                                    "Reload the gate, and mend what its log says."});
    }
    examineWaysToRoot(section, groups);
    section.notes.push_back(fmt::format("Tried {} of the gate's files and folders, and the folders above them.",
                                        installation.files.size()));
    return section;
}

} // namespace countersign::doctor
