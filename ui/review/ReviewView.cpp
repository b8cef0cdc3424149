#include "ui/review/ReviewView.h"

#include "report/Visible.h"
#include "report/Wording.h"
#include "ui/review/EvidenceTabs.h"
#include "ui/review/Outline.h"
#include "ui/review/Overview.h"
#include "ui/style/Clipped.h"
#include "ui/style/Label.h"
#include "ui/style/Layout.h"
#include "ui/style/Panel.h"
#include "ui/style/Wording.h"
#include "ui/text/PassageView.h"

#include <QBoxLayout>
#include <QSplitter>
#include <QTreeView>

#include <algorithm>

namespace countersign::ui {
namespace {

/// Up to here the SQL is its own outline.
constexpr std::size_t mostWithoutOutline = 6;

QString originText(const model::Request& request)
{
    const model::Agent& agent = request.agent;
    return dotted({"Asked by " + visibleClipped(agent.name, longestName) +
                       (agent.application.empty() ? QString() : ", using " + visibleMessage(agent.application)),
                   tallyText(request.statements), request.transaction ? "inside an open transaction" : "",
                   request.supersedes.empty() ? "" : "reviewed again"});
}

QWidget* makeClaim(const model::Claims& claims)
{
    constexpr std::size_t longestClaim = 160;
    const QString reason = toQt(report::visibleExcerpt(claims.reason, longestClaim));
    return named("claim", Label::paragraph("The agent claims, unverified: “" + reason + "”", Tone::Muted));
}

QWidget* makeEvidence(const Document& document, Passages reasons, Passages diff)
{
    auto* evidence = new QWidget;
    auto* column = flushColumn(evidence, gap);
    column->addWidget(makeVerdicts(document.request()));
    column->addWidget(makeEvidenceTabs(document, std::move(reasons), std::move(diff)), 1);
    return evidence;
}

} // namespace

ReviewView::ReviewView(const Document& document, Review review)
    : m_sql(named("sql", new PassageView(std::move(review.sql))))
    , m_splitter(new QSplitter(Qt::Vertical))
{
    m_sql->setAccessibleName("SQL");
    m_sql->setMinimumHeight(fontMetrics().height() + 2 * textInset);
    m_splitter->setChildrenCollapsible(false);
    m_splitter->setHandleWidth(gap);
    m_splitter->addWidget(makeStatements(document.request().statements));
    m_splitter->addWidget(makeEvidence(document, std::move(review.reasons), std::move(review.diff)));
    connect(m_splitter, &QSplitter::splitterMoved, this, [this] { m_isSplitByHand = true; });
    connect(m_sql, &PassageView::moreShown, this, &ReviewView::moreSqlShown);
    connect(m_sql, &PassageView::textHeightChanged, this, [this](int height) {
        m_sqlHeight = height;
        // Later, since resizing the view while it lays out its text would start that anew.
        QMetaObject::invokeMethod(this, &ReviewView::fitSql, Qt::QueuedConnection);
    });

    auto* column = flushColumn(this, 0);
    column->addWidget(makeTargetBanner(document.request().target));
    column->addSpacing(pageMargin);
    column->addWidget(makeHeadline(document.request()));
    column->addSpacing(smallGap);
    column->addWidget(named("origin", Label::paragraph(originText(document.request()), Tone::Muted)));
    if (!document.request().claims.reason.empty()) {
        column->addSpacing(textInset);
        column->addWidget(makeClaim(document.request().claims));
    }
    column->addSpacing(gap);
    column->addWidget(m_splitter, 1);
}

QWidget* ReviewView::makeStatements(const std::vector<model::Statement>& statements)
{
    if (statements.size() <= mostWithoutOutline) {
        return new Card(m_sql);
    }
    auto* outline = new Outline(statements);
    QTreeView* view = named("outline", makeOutlineView(outline));
    view->setMinimumHeight(m_sql->minimumHeight());
    const auto reveal = [this, outline](const QModelIndex& line) {
        if (line.isValid()) {
            revealStatement(outline->statementAt(line.row()));
        }
    };
    connect(view->selectionModel(), &QItemSelectionModel::currentRowChanged, this, reveal);
    connect(view, &QTreeView::clicked, this, reveal);
    connect(view, &QTreeView::activated, this, reveal);

    auto* both = new QWidget;
    auto* line = new QHBoxLayout(both);
    line->setContentsMargins({});
    line->setSpacing(gap);
    line->addWidget(new Card(view), 3);
    line->addWidget(new Card(m_sql), 5);
    return both;
}

void ReviewView::revealStatement(std::size_t place)
{
    const Passages& passages = m_sql->passages();
    const auto found = std::ranges::find(passages, QString::number(place + 1), &Passage::label);
    m_sql->reveal(static_cast<std::size_t>(found - passages.begin()));
}

void ReviewView::resizeEvent(QResizeEvent* /*event*/)
{
    fitSql();
}

/// Gives the SQL the height of its text, up to three fifths of the room.
void ReviewView::fitSql()
{
    if (!m_isSplitByHand) {
        const int room = m_splitter->height() - m_splitter->handleWidth();
        const int height = std::min(m_sqlHeight + 2 * Card::inset + 1, room * 3 / 5);
        m_splitter->setSizes({height, room - height});
    }
}

QString ReviewView::unseenSql() const
{
    const std::set<std::size_t>& unseen = m_sql->unseen();
    if (unseen.empty()) {
        return m_sql->hasShownEnd() ? "" : "There is more SQL below. Scroll to its end before approving.";
    }
    const Passage& first = m_sql->passages().at(*unseen.begin());
    const QString others =
        unseen.size() == 1 ? QString() : ", and " + toQt(report::number(std::ssize(unseen) - 1)) + " more like it,";
    return "Statement " + first.label + " is " + first.badge.value().text + ". See it" + others + " before approving.";
}

void ReviewView::revealUnseenSql()
{
    if (m_sql->unseen().empty()) {
        m_sql->revealEnd();
    } else {
        m_sql->reveal(*m_sql->unseen().begin());
    }
}

} // namespace countersign::ui
