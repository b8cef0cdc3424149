#include "operate/Oversight.h"

#include "config/Duration.h"
#include "model/GapJson.h"
#include "operate/Perform.h"
#include "report/DigestText.h"
#include "report/Visible.h"
#include "report/Wording.h"

#include <algorithm>
#include <ostream>

namespace countersign::operate {
namespace {

model::Gap fetchGap(control::Client& gate, const std::string& id)
{
    const auto gaps = gate.gaps();
    const auto gap = std::ranges::find(gaps, id, &model::Gap::id);
    if (gap == gaps.end()) {
        throw Error("the gate has no open gap " + id + "; `countersign gaps` lists them");
    }
    return *gap;
}

} // namespace

void printGaps(control::Client& gate, Format format, std::ostream& out)
{
    const auto gaps = gate.gaps();
    if (format == Format::Json) {
        out << model::dumpJson(gaps, 2) << '\n';
    } else if (gaps.empty()) {
        out << "No gap is open.\n";
    } else {
        out << report::renderGaps(gaps, standardOutputStyle())
            << "\nTo see one:   countersign gaps show ID\nTo dismiss:   countersign gaps dismiss ID --reason TEXT\n";
        if (std::ranges::count(gaps, model::GapKind::Question, &model::Gap::kind) > 0) {
            out << "To answer:    countersign gaps answer ID --answer TEXT\n";
        }
    }
}

void printGap(control::Client& gate, const std::string& id, Format format, std::ostream& out)
{
    const model::Gap gap = fetchGap(gate, id);
    out << (format == Format::Json ? model::dumpJson(gap, 2) + '\n' : report::renderGap(gap, standardOutputStyle()));
}

void dismissGap(control::Client& gate, const std::string& id, const std::string& reason, const signing::Signer& signer,
                std::ostream& out)
{
    const model::Gap gap = fetchGap(gate, id);
    const auto done = perform(gate, signAct(gate, model::DismissGap{id}, reason, signer), "the dismissal");
    out << "Dismissed " << report::visible(id) << " on " << report::visible(gap.target) << " as "
        << report::visible(done.approver) << ".\n"
        << (gap.kind == model::GapKind::Question ? report::renderGap(gap, standardOutputStyle())
                                                 : report::findingText(gap.finding) + '\n');
}

void answerQuestion(control::Client& gate, const std::string& id, const std::string& answer,
                    const signing::Signer& signer, std::ostream& out)
{
    const model::Gap gap = fetchGap(gate, id);
    if (gap.kind != model::GapKind::Question) {
        throw Error("gap " + id + " is not a question; `countersign gaps dismiss` closes it");
    }
    const auto done = perform(gate, signAct(gate, model::AnswerQuestion{id, answer}, "", signer), "the answer");
    out << "Answered " << report::visible(gap.agent) << " as " << report::visible(done.approver) << ".\n";
}

std::optional<os::Time> parseSince(const std::string& text, os::Time now)
{
    if (const auto length = config::parseDuration(text)) {
        return now - std::chrono::ceil<std::chrono::seconds>(*length);
    }
    const auto time = model::parseTime(text.find('T') == std::string::npos ? text + "T00:00:00Z" : text);
    return time && *time <= now ? time : std::nullopt;
}

void printDigest(control::Client& gate, std::optional<os::Time> since, Format format, std::ostream& out)
{
    const model::Digest digest = gate.digest(since);
    out << (format == Format::Json ? model::dumpJson(digest, 2) + '\n'
                                   : report::renderDigest(digest, standardOutputStyle()));
}

} // namespace countersign::operate
