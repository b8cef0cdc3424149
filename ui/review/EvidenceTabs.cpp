#include "ui/review/EvidenceTabs.h"

#include "report/Wording.h"
#include "ui/review/PassageView.h"
#include "ui/review/RowsTable.h"
#include "ui/review/SampleView.h"
#include "ui/style/Panel.h"
#include "ui/style/Placeholder.h"
#include "ui/style/TabBar.h"
#include "ui/style/Wording.h"

#include <QBoxLayout>

namespace countersign::ui {
namespace {

QWidget* notRehearsed(const QString& subject)
{
    return new Placeholder({subject + " unknown", "These statements were not rehearsed. Judge this from the SQL."});
}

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
    auto* column = new QVBoxLayout(tab);
    column->setContentsMargins({});
    column->setSpacing(0);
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

QWidget* schemaTab(const model::Impact& impact)
{
    if (!impact.schemaDiff.empty()) {
        return named("schemaDiff", new PassageView(diffPassages(impact.schemaDiff)));
    }
    return impact.isRehearsed ? new Placeholder({"The schema stays as it is", "The review found no difference."})
                              : notRehearsed("Schema change");
}

QWidget* accessTab(const model::Access& access)
{
    if (access.findings.empty()) {
        return new Placeholder({toQt(report::verdictText(access.verdict)), visibleMessage(access.summary)});
    }
    return named("findings", new PassageView(findingPassages(access.findings)));
}

QWidget* costTab(const model::Impact& impact)
{
    if (impact.locks.empty() && impact.rewrites.empty()) {
        return impact.isRehearsed ? new Placeholder({"No locks or rewrites", "The review found none."})
                                  : notRehearsed("Locks and rewrites");
    }
    auto* table = named("costTable", new CellTable({"Relation", "Cost"}));
    for (const std::string& relation : impact.rewrites) {
        table->root()->appendRow({cell(visibleText(relation)), cell("Rewritten in full", Tone::Caution)});
    }
    for (const model::Lock& lock : impact.locks) {
        table->root()->appendRow(
            {cell(visibleText(lock.relation)), lock.mode == "AccessExclusiveLock"
                                                   ? cell("AccessExclusiveLock, which blocks even reads", Tone::Caution)
                                                   : cell(visibleText(lock.mode))});
    }
    table->fit();
    return table;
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
        passages.push_back({{}, Passage::Face::Prose, {{visibleText(note)}}, true});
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

QString counted(const QString& title, std::size_t count)
{
    return count == 0 ? title : title + QString(" (%1)").arg(count);
}

} // namespace

QWidget* makeEvidenceTabs(const Document& document)
{
    const model::Request& request = document.request();
    const auto& [impact, access] = request.evidence;
    auto* tabs = named("evidenceTabs", new TabBar(smallGap));
    tabs->addPage("Rows", rowsTab(impact));
    tabs->addPage("Sample", sampleTab(impact));
    const int schemaIndex = tabs->addPage("Schema", schemaTab(impact));
    const int accessIndex = tabs->addPage(counted("Access", access.findings.size()), accessTab(access));
    tabs->addPage("Cost", costTab(impact));
    if (const auto& transaction = request.transaction) {
        tabs->addPage(counted("Transaction", transaction->statements.size() + transaction->omitted),
                      transactionTab(*transaction));
    }
    if (!impact.notes.empty()) {
        tabs->addPage(counted("Unknowns", impact.notes.size()), notesTab(impact.notes));
    }
    tabs->addPage("Settings", detailsTab(document));

    if (access.verdict == model::Verdict::Violated) {
        tabs->setCurrentIndex(accessIndex);
    } else if (impact.rows.empty() && !impact.schemaDiff.empty()) {
        tabs->setCurrentIndex(schemaIndex);
    }

    auto* evidence = new QWidget;
    auto* column = new QVBoxLayout(evidence);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(tabs);
    column->addWidget(new Card(tabs->pages()), 1);
    return evidence;
}

} // namespace countersign::ui
