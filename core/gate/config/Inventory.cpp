#include "config/Inventory.h"

#include "config/Section.h"
#include "hosting/Identity.h"
#include "os/Files.h"
#include "postgres/Url.h"

namespace countersign::config {
namespace {

using FileKind = model::GateFile::Kind;
using GateFiles = std::vector<model::GateFile>;

void listFile(GateFiles& files, FileKind kind, const std::optional<std::filesystem::path>& path)
{
    if (!path || path->empty()) {
        return;
    }
    model::GateFile file{kind, std::filesystem::absolute(*path).lexically_normal()};
    if (std::ranges::find(files, file) == files.end()) {
        files.push_back(std::move(file));
    }
}

void listFilesNamedIn(GateFiles& files, const std::filesystem::path& file)
{
    const auto table = parseToml(os::readTextFile(file), file);
    const Section top(table, file);
    const auto listThoseOf = [&files](const Section& section) {
        listFile(files, FileKind::Secret, section.path("url_file"));
        listFile(files, FileKind::Secret, section.path("credentials_file"));
        listFile(files, FileKind::Certificate, section.path("ca_file"));
    };
    for (const auto& [name, target] : top.sections("targets")) {
        listThoseOf(target);
    }
    for (const char* key : {"digest", "webhook"}) {
        if (const auto section = top.section(key)) {
            listThoseOf(*section);
        }
    }
}

void listFilesOf(GateFiles& files, const Target& target)
{
    auto options = postgres::parseUrl(target.url);
    listFile(files, FileKind::Secret, options["passfile"]);
    listFile(files, FileKind::Secret, options["sslkey"]);
    if (options["sslrootcert"] != "system") {
        listFile(files, FileKind::Certificate, options["sslrootcert"]);
    }
    listFile(files, FileKind::Rules, target.accessRules);
    listFile(files, FileKind::Program, target.postgresBin);
}

model::TargetAddress addressOf(const Target& target)
{
    const auto address = hosting::recognize(target.url);
    model::TargetAddress described{.name = target.name,
                                   .database = postgres::locate(target.url).database,
                                   .role = address.role,
                                   .project = address.project};
    for (auto& [host, port] : hosting::serversOf(target.url)) {
        described.servers.push_back({std::move(host), port});
    }
    return described;
}

} // namespace

model::Installation inventoryOf(const std::filesystem::path& file, const Config& config)
{
    model::Installation installation;
    GateFiles& files = installation.files;
    listFile(files, FileKind::Configuration, file);
    try {
        listFilesNamedIn(files, file);
    } catch (const std::runtime_error&) {
        installation.hasAllFiles = false;
    }
    listFile(files, FileKind::Approvers, config.approvers);
    listFile(files, FileKind::State, config.stateDir);
    if (config.tls) {
        listFile(files, FileKind::Secret, config.tls->key);
        listFile(files, FileKind::Certificate, config.tls->certificate);
    }
    for (const auto& [name, target] : config.targets) {
        listFilesOf(files, target);
        installation.targets.push_back(addressOf(target));
    }
    for (const auto& [name, agent] : config.agents) {
        installation.agents.push_back(name);
    }
    return installation;
}

} // namespace countersign::config
