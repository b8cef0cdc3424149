#include "ui/review/ReviewView.h"

#include "report/Visible.h"
#include "report/Wording.h"
#include "ui/review/EvidenceTabs.h"
#include "ui/review/Overview.h"
#include "ui/review/PassageView.h"
#include "ui/style/Label.h"
#include "ui/style/Panel.h"
#include "ui/style/Wording.h"

#include <QBoxLayout>
#include <QSplitter>

namespace countersign::ui {
namespace {

QString originText(const model::Request& request)
{
    const model::Agent& agent = request.agent;
    return dotted({"Asked by " + visibleText(agent.name) +
                       (agent.application.empty() ? QString() : ", using " + visibleMessage(agent.application)),
                   toQt(report::quantity(std::ssize(request.statements), "statement")),
                   request.transaction ? "inside an open transaction" : "",
                   request.supersedes.empty() ? "" : "reviewed again"});
}

QWidget* makeClaim(const model::Claims& claims)
{
    constexpr std::size_t longestClaim = 160;
    const QString reason = toQt(report::visibleExcerpt(claims.reason, longestClaim));
    return named("claim", Label::paragraph("The agent claims, unverified: “" + reason + "”", Tone::Muted));
}

QWidget* makeEvidence(const Document& document)
{
    auto* evidence = new QWidget;
    auto* column = new QVBoxLayout(evidence);
    column->setContentsMargins({});
    column->setSpacing(gap);
    column->addWidget(makeVerdicts(document.request()));
    column->addWidget(makeEvidenceTabs(document), 1);
    return evidence;
}

} // namespace

ReviewView::ReviewView(const Document& document)
    : m_sql(named("sql", new PassageView(statementPassages(document.request().statements))))
    , m_splitter(new QSplitter(Qt::Vertical))
{
    m_sql->setAccessibleName("SQL");
    m_sql->setMinimumHeight(fontMetrics().height() + 2 * textInset);
    m_splitter->setChildrenCollapsible(false);
    m_splitter->setHandleWidth(gap);
    m_splitter->addWidget(new Card(m_sql));
    m_splitter->addWidget(makeEvidence(document));
    connect(m_splitter, &QSplitter::splitterMoved, this, [this] { m_isSplitByHand = true; });
    connect(m_sql, &PassageView::endShown, this, &ReviewView::allSqlShown);
    connect(m_sql, &PassageView::textHeightChanged, this, [this](int height) {
        m_sqlHeight = height;
        // Later, since resizing the view while it lays out its text would start that anew.
        QMetaObject::invokeMethod(this, &ReviewView::fitSql, Qt::QueuedConnection);
    });

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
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

bool ReviewView::hasShownAllSql() const
{
    return m_sql->hasShownEnd();
}

} // namespace countersign::ui
