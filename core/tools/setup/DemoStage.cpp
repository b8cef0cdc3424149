#include "setup/DemoStage.h"

#include "embedded/demo.h"
#include "os/Files.h"
#include "os/Loopback.h"
#include "os/Random.h"
#include "postgres/Connection.h"
#include "setup/GateProcess.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace countersign::setup {
namespace {

constexpr const char* demoDatabase = "shop";

/// Returns the URL of its owner.
std::string createDemoDatabase(const postgres::ScratchServer& server)
{
    const std::string password = os::randomHex(16);
    postgres::Connection superuser(server.superuserUrl());
    superuser.executeScript(embedded::demo::roles);
    superuser.query(fmt::format("ALTER ROLE migrator PASSWORD '{}'", password));
    superuser.query(fmt::format("CREATE DATABASE {} OWNER migrator", demoDatabase));

    std::string url = server.url("migrator", password, demoDatabase);
    postgres::Connection(url).executeScript(embedded::demo::schema);
    return url;
}

} // namespace

DemoStage::DemoStage()
{
    const auto configFile = m_folder.path() / "gate.toml";
    m_installation =
        initialize({.configFile = configFile,
                    .target = {.name = demoDatabase, .url = createDemoDatabase(m_server), .environment = "demo"},
                    .listen = fmt::format("127.0.0.1:{}", os::freeLoopbackPort()),
                    .approver = signing::Approver{.name = "you", .key = m_key.publicKey()}});
    os::writeFile(config().targets.at(demoDatabase).accessRules.value(), embedded::demo::access);
    m_gate = startGate(configFile, Lifetime::WhileOwned);
}

Census DemoStage::census() const
{
    Census tables;
    const auto result = postgres::Connection(m_server.superuserUrl(demoDatabase)).query(embedded::demo::census);
    for (const auto& row : result.rows) {
        tables[*row.at(0)] = {.rows = std::stoll(*row.at(1)), .checksum = row.at(2).value_or("")};
    }
    return tables;
}

std::unique_ptr<os::Process> DemoStage::startConsole() const
{
    // Through a channel, which unlike a file or an argument cannot be read a second time.
    auto console =
        std::make_unique<os::Process>(os::Command{.program = companionProgram("countersign-console"),
                                                  .arguments = {"--demo", "--socket", config().controlSocket},
                                                  .input = fmt::format("{:02x}\n", fmt::join(m_key.seed(), "")),
                                                  .keepsInputOpen = true,
                                                  .hasOwnSession = true,
                                                  .stopSignal = SIGTERM});
    console->closeInput();
    return console;
}

} // namespace countersign::setup
