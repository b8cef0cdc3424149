#include "setup/NewTarget.h"

#include "model/Names.h"
#include "setup/ConfigFile.h"
#include "setup/Error.h"

#include <fmt/core.h>

namespace countersign::setup {
namespace {

constexpr std::string_view targetTemplate = R"(
[targets.{name}]  # agents connect to the database named `{name}`
url_file = {urlFile}
{caLine}environment = {environment}
mode = "{mode}"  # read-only, strict (holds every change) or write (lets inserts pass)
access_rules = {rulesFile}
)";

} // namespace

NewTarget::NewTarget(TargetOptions options, std::filesystem::path configFolder)
    : m_options(std::move(options))
    , m_folder(std::move(configFolder))
{
    requirePlainName("target", m_options.name);
    m_options.url = usableUrl(m_options.url);
    m_trust = establishTrust(m_options.url, m_options.trust);
}

std::string NewTarget::write(NewFiles& files, const std::filesystem::path& rulesFolder) const
{
    const auto create = [&](const std::string& name, std::string_view content, std::filesystem::perms mode) {
        if (isTaken(m_folder / name)) {
            throw Error(fmt::format("{} already exists, and is not replaced. Move it away, or give the target another "
                                    "name",
                                    (m_folder / name).string()));
        }
        files.create(m_folder / name, content, mode);
    };
    const std::string& name = m_options.name;
    create(urlFileOf(name), m_options.url + '\n', os::privateFile);
    auto caFile = m_trust.systemFile;
    if (m_trust.pem) {
        caFile = authorityFileOf(name);
        create(*caFile, *m_trust.pem, os::publicFile);
    }
    return fmt::format(targetTemplate, fmt::arg("name", name), fmt::arg("urlFile", tomlString(urlFileOf(name))),
                       fmt::arg("caLine", caFile ? fmt::format("ca_file = {}\n", tomlString(caFile->string())) : ""),
                       fmt::arg("environment", tomlString(m_options.environment)),
                       fmt::arg("mode", model::nameOf(m_options.mode)),
                       fmt::arg("rulesFile", tomlString((rulesFolder / (name + ".access.toml")).string())));
}

std::string urlFileOf(const std::string& target)
{
    return target + ".url";
}

std::string authorityFileOf(const std::string& target)
{
    return target + ".ca.pem";
}

} // namespace countersign::setup
