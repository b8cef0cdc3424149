#include "ledger/ExportAudit.h"

#include "ledger/JsonLines.h"
#include "model/Encoding.h"

#include <fmt/format.h>

namespace countersign::ledger {

namespace {

constexpr std::size_t longestExportLine = 512UL << 20U;

void requireExportHeader(std::string_view line)
{
    try {
        checkJsonHeader(line);
    } catch (const model::NewerFormatError& error) {
        throw LedgerError(fmt::format("cannot verify the export: {}", error.what()));
    } catch (const model::FormatError&) {
        throw LedgerError("this is not a Countersign export in JSON Lines, the only kind that can be verified");
    }
}

} // namespace

ExportAudit::ExportAudit(Expectations expectations)
    : m_chain(std::move(expectations))
{
}

void ExportAudit::feed(std::string_view text)
{
    while (!m_chain.result().fault) {
        const auto end = text.find('\n');
        m_line += text.substr(0, end);
        if (m_line.size() > longestExportLine) {
            throw LedgerError(fmt::format("line {} is longer than any line of an export", m_lines + 1));
        }
        if (end == std::string_view::npos) {
            return;
        }
        take(std::exchange(m_line, {}));
        text.remove_prefix(end + 1);
    }
}

Verification ExportAudit::finish()
{
    if (m_lines == 0) {
        requireExportHeader(m_line);
    }
    if (!m_hasEnded) {
        const auto entries = m_chain.result().entries;
        m_chain.report(Fault{entries + 1, fmt::format("the export is cut off after entry {}", entries)});
    } else if (!m_line.empty()) {
        take(m_line);
    }
    return m_chain.result();
}

void ExportAudit::take(std::string_view line)
{
    // A file that has been through Windows.
    line.remove_suffix(line.ends_with('\r') ? 1 : 0);
    if (++m_lines == 1) {
        requireExportHeader(line);
        return;
    }
    if (m_hasEnded) {
        m_chain.report(Fault{.message = fmt::format("line {} follows the end of the export", m_lines)});
        return;
    }
    try {
        auto parsed = parseJsonLine(line);
        if (auto* link = std::get_if<Link>(&parsed)) {
            m_chain.add(std::move(*link));
        } else {
            m_chain.finish(std::get<ChainEnd>(parsed));
            m_hasEnded = true;
        }
    } catch (const model::FormatError& error) {
        m_chain.report(Fault{.message = fmt::format("line {} cannot be read: {}", m_lines, error.what())});
    }
}

} // namespace countersign::ledger
