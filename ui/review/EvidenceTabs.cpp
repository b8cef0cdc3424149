#include "ui/review/EvidenceTabs.h"

#include "report/AccessWording.h"
#include "report/Cost.h"
#include "report/Deed.h"
#include "report/Visible.h"
#include "report/Wording.h"
#include "ui/access/AccessView.h"
#include "ui/review/RowsTable.h"
#include "ui/review/SampleView.h"
#include "ui/review/SchemaTabs.h"
#include "ui/style/Layout.h"
#include "ui/style/Placeholder.h"
#include "ui/style/TabBar.h"
#include "ui/style/Wording.h"
#include "ui/text/PassageView.h"

#include <algorithm>

namespace countersign::ui {
namespace {

QWidget* rowsTab(const model::Impact& impact)
{
    if (impact.rows.empty()) {
        return new Placeholder(impact.rowsAreComplete
                                   ? Notice{"No rows change", "The statements add, overwrite and remove no rows."}
                                   : Notice{"Rows unknown",
                                            "The review could not tell which rows would change. "
                                            "Judge this from the SQL, and set a row cap if you approve."});
    }
    auto* tab = new QWidget;
    auto* column = flushColumn(tab, 0);
    column->addWidget(makeRowsTable(impact), 1);
    if (!impact.rowsAreComplete) {
        auto* warning =
            named("incompleteRows", Label::paragraph("Whether other rows change too is unknown.", Tone::Caution));
        warning->setMargin(textInset);
        column->addWidget(warning);
    }
    return tab;
}

QWidget* sampleTab(const model::Impact& impact)
{
    if (impact.samples.empty()) {
        return new Placeholder({"No sample rows", "The review read none for these statements. Rows has the counts."});
    }
    return makeSampleView(impact.samples);
}

QWidget* claimsTab(const model::Claims& claims)
{
    const Span warning{"The agent wrote these. Nothing has verified them, and they are no part of the verdict.",
                       Tone::Caution};
    Passages passages{{"unverified", Passage::Face::Prose, {warning}}};
    if (!claims.reason.empty()) {
        passages.push_back({"its reason", Passage::Face::Prose, {{toQt(report::visibleBlock(claims.reason))}}, true});
    }
    if (!claims.rules.empty()) {
        passages.push_back({"its rules", Passage::Face::Code, {{toQt(report::visibleBlock(claims.rules))}}, true});
    }
    return named("claims", new PassageView(std::move(passages)));
}

QWidget* transactionTab(const model::OpenTransaction& transaction)
{
    Passages passages = transactionPassages(transaction);
    if (passages.empty()) {
        return new Placeholder({"Nothing written so far", "The client's open transaction has only read until now."});
    }
    return named("transaction", new PassageView(std::move(passages)));
}

QWidget* notesTab(const std::vector<std::string>& notes)
{
    Passages passages;
    for (const std::string& note : notes) {
        passages.push_back({{}, Passage::Face::Prose, proseSpans(visibleText(note)), true});
    }
    return named("notes", new PassageView(std::move(passages)));
}

QWidget* detailsTab(const Document& document)
{
    const model::Request& request = document.request();
    Passages passages;
    for (const auto& [name, value] : request.settings) {
        passages.push_back(
            {"setting",
             Passage::Face::Code,
             {{visibleText(name) + " = "}, {toQt(report::valueText(value)), Tone::Neutral, Emphasis::Shaded}}});
    }
    passages.push_back({"request", Passage::Face::Code, {{visibleText(request.id)}}, true});
    passages.push_back({"made", Passage::Face::Code, {{localTime(request.created)}}});
    passages.push_back({"expires", Passage::Face::Code, {{localTime(request.expires)}}});
    passages.push_back({"gate", Passage::Face::Code, {{visibleText(request.gate)}}});
    passages.push_back({"SHA-256", Passage::Face::Code, {{toQt(document.sha256())}}});
    return named("details", new PassageView(std::move(passages)));
}

bool losesObjects(const model::Impact& impact)
{
    return std::ranges::any_of(impact.schemaChanges, [](const model::SchemaChange& change) {
        return report::dropsRelation(change) || (change.isTakenAlong && change.action == model::SchemaAction::Drop);
    });
}

bool isCostly(const model::Impact& impact)
{
    return std::ranges::any_of(impact.work,
                               [&](const model::Work& work) { return report::stallsOthers(work, impact); });
}

} // namespace

QWidget* makeEvidenceTabs(const Document& document, Passages reasons, Passages diff)
{
    const model::Request& request = document.request();
    const auto& [impact, access] = request.evidence;
    auto* tabs = named("evidenceTabs", new TabBar(smallGap));
    tabs->setAccessibleName("Evidence");
    tabs->addPage("Rows", rowsTab(impact));
    tabs->addPage("Sample", sampleTab(impact));
    const std::vector<report::ChangedObject> objects = report::changedObjects(impact);
    const int objectsIndex =
        objects.empty() ? 0 : tabs->addPage(counted("Objects", objects.size()), makeObjectsTab(objects));
    const int schemaIndex = tabs->addPage("Schema", makeDiffTab(request, std::move(diff)));
    const int accessIndex = tabs->addPage(counted("Access", access.findings.size()), makeAccessView(access));
    const int costIndex = tabs->addPage("Cost", makeCostTab(request));
    if (!reasons.empty()) {
        tabs->addPage("Statements", named("reasons", new PassageView(std::move(reasons))));
    }
    if (const auto& transaction = request.transaction) {
        tabs->addPage(counted("Transaction", transaction->statements.size() + transaction->omitted),
                      transactionTab(*transaction));
    }
    const int notesIndex =
        impact.notes.empty() ? 0 : tabs->addPage(counted("Unknowns", impact.notes.size()), notesTab(impact.notes));
    if (request.claims != model::Claims{}) {
        tabs->addPage("Claims", claimsTab(request.claims));
    }
    tabs->addPage("Settings", detailsTab(document));

    const bool isChieflyNewAccess =
        !losesObjects(impact) && !isCostly(impact) && impact.rows.empty() && !access.observations.empty();
    if (report::toneOf(access) == report::Tone::Risk || isChieflyNewAccess) {
        tabs->setCurrentIndex(accessIndex);
    } else if (losesObjects(impact)) {
        tabs->setCurrentIndex(objectsIndex);
    } else if (isCostly(impact)) {
        tabs->setCurrentIndex(costIndex);
    } else if (impact.rows.empty() && (impact.failure || !impact.schemaDiff.empty())) {
        tabs->setCurrentIndex(schemaIndex);
    } else if (impact.rows.empty() && !impact.isRehearsed) {
        tabs->setCurrentIndex(notesIndex);
    }

    return withPagesOnCard(tabs);
}

} // namespace countersign::ui
