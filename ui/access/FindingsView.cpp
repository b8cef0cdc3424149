#include "ui/access/FindingsView.h"

#include "report/AccessWording.h"
#include "ui/style/Label.h"
#include "ui/style/Wording.h"

#include <QAbstractTextDocumentLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QScrollBar>
#include <QTextBlock>
#include <QTimer>
#include <QToolButton>

namespace countersign::ui {
namespace {

constexpr QLatin1String witnessLabel("witness");
constexpr std::chrono::seconds acknowledgedFor{2};

Passages findingPassages(const std::vector<model::Finding>& findings, Passages passages)
{
    for (const model::Finding& finding : findings) {
        const Span title{toQt(report::findingTitle(finding)), toneOf(report::toneOf(finding)), Emphasis::Bold};
        passages.push_back({finding.lint ? "advice" : "finding", Passage::Face::Prose, {title}, true});
        passages.push_back({{}, Passage::Face::Prose, proseSpans(visibleText(finding.message))});
        if (finding.witness) {
            passages.push_back(sqlPassage(witnessLabel, *finding.witness, false));
            // The button stands below the label, and needs a line of its own.
            if (!textOf(passages.back()).contains('\n')) {
                passages.back().spans.push_back({"\n"});
            }
        }
    }
    return passages;
}

} // namespace

FindingsView::FindingsView(const std::vector<model::Finding>& findings, Passages preamble)
    : PassageView(findingPassages(findings, std::move(preamble)))
{
    for (std::size_t index = 0; index < passages().size(); ++index) {
        if (passages()[index].label == witnessLabel) {
            addCopyButton(static_cast<int>(index));
        }
    }
    // Later, since asking where a block lies while the text is being laid out would start that anew.
    connect(this, &PassageView::textHeightChanged, this, &FindingsView::placeButtons, Qt::QueuedConnection);
    connect(verticalScrollBar(), &QScrollBar::valueChanged, this, &FindingsView::placeButtons, Qt::QueuedConnection);
}

/// It copies the text as it is drawn, so that nothing unseen is pasted into a terminal.
void FindingsView::addCopyButton(int passage)
{
    auto* button = named("copyWitness", new QToolButton(viewport()));
    button->setText("Copy");
    button->setAccessibleName("Copy the witness");
    button->setCursor(Qt::ArrowCursor);
    button->setFixedSize(fontMetrics().horizontalAdvance("Copied") + gap, fontMetrics().height() + textInset);
    connect(button, &QToolButton::clicked, this, [this, button, passage] {
        QGuiApplication::clipboard()->setText(textOf(passages().at(static_cast<std::size_t>(passage))).trimmed());
        button->setText("Copied");
        QTimer::singleShot(acknowledgedFor, button, [button] { button->setText("Copy"); });
    });
    m_copyButtons.emplace(passage, button);
}

void FindingsView::placeButtons()
{
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        if (const auto button = m_copyButtons.find(block.userState()); button != m_copyButtons.end()) {
            const int top = qRound(document()->documentLayout()->blockBoundingRect(block).top());
            button->second->move(textInset, top + fontMetrics().height() + textInset - verticalScrollBar()->value());
        }
    }
}

} // namespace countersign::ui
