#include "ui/gaps/GapView.h"

#include "report/AccessWording.h"
#include "report/Headline.h"
#include "report/Visible.h"
#include "report/Wording.h"
#include "ui/access/AccessView.h"
#include "ui/access/FindingsView.h"
#include "ui/gaps/GapWording.h"
#include "ui/link/Document.h"
#include "ui/style/Layout.h"
#include "ui/style/Panel.h"
#include "ui/style/Placeholder.h"
#include "ui/style/TabBar.h"
#include "ui/style/Wording.h"

#include <QBoxLayout>

#include <algorithm>
#include <iterator>

namespace countersign::ui {
namespace {

QString sightingsText(const model::Gap& open)
{
    if (open.kind == model::GapKind::Question) {
        return dotted(
            {"On " + visibleText(open.target), "the agent's own words, unverified", localTime(open.lastSeen)});
    }
    const QString origin =
        open.kind == model::GapKind::Drift ? "after a schema change around the gate" : "from a request's review";
    if (open.count <= 1) {
        return dotted({"On " + visibleText(open.target), origin, localTime(open.lastSeen)});
    }
    return dotted({"On " + visibleText(open.target), origin,
                   "seen " + toQt(report::quantity(open.count, "time")) + " from " + localTime(open.firstSeen) +
                       " to " + localTime(open.lastSeen)});
}

QWidget* requestView(const model::RequestId& id, const control::ReplyBody& reply)
{
    const auto* record = std::get_if<model::RequestRecord>(&reply);
    if (record == nullptr || !record->document) {
        return new Placeholder(
            {"The request could not be fetched", record == nullptr ? failureText(reply) : "It has no review."});
    }
    try {
        const Document document(id, *record->document);
        const QString standing = dotted({visibleText(id), "from " + visibleText(record->summary.agent),
                                         toQt(report::stateText(record->summary.state))});
        Passages passages{
            {"request", Passage::Face::Prose, {{toQt(report::headline(document.request())), {}, Emphasis::Bold}}},
            {{}, Passage::Face::Prose, {{standing, Tone::Muted}}}};
        std::ranges::move(statementPassages(document.request().statements), std::back_inserter(passages));
        auto* view = named("gapRequest", new PassageView(std::move(passages)));
        view->setAccessibleName("Request");
        return view;
    } catch (const model::FormatError& error) {
        return new Placeholder({"This console cannot read the request", visibleMessage(error.what())});
    }
}

QWidget* requestTab(const model::RequestId& id, GateLink& link)
{
    auto* tab = new QStackedWidget;
    tab->addWidget(new Placeholder({"Fetching the request…", "It comes from the gate's ledger."}));
    link.call(control::GetRequest{id}, tab, [tab, id](const control::ReplyBody& reply) {
        tab->setCurrentIndex(tab->addWidget(requestView(id, reply)));
    });
    return tab;
}

void addQuestion(QVBoxLayout& column, const model::Gap& open)
{
    Passages passages{{"asks", Passage::Face::Prose, {{toQt(report::visibleBlock(open.finding.message))}}}};
    auto* question = named("question", new PassageView(std::move(passages)));
    question->setAccessibleName("Question");
    column.addWidget(new Card(question), 1);
}

void addFinding(QVBoxLayout& column, const model::Gap& open, GateLink& link)
{
    auto* tabs = named("evidenceTabs", new TabBar(smallGap));
    if (!open.request.empty()) {
        tabs->addPage("Request", requestTab(open.request, link));
    }
    if (!open.diff.empty()) {
        tabs->addPage("What changed", named("schemaDiff", new PassageView(diffPassages(open.diff))));
    }
    if (open.finding.witness) {
        tabs->addPage("Witness", named("findings", new FindingsView({open.finding})));
    }
    if (open.offer) {
        tabs->addPage("Offered rule", makeOffersView({*open.offer}));
    }
    if (tabs->count() == 0) {
        tabs->addPage("Finding", named("findings", new FindingsView({open.finding})));
    }

    column.addWidget(named(
        "gapMessage", Label::paragraph(visibleMessage(open.finding.message), toneOf(report::toneOf(open.finding)))));
    column.addSpacing(gap);
    column.addWidget(tabs);
    column.addWidget(new Card(tabs->pages()), 1);
}

} // namespace

QWidget* makeGapView(const model::Gap& open, GateLink& link)
{
    auto* view = new QWidget;
    auto* column = flushColumn(view, 0);
    column->addWidget(named("gapTitle", Label::heading(titleOf(open))));
    column->addSpacing(smallGap);
    column->addWidget(named("gapOrigin", Label::paragraph(sightingsText(open), Tone::Muted)));
    column->addSpacing(gap);
    if (open.kind == model::GapKind::Question) {
        addQuestion(*column, open);
    } else {
        addFinding(*column, open, link);
    }
    return view;
}

} // namespace countersign::ui
