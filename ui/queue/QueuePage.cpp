#include "ui/queue/QueuePage.h"

#include "report/AccessWording.h"
#include "report/Headline.h"
#include "ui/decide/DecisionBar.h"
#include "ui/style/Wording.h"

#include <algorithm>

namespace countersign::ui {

QueuePage::QueuePage(GateLink& link, KeyHolder& keys)
    : RequestBrowser(link, RequestListModel::Order::OldestFirst,
                     {"Nothing is waiting for you",
                      "Reads pass by themselves. When an agent sends something that could destroy data or change who "
                      "sees it, the gate holds it and it appears here."})
{
    addBelowReview(new DecisionBar(pane(), keys, link));
    connect(&link, &GateLink::changed, this, &QueuePage::follow);
    connect(&link, &GateLink::subscribed, this, [this](const std::vector<model::RequestSummary>& newestFirst) {
        std::for_each(newestFirst.rbegin(), newestFirst.rend(), [this](const auto& summary) { follow(summary); });
    });
    const auto announceSize = [this] { emit sizeChanged(requests().rowCount()); };
    connect(&requests(), &QAbstractItemModel::rowsInserted, this, announceSize);
    connect(&requests(), &QAbstractItemModel::rowsRemoved, this, announceSize);
    connect(&requests(), &QAbstractItemModel::modelReset, this, announceSize);
}

bool QueuePage::open(const model::RequestId& id)
{
    select(id);
    return selected() == id;
}

void QueuePage::follow(const model::RequestSummary& summary)
{
    if (!model::isUndecided(summary.state)) {
        leave(summary);
        return;
    }
    requests().put(summary);
    if (summary.state == model::RequestState::Pending && !requests().hasTitleAt(requests().indexOf(summary.id).row())) {
        fetchTitle(summary.id);
    }
}

void QueuePage::leave(const model::RequestSummary& summary)
{
    const bool wasSelected = selected() == summary.id;
    // Only its finished review will say which request supersedes this one. Until then, its likeness stands in.
    for (int row = 0; wasSelected && row < requests().rowCount(); ++row) {
        const model::RequestSummary& other = requests().summaryAt(row);
        if (other.state == model::RequestState::Reviewing && other.agent == summary.agent &&
            other.target == summary.target && other.excerpt == summary.excerpt) {
            select(other.id);
        }
    }
    requests().remove(summary.id);
    if (wasSelected) {
        m_departed = summary.id;
        m_standIn = selected();
    }
}

void QueuePage::receive(const model::Request& request)
{
    requests().setTitle(request.id, toQt(report::title(request)), report::accessBrief(request.evidence.access));
    const model::RequestId followed = selected() == m_standIn ? m_departed : selected();
    if (!request.supersedes.empty() && request.supersedes == followed) {
        select(request.id);
    }
}

void QueuePage::fetchTitle(const model::RequestId& id)
{
    link().call(control::GetRequest{id}, this, [this, id](const control::ReplyBody& reply) {
        const auto* record = std::get_if<model::RequestRecord>(&reply);
        if (record == nullptr || !record->document) {
            return;
        }
        try {
            receive(Document(id, *record->document).request());
        } catch (const model::FormatError&) {
            requests().setTitle(id, "Unreadable request");
        }
    });
}

} // namespace countersign::ui
