#include "ui/access/AccessView.h"

#include "report/AccessWording.h"
#include "report/Visible.h"
#include "report/Wording.h"
#include "ui/access/FindingsView.h"
#include "ui/access/MatrixView.h"
#include "ui/style/Layout.h"
#include "ui/style/Placeholder.h"
#include "ui/style/TabBar.h"
#include "ui/style/Wording.h"

namespace countersign::ui {
namespace {

Passages sentencePassages(const QString& label, const std::vector<std::string>& sentences)
{
    Passages passages;
    for (const std::string& sentence : sentences) {
        passages.push_back({label, Passage::Face::Prose, proseSpans(visibleText(sentence))});
    }
    return passages;
}

QWidget* findingsSection(const model::Access& access, const std::vector<model::Finding>& findings)
{
    if (findings.empty() && access.observations.empty()) {
        return new Placeholder({access.verdict == model::Verdict::Holds ? "No leak or lockout found"
                                                                        : toQt(report::verdictText(access.verdict)),
                                visibleMessage(access.summary)});
    }
    return named("findings", new FindingsView(findings, sentencePassages("seen", access.observations)));
}

QWidget* matrixSection(const model::Access& access)
{
    if (!access.matrix.empty()) {
        return new MatrixView(access);
    }
    return new Placeholder(access.verdict == model::Verdict::Holds
                               ? Notice{"Nothing to compare", "No relation that a persona can reach is affected."}
                               : Notice{"Who can do what is unknown", "No persona was tried. Findings says why."});
}

QWidget* priorSection(const std::vector<model::Finding>& findings)
{
    const Span note{"The target had these before this change. They are no part of its verdict.", Tone::Muted};
    return named("priorFindings", new FindingsView(findings, {{{}, Passage::Face::Prose, {note}}}));
}

} // namespace

QWidget* makeOffersView(const std::vector<model::RuleOffer>& offers)
{
    Passages passages;
    for (const model::RuleOffer& offer : offers) {
        passages.push_back({"for", Passage::Face::Prose, {{visibleText(offer.relation), {}, Emphasis::Bold}}, true});
        passages.push_back({{}, Passage::Face::Prose, {{toQt(report::provenanceText(offer.source)), Tone::Caution}}});
        passages.push_back({"rule", Passage::Face::Code, {{toQt(report::visibleBlock(offer.text)).trimmed()}}});
    }
    return named("offers", new PassageView(std::move(passages)));
}

QWidget* makeAccessView(const model::Access& access)
{
    const std::vector<model::Finding> findings = report::faultsAndGapsAmong(access.findings);
    const std::vector<model::Finding> advice = report::adviceAmong(access.findings);
    auto* sections = named("accessSections", new TabBar(textInset + 1, TabBar::Look::Pills));
    sections->addPage(counted("Findings", findings.size()), findingsSection(access, findings));
    const int matrixIndex = sections->addPage("Who can do what", matrixSection(access));
    if (!advice.empty()) {
        sections->addPage(counted("Advice", advice.size()), named("advice", new FindingsView(advice)));
    }
    if (!access.priorFindings.empty()) {
        sections->addPage(counted("Already there", access.priorFindings.size()), priorSection(access.priorFindings));
    }
    if (!access.offers.empty()) {
        sections->addPage(counted("Offered rules", access.offers.size()), makeOffersView(access.offers));
    }
    if (!access.tried.empty()) {
        sections->addPage("Tried", named("tried", new PassageView(sentencePassages("tried", access.tried))));
    }
    // Where there is no rule to break, the matrix is the evidence.
    const bool hasOnlyObservations = access.verdict != model::Verdict::Violated && !access.observations.empty();
    if (!access.matrix.empty() && (findings.empty() || hasOnlyObservations)) {
        sections->setCurrentIndex(matrixIndex);
    }

    auto* view = new QWidget;
    auto* column = flushColumn(view, smallGap);
    column->addWidget(sections);
    column->addWidget(sections->pages(), 1);
    return view;
}

} // namespace countersign::ui
