#include "ui/history/EntryPane.h"

#include "ui/history/EntryView.h"
#include "ui/history/OutcomePanel.h"
#include "ui/style/Layout.h"

#include <utility>

namespace countersign::ui {

EntryPane::EntryPane(GateLink& link)
    : m_link(link)
    , m_placeholder(named("entryNotice", new Placeholder))
    , m_request(new RequestPane(link))
    , m_review(new QWidget)
{
    auto* column = flushColumn(m_review, gap);
    column->addWidget(m_request, 1);
    column->addWidget(new OutcomePanel(*m_request, link));
    addWidget(m_placeholder);
    addWidget(m_review);
}

void EntryPane::open(const model::HistoryLine& line)
{
    if (line.sequence == m_sequence) {
        return;
    }
    showNotice({"Reading the entry…", {}});
    m_sequence = line.sequence;
    if (line.request) {
        m_request->open(line.request->id);
        setCurrentWidget(m_review);
        return;
    }
    m_link.call(control::GetEntry{m_sequence}, this, [this, asked = m_sequence](const control::ReplyBody& reply) {
        if (asked == m_sequence) {
            receive(reply);
        }
    });
}

void EntryPane::showNotice(const Notice& notice)
{
    m_sequence = 0;
    m_placeholder->setNotice(notice);
    setCurrentWidget(m_placeholder);
    m_request->open({});
    delete std::exchange(m_entry, nullptr);
}

void EntryPane::receive(const control::ReplyBody& reply)
{
    const auto* entry = std::get_if<model::EntryDetail>(&reply);
    if (const auto& gate = m_link.gate(); entry != nullptr && gate) {
        delete std::exchange(m_entry, makeEntryView(*entry, *gate));
        setCurrentIndex(addWidget(m_entry));
    } else {
        m_placeholder->setNotice(
            {"The entry could not be read", failureText(reply) + "\nThe gate's log may say more."});
    }
}

} // namespace countersign::ui
