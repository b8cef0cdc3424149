#include "doctor/Keys.h"

#include "os/Process.h"

#include <QByteArray>
#include <fmt/format.h>

#include <algorithm>

namespace countersign::doctor {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view privateKeyArmour = "-----BEGIN OPENSSH PRIVATE KEY-----";
/// The format's magic, then the name of its cipher.
constexpr std::string_view unencryptedKeyStart = "openssh-key-v1\0\0\0\0\4none"sv;
constexpr auto sshAgentPatience = std::chrono::seconds(10);

bool holdsUnencrypted(std::string_view text, const signing::PublicKey& key)
{
    for (auto start = text.find(privateKeyArmour); start != std::string_view::npos;
         start = text.find(privateKeyArmour)) {
        text.remove_prefix(start + privateKeyArmour.size());
        // In a variable or in JSON, the line breaks are written out.
        const QByteArray armoured = QByteArray::fromStdString(std::string(text.substr(0, text.find('-'))))
                                        .replace("\\n", "")
                                        .replace("\\r", "");
        const std::string blob = QByteArray::fromBase64(armoured).toStdString();
        if (blob.starts_with(unencryptedKeyStart) &&
            blob.find(std::string(key.bytes.begin(), key.bytes.end())) != std::string::npos) {
            return true;
        }
    }
    return false;
}

void examineKeyFile(Findings& findings, const std::filesystem::path& file, std::string_view text,
                    const signing::Approvers& approvers)
{
    for (const signing::Approver& approver : approvers) {
        if (holdsUnencrypted(text, approver.key)) {
            findings.push_back(
                {Status::Found, file,
                 fmt::format("It holds {}'s enrolled key with no passphrase, so an agent can approve.", approver.name),
                 "Give it a passphrase with `ssh-keygen -p -f FILE`. If an agent may have read it, enrol a new key "
                 "and remove this one with `countersign approver remove`."});
        }
    }
}

void examineSshAgent(Findings& findings, const std::string& socket, const signing::Approvers& approvers)
{
    if (std::error_code ignored; socket.empty() || !std::filesystem::exists(socket, ignored)) {
        return;
    }
    os::Completion listed{.status = 2};
    if (const auto program = os::findProgram("ssh-add")) {
        listed = os::run({.program = *program, .arguments = {"-L"}, .environment = {{"SSH_AUTH_SOCK", socket}}},
                         sshAgentPatience);
    }
    // It exits with 1 for an agent that holds no key, and says so on standard output.
    if (listed.status > 1 || (listed.status == 1 && listed.output.empty())) {
        findings.push_back({Status::Unknown, "the SSH agent", "Its keys could not be listed with `ssh-add -L`.",
                            "Install openssh-client, or unset SSH_AUTH_SOCK if no agent runs."});
    }
    for (const signing::Approver& approver : approvers) {
        if (listed.output.find(approver.key.toOpenSsh()) != std::string::npos) {
            findings.push_back(
                {Status::Found, "the SSH agent",
                 fmt::format("It holds {}'s enrolled key {}, and signs for any process of yours, unless it was told to "
                             "ask first.",
                             approver.name, approver.key.fingerprint()),
                 "Remove it with `ssh-add -d FILE`, and keep a key for approving that you never add."});
        }
    }
}

} // namespace

Section examineKeys(const std::variant<signing::Approvers, Doubt>& approvers, const Surroundings& surroundings,
                    const FolderSearch& search)
{
    if (const auto* doubt = std::get_if<Doubt>(&approvers)) {
        return {{{Status::Unknown, "the approvers' file", doubt->reason, "Mend the file, or start the gate."}}};
    }
    const auto& enrolled = std::get<signing::Approvers>(approvers);
    if (enrolled.empty()) {
        return {.notes = {"No key is enrolled yet."}};
    }
    Section section{search.doubts};
    std::set<std::filesystem::path> files(search.smallFiles.begin(), search.smallFiles.end());
    files.insert(search.environmentFiles.begin(), search.environmentFiles.end());
    const FolderSearch ssh = searchFolders({surroundings.home / ".ssh"});
    files.insert(ssh.smallFiles.begin(), ssh.smallFiles.end());
    section.findings.insert(section.findings.end(), ssh.doubts.begin(), ssh.doubts.end());
    for (const auto& file : files) {
        const FileText content = readWarily(file);
        examineKeyFile(section.findings, file, content.text, enrolled);
        if (content.text.empty() && !content.doubt.empty() &&
            std::ranges::find(ssh.smallFiles, file) != ssh.smallFiles.end()) {
            section.findings.push_back(
                {Status::Unknown, file, content.doubt, "See for yourself that it has a passphrase."});
        }
    }
    examineSshAgent(section.findings, surroundings.variable("SSH_AUTH_SOCK"), enrolled);
    section.notes.push_back(
        fmt::format("Looked for {} enrolled key{} in ~/.ssh, the searched folders and the SSH agent.", enrolled.size(),
                    enrolled.size() == 1 ? "" : "s"));
    return section;
}

} // namespace countersign::doctor
