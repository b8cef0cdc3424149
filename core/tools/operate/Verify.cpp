#include "operate/Verify.h"

#include "control/ExportFile.h"
#include "ledger/ExportAudit.h"
#include "model/Timestamp.h"
#include "operate/Audit.h"
#include "os/FileDescriptor.h"
#include "report/Visible.h"
#include "report/Wording.h"

#include <fmt/core.h>

#include <fstream>

#include <unistd.h>

namespace countersign::operate {
namespace {

void printCheckpoint(const signing::OpenedCheckpoint& last, const ledger::Expectations& expected, std::ostream& out)
{
    const signing::Checkpoint& checkpoint = last.checkpoint;
    out << fmt::format("Gate key:   {}\nCheckpoint: {}\nSigned at:  {}\n", last.signer.fingerprint(),
                       checkpoint.mark.toString(), model::formatTime(checkpoint.time));
    if (checkpoint.inherited > 0) {
        out << fmt::format("Entries 1 to {} come from format 1, and were signed only when it was migrated.\n",
                           checkpoint.inherited);
    }
    if (!expected.gate) {
        out << "Whether that is your gate's key is unknown: name it with --gate-key.\n";
    }
    if (!expected.remembered) {
        out << "Whether this is an older copy is unknown: keep the checkpoint, and give it with --checkpoint next "
               "time.\n";
    }
}

Soundness printVerification(std::string_view subject, const ledger::Verification& result,
                            const ledger::Expectations& expected, std::ostream& out)
{
    const std::string name = report::visible(subject);
    if (result.fault) {
        out << fmt::format("{} is NOT intact.\n{}\n", name, report::visible(result.fault->message));
        return Soundness::Damaged;
    }
    const std::string extent =
        fmt::format("{} {}, {}", report::number(result.entries), result.entries == 1 ? "entry" : "entries",
                    report::quantity(result.receipts, "receipt"));
    if (!result.checkpoint) {
        out << fmt::format("{} agrees with itself: {}.\nWhether it was rewritten or cut off is unknown, because it has "
                           "no checkpoint.\n",
                           name, extent);
        return Soundness::Unsigned;
    }
    out << fmt::format("{} is intact: {}.\n", name, extent);
    printCheckpoint(*result.checkpoint, expected, out);
    return Soundness::Intact;
}

} // namespace

Soundness verifyLedger(const std::filesystem::path& file, const ledger::Expectations& expected, std::ostream& out)
{
    requireReadableLedger(file);
    return printVerification(file.string(), ledger::verify(file, expected), expected, out);
}

Soundness verifyExport(const std::filesystem::path& file, const ledger::Expectations& expected, std::ostream& out)
{
    std::ifstream in(file, std::ios::binary);
    ledger::ExportAudit audit(expected);
    std::string buffer(1UL << 16U, '\0');
    while (in.read(buffer.data(), std::ssize(buffer)) || in.gcount() > 0) {
        audit.feed({buffer.data(), static_cast<std::size_t>(in.gcount())});
    }
    if (!in.eof()) {
        os::throwSystemError("cannot read " + file.string());
    }
    return printVerification(file.string(), audit.finish(), expected, out);
}

Soundness verifyGate(control::Client& gate, ledger::Expectations expected, std::ostream& out)
{
    const control::GateInfo info = gate.hello();
    expected.gate = expected.gate.value_or(info.key.fingerprint());
    if (::access(info.ledgerFile.c_str(), R_OK) == 0) {
        return verifyLedger(info.ledgerFile, expected, out);
    }
    ledger::ExportAudit audit(expected);
    control::streamExport(std::bind_front(&control::Client::exportPage, &gate), model::ExportFormat::JsonLines,
                          [&audit](std::string_view text) { audit.feed(text); });
    return printVerification("The gate's export of its ledger", audit.finish(), expected, out);
}

} // namespace countersign::operate
