#include "ui/history/EntryView.h"

#include "model/Act.h"
#include "report/Visible.h"
#include "report/Wording.h"
#include "ui/access/AccessView.h"
#include "ui/history/HistoryWording.h"
#include "ui/history/SignatureCheck.h"
#include "ui/style/Label.h"
#include "ui/style/Layout.h"
#include "ui/style/Panel.h"
#include "ui/style/TabBar.h"
#include "ui/style/Wording.h"
#include "ui/text/PassageView.h"

#include <QBoxLayout>

#include <algorithm>
#include <iterator>

namespace countersign::ui {
namespace {

Passage blockPassage(const QString& label, std::string_view text)
{
    return {label, Passage::Face::Code, {{toQt(report::visibleBlock(text))}}, true};
}

/// Of gaps, only a question names an agent, and its text is that agent's own words.
bool holdsDiff(const model::HistoryLine& line)
{
    return line.kind == model::EntryKind::Drift || (line.kind == model::EntryKind::Gap && line.agent.empty());
}

Passages entryPassages(const model::EntryDetail& entry)
{
    Passages passages;
    for (const model::EntryFact& fact : entry.facts) {
        passages.push_back({toQt(report::visibleExcerpt(fact.label, 24)).toLower(),
                            Passage::Face::Prose,
                            {{visibleText(fact.value)}}});
    }
    std::ranges::move(statementPassages(entry.statements), std::back_inserter(passages));
    if (entry.receipt) {
        passages.push_back(blockPassage("signed", entry.receipt->receipt.decision));
    } else if (holdsDiff(entry.line)) {
        std::ranges::move(diffPassages(entry.text), std::back_inserter(passages));
    } else if (!entry.text.empty()) {
        passages.push_back(blockPassage({}, entry.text));
    }
    if (passages.empty()) {
        const bool isTold = !entry.line.excerpt.empty();
        passages.push_back({{},
                            Passage::Face::Prose,
                            {{isTold ? visibleText(entry.line.excerpt) : "The ledger records nothing more of this.",
                              isTold ? Tone::Neutral : Tone::Muted}}});
    }
    return passages;
}

QWidget* makeEntryBody(const model::EntryDetail& entry)
{
    auto* text = named("entryDetail", new PassageView(entryPassages(entry)));
    text->setAccessibleName("Details of the entry");
    if (!entry.access) {
        return new Card(text);
    }
    auto* tabs = named("evidenceTabs", new TabBar(smallGap));
    tabs->setAccessibleName("Parts of the entry");
    tabs->addPage("What changed", text);
    tabs->addPage("Access", makeAccessView(*entry.access));
    return withPagesOnCard(tabs);
}

SignatureCheck checkAct(const model::AcceptedReceipt& accepted, const control::GateInfo& gate)
{
    SignatureCheck check = checkSignature(accepted, &gate.approvers);
    try {
        if (check.isValid && model::decodeAct(accepted.receipt.decision).gate != gate.key.fingerprint()) {
            return failedSignature(accepted, "was made for another gate");
        }
    } catch (const model::FormatError&) {
        return failedSignature(accepted, "holds no act that this console can read");
    }
    return check;
}

QWidget* makeSignaturePanel(const SignatureCheck& check)
{
    auto* panel = new Panel;
    panel->setTone(check.tone);
    auto* column = new QVBoxLayout(panel);
    column->setContentsMargins(gap, gap, gap, gap);
    column->addWidget(named("signatures", Label::paragraph(check.text, check.tone)));
    return panel;
}

} // namespace

QWidget* makeEntryView(const model::EntryDetail& entry, const control::GateInfo& gate)
{
    const model::HistoryLine& line = entry.line;
    const QString origin =
        dotted({localTime(line.time), partiesOf(line), "entry " + toQt(report::number(line.sequence))});
    auto* view = new QWidget;
    auto* column = flushColumn(view, smallGap);
    column->addWidget(named("entryTitle", Label::heading(visibleMessage(line.title))));
    column->addWidget(named("entryOrigin", Label::paragraph(origin, Tone::Muted)));
    column->addSpacing(smallGap);
    column->addWidget(makeEntryBody(entry), 1);
    if (entry.receipt) {
        column->addSpacing(smallGap);
        column->addWidget(makeSignaturePanel(checkAct(*entry.receipt, gate)));
    }
    return view;
}

} // namespace countersign::ui
