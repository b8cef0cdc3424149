#include "ui/queue/QueuePage.h"

#include "ui/decide/DecisionBar.h"
#include "ui/decide/RejectManyDialog.h"
#include "ui/queue/QueueList.h"
#include "ui/queue/RunPanel.h"
#include "ui/style/Clipped.h"
#include "ui/style/Layout.h"
#include "ui/style/Wording.h"
#include "ui/work/OffThread.h"

#include <QPushButton>

#include <algorithm>

namespace countersign::ui {
namespace {

Notice emptyQueueNotice()
{
    return {"Nothing is waiting for you", "Reads pass by themselves. When an agent sends something that could destroy "
                                          "data or change who sees it, the gate holds it and it appears here."};
}

QWidget* aboveEachOther(QWidget* content, QWidget* actions, Qt::Alignment side = {})
{
    auto* both = new QWidget;
    auto* column = pageColumn(both);
    column->addWidget(content, 1);
    column->addWidget(actions, 0, side);
    return both;
}

} // namespace

QueuePage::QueuePage(GateLink& link, KeyHolder& keys)
    : m_link(link)
    , m_keys(keys)
    , m_pages(new QStackedWidget)
    , m_emptyNotice(named("listNotice", new Placeholder))
    , m_list(new QueueList)
    , m_details(new QStackedWidget)
    , m_pane(new RequestPane(link))
    , m_selectionNotice(new Placeholder)
    , m_rejectSelected(named("rejectSelected", new QPushButton))
    , m_runs(new RunPanels)
{
    m_pages->addWidget(m_emptyNotice);
    m_pages->addWidget(besideEachOther(m_list, makeDetail()));
    auto* column = flushColumn(this, 0);
    column->addWidget(m_pages, 1);
    column->addWidget(m_runs);

    connect(m_list, &QueueList::changed, this, &QueuePage::refresh);
    connect(m_rejectSelected, &QPushButton::clicked, this, &QueuePage::rejectSelected);
    connect(&keys, &KeyHolder::changed, this, &QueuePage::refresh);
    connect(&link, &GateLink::changed, this, &QueuePage::follow);
    connect(&link, &GateLink::subscribed, this, [this](const std::vector<model::RequestSummary>& newestFirst) {
        std::for_each(newestFirst.rbegin(), newestFirst.rend(), [this](const auto& summary) { follow(summary); });
    });
    connect(&link, &GateLink::statusChanged, this, [this] {
        if (!m_link.gate()) {
            m_list->clear();
        }
        refresh();
    });
    refresh();
}

QWidget* QueuePage::makeDetail()
{
    m_details->addWidget(aboveEachOther(m_pane, new DecisionBar(*m_pane, m_keys, m_link)));
    m_details->addWidget(aboveEachOther(m_selectionNotice, m_rejectSelected, Qt::AlignRight));
    return m_details;
}

bool QueuePage::open(const model::RequestId& id)
{
    return m_list->select(id);
}

void QueuePage::refresh()
{
    const int size = m_list->requests().rowCount();
    const std::size_t selected = m_list->selectedRows().size();
    m_emptyNotice->setNotice(m_link.gate() ? emptyQueueNotice() : connectionNotice(m_link));
    m_pages->setCurrentIndex(size == 0 ? 0 : 1);
    m_pane->open(m_list->selected());
    m_details->setCurrentIndex(selected == 1 ? 0 : 1);
    m_selectionNotice->setNotice(selectionNotice());
    m_rejectSelected->setText(QString("Reject %1 requests…").arg(selected));
    roomy(m_rejectSelected);
    m_rejectSelected->setVisible(selected > 1);
    m_rejectSelected->setEnabled(signingObstacle(m_keys, m_link).isEmpty());
    if (std::exchange(m_size, size) != size) {
        emit sizeChanged(size);
    }
}

Notice QueuePage::selectionNotice() const
{
    if (m_list->hidesAll()) {
        return {"The filter hides every request", "Show all brings them back."};
    }
    const std::size_t selected = m_list->selectedRows().size();
    if (selected < 2) {
        return {"No request is selected", "Choose one in the list to see its review."};
    }
    const QString obstacle = signingObstacle(m_keys, m_link);
    return {QString("%1 requests selected").arg(selected),
            obstacle.isEmpty() ? "You can reject them together, for one reason. To approve, select one and read it."
                               : obstacle};
}

void QueuePage::follow(const model::RequestSummary& summary)
{
    if (!model::isUndecided(summary.state)) {
        leave(summary);
        return;
    }
    m_list->put(summary);
    const RequestListModel& requests = m_list->requests();
    if (summary.state == model::RequestState::Pending && !requests.hasTitleAt(requests.indexOf(summary.id).row())) {
        fetchDocument(summary.id);
    }
}

void QueuePage::leave(const model::RequestSummary& summary)
{
    const RequestListModel& requests = m_list->requests();
    const QModelIndex listed = requests.indexOf(summary.id);
    if (!listed.isValid()) {
        return;
    }
    if (deservesOutcome(summary)) {
        m_runs->add(new RunPanel(m_link, summary, listed.data().toString(), requests.documentAt(listed.row()).get()));
    }
    const bool wasSelected = m_list->selected() == summary.id;
    // Only its finished review will say which request supersedes this one. Until then, its likeness stands in.
    for (int row = 0; wasSelected && row < requests.rowCount(); ++row) {
        const model::RequestSummary& other = requests.summaryAt(row);
        if (other.state == model::RequestState::Reviewing && other.agent == summary.agent &&
            other.target == summary.target && other.excerpt == summary.excerpt) {
            m_list->select(other.id);
        }
    }
    m_list->remove(summary.id);
    if (wasSelected) {
        m_departed = summary.id;
        m_standIn = m_list->selected();
    }
}

/// For what the operator signed or was reading, unless the operator's own rejection says it all.
bool QueuePage::deservesOutcome(const model::RequestSummary& summary) const
{
    if (summary.approvers.empty() || !m_link.gate()) {
        return false;
    }
    const auto name = m_keys.nameAmong(m_link.gate()->approvers);
    if (summary.state == model::RequestState::Rejected && summary.approvers.back() == name) {
        return false;
    }
    return m_list->selected() == summary.id || std::ranges::count(summary.approvers, name) > 0;
}

void QueuePage::fetchDocument(const model::RequestId& id)
{
    m_link.call(control::GetRequest{id}, this, [this, id](const control::ReplyBody& reply) {
        const auto* record = std::get_if<model::RequestRecord>(&reply);
        if (record != nullptr && record->document) {
            runOffThread(
                this, [id, bytes = *record->document] { return std::make_shared<const Document>(id, bytes); },
                [this, id](const std::shared_ptr<const Document>& document) { receive(id, document); },
                // Its review says why it cannot be read.
                [this, id](const QString& /*problem*/) { receive(id, nullptr); });
        }
    });
}

void QueuePage::receive(const model::RequestId& id, const std::shared_ptr<const Document>& document)
{
    m_list->setDocument(id, document);
    const model::RequestId followed = m_list->selected() == m_standIn ? m_departed : m_list->selected();
    if (document && !followed.empty() && document->request().supersedes == followed) {
        m_list->select(id);
    }
}

void QueuePage::rejectSelected()
{
    const RequestListModel& requests = m_list->requests();
    std::vector<RejectManyDialog::Candidate> candidates;
    for (const int row : m_list->selectedRows()) {
        const model::RequestSummary& summary = requests.summaryAt(row);
        candidates.push_back(
            {requests.index(row).data().toString(),
             dotted({visibleClipped(summary.target, longestName), visibleClipped(summary.agent, longestName)}),
             requests.documentAt(row)});
    }
    (new RejectManyDialog(candidates, m_keys, m_link, window()))->open();
}

} // namespace countersign::ui
