#include "operate/History.h"

#include "model/HistoryJson.h"
#include "report/HistoryText.h"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>

namespace countersign::operate {

void printSearch(control::Client& gate, const model::HistoryFilter& filter, std::optional<std::size_t> limit,
                 Format format, std::ostream& out)
{
    // Each page is printed as it comes, since there may be millions of lines.
    std::size_t left = limit.value_or(SIZE_MAX);
    std::optional<std::int64_t> last;
    for (bool hasMore = true; hasMore && left > 0;) {
        const auto page = gate.search({filter, last, std::min(left, control::maxPageSize)});
        if (page.lines.empty()) {
            break;
        }
        if (format == Format::Text) {
            out << (last ? "\n" : "") << report::renderLines(page.lines);
        }
        for (const auto& line : page.lines) {
            if (format == Format::Json) {
                out << (last ? ",\n" : "[\n") << model::dumpJson(line);
            }
            last = line.sequence;
        }
        left -= page.lines.size();
        hasMore = page.hasMore;
    }
    if (format == Format::Json) {
        out << (last ? "\n]\n" : "[]\n");
    } else if (!last && left > 0) {
        out << "Nothing in the history matches.\n";
    }
}

void printEntry(control::Client& gate, std::int64_t sequence, Format format, std::ostream& out)
{
    const auto entry = gate.entry(sequence);
    if (!entry) {
        throw Error(fmt::format("the history has no line {}; `countersign history --all` lists them", sequence));
    }
    if (format == Format::Json) {
        out << model::dumpJson(*entry, 2) << '\n';
    } else if (entry->line.request) {
        printRequest(gate, entry->line.request->id, format, out);
    } else {
        out << report::renderEntry(*entry);
    }
}

} // namespace countersign::operate
