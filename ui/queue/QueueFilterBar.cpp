#include "ui/queue/QueueFilterBar.h"

#include "report/Wording.h"
#include "ui/style/Clipped.h"
#include "ui/style/Label.h"
#include "ui/style/Wording.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QPushButton>

namespace countersign::ui {
namespace {

QComboBox* makeNameChoice(const QString& accessibleName, const QString& all)
{
    auto* choice = new QComboBox;
    choice->setAccessibleName(accessibleName);
    choice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    choice->addItem(all, QByteArray());
    return choice;
}

void offerName(QComboBox& choice, const std::string& name)
{
    const QByteArray bytes = QByteArray::fromStdString(name);
    int place = 1;
    while (place < choice.count() && choice.itemData(place).toByteArray() < bytes) {
        ++place;
    }
    if (choice.itemData(place).toByteArray() != bytes) {
        choice.insertItem(place, visibleClipped(name, longestName), bytes);
    }
}

std::string chosenName(const QComboBox& choice)
{
    return choice.currentData().toByteArray().toStdString();
}

} // namespace

QueueFilterBar::QueueFilterBar()
    : m_targets(named("queueTarget", makeNameChoice("Filter by target", "All targets")))
    , m_agents(named("queueAgent", makeNameChoice("Filter by agent", "All agents")))
    , m_hidden(named("hiddenRequests", Label::paragraph()))
    , m_showAll(named("showAllRequests", new QPushButton("Show all")))
{
    auto* choices = new QHBoxLayout;
    for (QComboBox* choice : {m_targets, m_agents}) {
        choices->addWidget(choice, 1);
        connect(choice, &QComboBox::currentIndexChanged, this, &QueueFilterBar::changed);
    }
    auto* notice = new QHBoxLayout;
    notice->addWidget(m_hidden, 1);
    notice->addWidget(m_showAll);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(gap, smallGap + textInset, gap, smallGap + textInset);
    column->setSpacing(smallGap);
    column->addLayout(choices);
    column->addLayout(notice);
    connect(m_showAll, &QPushButton::clicked, this, &QueueFilterBar::showAll);
    showHiddenCount(0);
}

QueueFilter::Names QueueFilterBar::names() const
{
    return {chosenName(*m_targets), chosenName(*m_agents)};
}

void QueueFilterBar::offerNamesOf(const model::RequestSummary& summary)
{
    offerName(*m_targets, summary.target);
    offerName(*m_agents, summary.agent);
}

void QueueFilterBar::showHiddenCount(int hidden)
{
    m_hidden->say(hidden == 0 ? QString() : "The filter hides " + toQt(report::quantity(hidden, "request")),
                  Tone::Caution);
    m_showAll->setVisible(hidden > 0);
}

void QueueFilterBar::showAll()
{
    m_targets->setCurrentIndex(0);
    m_agents->setCurrentIndex(0);
}

} // namespace countersign::ui
