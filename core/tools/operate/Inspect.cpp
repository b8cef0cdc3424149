#include "operate/Inspect.h"

#include "model/ApprovalRules.h"
#include "model/Json.h"
#include "report/Visible.h"
#include "report/Wording.h"

#include <cstdlib>
#include <ostream>

#include <sys/ioctl.h>
#include <unistd.h>

namespace countersign::operate {
namespace {

void printSummaries(const std::vector<model::RequestSummary>& requests, Format format, std::string_view whenEmpty,
                    std::ostream& out)
{
    if (format == Format::Json) {
        out << model::dumpJson(requests, 2) << '\n';
    } else if (requests.empty()) {
        out << whenEmpty << '\n';
    } else {
        out << report::renderList(requests, os::now());
    }
}

/// The target's name is left for the approver to type, which is the point of asking for it.
void printNextSteps(const model::Request& request, std::ostream& out)
{
    const std::string id = report::visible(request.id);
    out << "\nTo approve:  countersign approve " << id << (model::needsConfirmation(request) ? " --confirm TARGET" : "")
        << (model::needsReason(request) ? " --reason TEXT" : "") << "\n             "
        << report::rowCapText(request, model::proposedRowCap(request)) << "\nTo reject:   countersign reject " << id
        << " --reason TEXT\n";
}

} // namespace

report::TerminalStyle standardOutputStyle()
{
    const char* terminal = std::getenv("TERM");
    const bool isCapable = terminal != nullptr && std::string_view(terminal) != "dumb";
    winsize size{};
    const bool hasWidth = ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    return {.hasColour = ::isatty(STDOUT_FILENO) != 0 && isCapable && std::getenv("NO_COLOR") == nullptr,
            .columns = hasWidth ? std::optional<std::size_t>(size.ws_col) : std::nullopt};
}

model::RequestRecord fetchRecord(control::Client& gate, const model::RequestId& id)
{
    auto record = gate.request(id);
    if (!record) {
        throw Error("the gate knows no request " + id + "; `countersign history` lists them");
    }
    return std::move(*record);
}

const std::string& documentOf(const model::RequestRecord& record)
{
    if (!record.document) {
        throw Error("request " + record.summary.id +
                    (model::isFinal(record.summary.state) ? " ended before its review did"
                                                          : " is still being reviewed; try again in a moment"));
    }
    return *record.document;
}

void printPending(control::Client& gate, Format format, std::ostream& out)
{
    printSummaries(gate.pending(), format, "No request is waiting for a decision.", out);
}

void printHistory(control::Client& gate, std::optional<std::size_t> limit, Format format, std::ostream& out)
{
    const std::size_t wanted = limit.value_or(SIZE_MAX);
    std::vector<model::RequestSummary> requests;
    bool hasMore = true;
    while (hasMore && requests.size() < wanted) {
        const control::RequestList page = gate.history({
            .before = requests.empty() ? std::nullopt : std::optional(requests.back().id),
            .limit = std::min(wanted - requests.size(), control::maxPageSize),
        });
        requests.insert(requests.end(), page.requests.begin(), page.requests.end());
        hasMore = page.hasMore && !page.requests.empty();
    }
    printSummaries(requests, format, "The gate has held no request yet.", out);
}

void printRequest(control::Client& gate, const model::RequestId& id, Format format, std::ostream& out)
{
    const model::RequestRecord record = fetchRecord(gate, id);
    if (format == Format::Json) {
        out << documentOf(record);
        return;
    }
    out << report::renderRecord(record, os::now(), standardOutputStyle());
    if (record.summary.state == model::RequestState::Pending) {
        printNextSteps(model::decodeRequest(documentOf(record)), out);
    }
}

} // namespace countersign::operate
