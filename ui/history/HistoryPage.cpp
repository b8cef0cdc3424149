#include "ui/history/HistoryPage.h"

#include "ui/history/OutcomePanel.h"
#include "ui/style/CellTable.h"

#include <QPushButton>

namespace countersign::ui {

HistoryPage::HistoryPage(GateLink& link)
    : RequestBrowser(link, RequestListModel::Order::NewestFirst,
                     {"Reading the history…", "It comes from the gate's ledger."})
    , m_older(named("showOlder", new QPushButton))
{
    addBelowList(m_older);
    addBelowReview(new OutcomePanel(pane()));
    m_older->hide();
    connect(m_older, &QPushButton::clicked, this, &HistoryPage::fetchPage);
    connect(&link, &GateLink::changed, this, &HistoryPage::follow);
    connect(&link, &GateLink::subscribed, this, [this] {
        m_oldest.reset();
        fetchPage();
    });
}

void HistoryPage::fetchPage()
{
    m_older->setEnabled(false);
    const control::ListHistory page{m_oldest ? std::optional(m_oldest->id) : std::nullopt};
    link().call(page, this, [this](const control::ReplyBody& reply) {
        m_older->setEnabled(true);
        if (const auto* list = std::get_if<control::RequestList>(&reply)) {
            receive(*list);
            return;
        }
        setEmptyNotice({"The history could not be read", failureText(reply) + "\nThe gate's log may say more."});
        m_older->setText("Older requests could not be read. Try again");
        m_older->setToolTip(plainToolTip(failureText(reply)));
        m_older->show();
    });
}

void HistoryPage::receive(const control::RequestList& page)
{
    for (const model::RequestSummary& summary : page.requests) {
        if (!model::isUndecided(summary.state)) {
            requests().append(summary);
        }
    }
    m_oldest = page.hasMore && !page.requests.empty() ? std::optional(page.requests.back()) : std::nullopt;
    m_older->setText("Show older requests");
    m_older->setToolTip({});
    m_older->setVisible(m_oldest.has_value());
    if (m_oldest && requests().rowCount() == 0) {
        fetchPage();
    } else {
        setEmptyNotice({"No decisions yet", "Each request comes here once it leaves the queue, with its review, its "
                                            "decision and what came of it."});
    }
}

void HistoryPage::follow(const model::RequestSummary& summary)
{
    const bool belongsToLaterPage = m_oldest && summary.created < m_oldest->created;
    if (!model::isUndecided(summary.state) && !belongsToLaterPage) {
        requests().put(summary);
    }
}

} // namespace countersign::ui
