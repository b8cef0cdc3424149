#include "faults/rig/Rig.h"

#include "os/Files.h"

#include <fmt/core.h>

#include <sys/prctl.h>

namespace countersign::faults {

Rig::Rig()
{
    using std::filesystem::perms;
    std::filesystem::permissions(scratch.path(), perms::owner_all | perms::group_exec | perms::others_exec);
    // Whatever a killed process leaves running becomes a child of this one, and so can be told from all others.
    if (::prctl(PR_SET_CHILD_SUBREAPER, 1) != 0) {
        os::throwSystemError("cannot adopt orphans");
    }
}

Rig::~Rig()
{
    trap.release(Relay::Fate::Cut);
}

std::string Rig::agentUrl(int number) const
{
    return fmt::format("postgresql://{}:{}@127.0.0.1:{}/{}?gssencmode=disable&sslmode={}",
                       GateProcess::agentName(number), test::Gate::password, agentRelay.port(), test::Gate::target,
                       number % 4 == 0 ? "require" : "disable");
}

void Rig::saveEvidence(const std::filesystem::path& folder) const
{
    const auto& site = gate.site();
    os::writeFile(folder / "target.log", target.log());
    for (const std::filesystem::path& file : {site.ledger(), std::filesystem::path(site.ledger() += "-wal"),
                                              site.configFile(), site.folder() / "gate.log", console.logFile()}) {
        if (std::filesystem::exists(file)) {
            std::filesystem::copy_file(file, folder / file.filename());
        }
    }
}

} // namespace countersign::faults
