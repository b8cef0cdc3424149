#include "setup/Enrolment.h"

#include "os/Files.h"
#include "setup/ConfigFile.h"
#include "setup/Error.h"

#include <fmt/core.h>

#include <algorithm>

namespace countersign::setup {
namespace {

std::string textIfPresent(const std::filesystem::path& file)
{
    return std::filesystem::exists(file) ? os::readTextFile(file) : std::string();
}

signing::Approvers approversIn(const std::filesystem::path& file)
{
    return std::filesystem::exists(file) ? signing::loadAllowedSigners(file) : signing::Approvers();
}

void replaceAllowedSigners(const std::filesystem::path& file, std::string_view text)
{
    signing::parseAllowedSigners(text);
    replaceContent(file, text);
}

} // namespace

signing::PublicKey readPublicKey(const std::string& keyOrFile)
{
    // Every OpenSSH key, of whatever type, is its type's name and then base64 that starts this way.
    const bool isKey = keyOrFile.find(" AAAA") != std::string::npos || keyOrFile.starts_with("ssh-ed25519 ");
    const std::string text = isKey ? keyOrFile : os::readTextFile(keyOrFile);
    if (text.find("PRIVATE KEY") != std::string::npos) {
        throw Error("that is a private key. Give its public half, the file that ends in .pub");
    }
    return signing::PublicKey::parse(trimmed(text));
}

signing::Approvers listApprovers(const std::filesystem::path& configFile)
{
    return approversIn(config::load(configFile).approvers);
}

void addApprover(const std::filesystem::path& configFile, const std::string& name, const signing::PublicKey& key)
{
    const EditLock lock(configFile);
    const auto file = config::load(configFile).approvers;
    for (const auto& approver : approversIn(file)) {
        if (approver.key == key) {
            throw Error(fmt::format("the key {} is already enrolled, for {}", key.fingerprint(), approver.name));
        }
    }
    replaceAllowedSigners(file, appended(textIfPresent(file), signing::allowedSignersLine(name, key) + '\n'));
}

signing::Approvers removeApprover(const std::filesystem::path& configFile, const std::string& nameOrFingerprint)
{
    const EditLock lock(configFile);
    const auto file = config::load(configFile).approvers;
    auto removed = approversIn(file);
    std::erase_if(removed, [&](const signing::Approver& approver) {
        return approver.name != nameOrFingerprint && approver.key.fingerprint() != nameOrFingerprint;
    });
    if (removed.empty()) {
        throw Error(fmt::format("{} has no approver or key `{}`", file.string(), nameOrFingerprint));
    }

    const std::string text = os::readTextFile(file);
    std::string kept;
    for (const auto line : linesOf(text)) {
        const auto enrolled = signing::parseAllowedSigners(line);
        if (std::ranges::find_first_of(enrolled, removed) == enrolled.end()) {
            kept += line;
        }
    }
    replaceAllowedSigners(file, kept);
    return removed;
}

} // namespace countersign::setup
