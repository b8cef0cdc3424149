#include "ledger/Export.h"

#include "ledger/Csv.h"
#include "ledger/JsonLines.h"

namespace countersign::ledger {

model::ExportPage exportPage(const std::filesystem::path& file, const model::ExportQuery& query)
{
    constexpr std::size_t pageBytes = 1UL << 20U;
    const bool isCsv = query.format == model::ExportFormat::Csv;
    ChainReader chain(file, query.after);
    const ChainEnd end = chain.end();

    model::ExportPage page{.last = query.after, .total = end.head.value_or(Head()).sequence};
    if (query.after == 0) {
        page.text = isCsv ? csvHeader() : jsonHeader();
    }
    while (auto link = chain.next()) {
        if (page.text.size() >= pageBytes) {
            page.hasMore = true;
            return page;
        }
        page.last = link->row.sequence;
        page.text += isCsv ? csvLine(link->row) : jsonLine(*link);
    }
    if (!isCsv) {
        page.text += jsonLine(end);
    }
    return page;
}

} // namespace countersign::ledger
