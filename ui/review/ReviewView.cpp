#include "ui/review/ReviewView.h"

#include "report/Wording.h"
#include "ui/review/EvidenceTabs.h"
#include "ui/review/Overview.h"
#include "ui/review/PassageView.h"
#include "ui/style/Label.h"
#include "ui/style/Wording.h"

#include <QBoxLayout>
#include <QSplitter>
#include <QTabWidget>

namespace countersign::ui {
namespace {

QString originText(const model::Request& request)
{
    const model::Agent& agent = request.agent;
    return dotted({"Asked by " + visibleText(agent.name) +
                       (agent.application.empty() ? QString() : ", using " + visibleMessage(agent.application)),
                   toQt(report::quantity(std::ssize(request.statements), "statement")),
                   request.transaction ? "inside an open transaction" : ""});
}

QWidget* makeEvidence(const Document& document)
{
    const model::Request& request = document.request();
    auto* evidence = new QWidget;
    auto* column = new QVBoxLayout(evidence);
    column->setContentsMargins({});
    column->setSpacing(gap);
    column->addWidget(makeVerdictLine(request.evidence.access));
    if (request.runsAlone) {
        column->addWidget(
            named("runsAlone", Label::paragraph("!  " + toQt(report::rowCapText(request, {})), Tone::Danger)));
    }
    column->addWidget(makeEvidenceTabs(document), 1);
    return evidence;
}

} // namespace

ReviewView::ReviewView(const Document& document)
    : m_sql(named("sql", new PassageView(statementPassages(document.request().statements))))
{
    m_sql->setAccessibleName("SQL");
    m_sql->setFrameShape(QFrame::StyledPanel);
    m_sql->hugText();
    connect(m_sql, &PassageView::endShown, this, &ReviewView::allSqlShown);

    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(gap);
    splitter->addWidget(m_sql);
    splitter->addWidget(makeEvidence(document));
    splitter->setSizes({4500, 5500});

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(makeTargetBanner(document.request().target));
    column->addSpacing(pageMargin);
    column->addWidget(makeHeadline(document.request()));
    column->addSpacing(smallGap);
    column->addWidget(named("origin", Label::paragraph(originText(document.request()), Tone::Muted)));
    column->addSpacing(gap);
    column->addWidget(splitter, 1);
}

bool ReviewView::hasShownAllSql() const
{
    return m_sql->hasShownEnd();
}

} // namespace countersign::ui
