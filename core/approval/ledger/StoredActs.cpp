#include "ledger/StoredActs.h"

#include "embedded/ledger.h"
#include "ledger/Database.h"
#include "ledger/Format.h"
#include "ledger/ReceiptAudit.h"
#include "model/Encoding.h"

#include <fmt/core.h>

namespace countersign::ledger {

std::vector<StoredAct> storedActs(const std::filesystem::path& file)
{
    const Database database(file, Database::Access::Read);
    checkFormat(database);
    Query query(database, embedded::ledger::actsInContext);
    ReceiptAudit audit;
    std::vector<StoredAct> acts;
    while (query.next()) {
        const auto row = readRow(query);
        try {
            const Event event = toEntry(row).event;
            const bool isSound = !audit.check(event);
            if (const auto* stored = std::get_if<ActAccepted>(&event)) {
                acts.push_back({model::decodeAct(stored->accepted.receipt.decision), stored->accepted, isSound});
            }
        } catch (const model::FormatError& error) {
            // Damage to another entry is for verification to report, which takes a gate that starts.
            if (row.kind == kindOf(ActAccepted{})) {
                database.fail(fmt::format("the act in entry {} cannot be read, and may be a freeze or a revocation: {}",
                                          row.sequence, error.what()));
            }
        }
    }
    return acts;
}

} // namespace countersign::ledger
