#include "ui/gaps/GapsPage.h"

#include "report/AccessWording.h"
#include "ui/decide/RuleDialog.h"
#include "ui/gaps/AnswerDialog.h"
#include "ui/gaps/DismissDialog.h"
#include "ui/gaps/GapView.h"
#include "ui/gaps/TargetCheck.h"
#include "ui/style/EntryDelegate.h"
#include "ui/style/Layout.h"
#include "ui/style/Placeholder.h"
#include "ui/style/Wording.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QListView>
#include <QPainter>
#include <QPushButton>
#include <QStackedWidget>

#include <algorithm>

namespace countersign::ui {
namespace {

class GapDelegate : public EntryDelegate {
public:
    explicit GapDelegate(const GapListModel& gaps)
        : m_gaps(gaps)
    {
    }

protected:
    Lines linesAt(int row) const override
    {
        const model::Gap& open = m_gaps.gapAt(row);
        if (open.kind == model::GapKind::Question) {
            return {false,
                    dotted({visibleText(open.target), localTime(open.lastSeen)}),
                    "Needs an answer",
                    Tone::Neutral,
                    {}};
        }
        const bool isDrift = open.kind == model::GapKind::Drift;
        return {false, dotted({visibleText(open.target), localTime(open.lastSeen)}),
                isDrift           ? "Changed around the gate"
                : open.awaitsRule ? "Needs a rule"
                                  : "Could not be verified",
                toneOf(report::toneOf(open.finding)), open.count > 1 ? QString("%1 times").arg(open.count) : QString()};
    }

private:
    const GapListModel& m_gaps;
};

} // namespace

GapsPage::GapsPage(GateLink& link, KeyHolder& keys)
    : m_link(link)
    , m_keys(keys)
    , m_gaps(new GapListModel(this))
    , m_list(named("gaps", makeEntryList("Gaps", m_gaps, new GapDelegate(*m_gaps))))
    , m_states(new QStackedWidget)
    , m_placeholder(named("gapsNotice", new Placeholder))
    , m_detail(new QStackedWidget)
    , m_hint(named("gapHint", Label::paragraph()))
    , m_saveRule(named("saveRule", roomy(new QPushButton("Save a rule…"))))
    , m_answer(named("answer", roomy(new QPushButton("Answer…"))))
    , m_dismiss(named("dismiss", roomy(new QPushButton("Dismiss…"))))
    , m_problem(named("gapsProblem", Label::paragraph()))
    , m_retry(named("retryGaps", roomy(new QPushButton("Try again"))))
    , m_targets(named("targets", new QComboBox))
    , m_check(named("checkTarget", roomy(new QPushButton("Check target"))))
{
    m_states->addWidget(m_placeholder);
    m_states->addWidget(makeBrowser());
    auto* column = flushColumn(this, 0);
    column->addLayout(makeCheckBar());
    column->addSpacing(1);
    column->addWidget(m_states, 1);

    connect(m_saveRule, &QPushButton::clicked, this, [this] {
        const model::Gap& open = m_shown.value();
        const model::Access offered{.offers = {open.offer.value()}, .rulesSha256 = open.rulesSha256};
        (new RuleDialog(open.target, m_pending.contains(open.request) ? open.request : "", offered, m_keys, m_link,
                        window()))
            ->open();
    });
    connect(m_answer, &QPushButton::clicked, this,
            [this] { (new AnswerDialog(m_shown.value(), m_keys, m_link, window()))->open(); });
    connect(m_dismiss, &QPushButton::clicked, this,
            [this] { (new DismissDialog(m_shown.value(), m_keys, m_link, window()))->open(); });
    connect(m_check, &QPushButton::clicked, this, [this] {
        (new TargetCheck(m_targets->currentData().toString().toStdString(), m_keys, m_link, window()))->show();
    });
    connect(m_retry, &QPushButton::clicked, this, &GapsPage::fetch);
    connect(m_list->selectionModel(), &QItemSelectionModel::currentChanged, this, &GapsPage::showSelected);
    connect(&keys, &KeyHolder::changed, this, &GapsPage::showSelected);
    connect(&link, &GateLink::statusChanged, this, &GapsPage::followGate);
    connect(&link, &GateLink::changed, this, &GapsPage::followRequest);
    connect(&link, &GateLink::subscribed, this, [this](const std::vector<model::RequestSummary>& undecided) {
        m_pending.clear();
        std::ranges::for_each(undecided, [this](const auto& summary) { followRequest(summary); });
        fetch();
    });
    connect(&link, &GateLink::gapsChanged, this, &GapsPage::fetch);
    followGate();
}

void GapsPage::paintEvent(QPaintEvent* /*event*/)
{
    QPainter(this).fillRect(0, m_states->y() - 1, width(), 1, ruleColor());
}

QWidget* GapsPage::makeBrowser()
{
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(m_hint, 1);
    buttons->addWidget(m_saveRule);
    buttons->addWidget(m_answer);
    buttons->addWidget(m_dismiss);
    auto* side = new QWidget;
    auto* column = pageColumn(side);
    column->addWidget(m_detail, 1);
    column->addLayout(buttons);
    return besideEachOther(m_list, side);
}

QLayout* GapsPage::makeCheckBar()
{
    m_targets->setAccessibleName("Target to check");
    m_targets->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_targets->setMinimumHeight(m_check->minimumHeight());
    auto* line = new QHBoxLayout;
    line->setContentsMargins(gap + textInset, smallGap, pageMargin, smallGap);
    line->setSpacing(gap);
    line->addWidget(m_problem, 1);
    line->addWidget(m_retry);
    line->addWidget(m_targets);
    line->addWidget(m_check);
    return line;
}

void GapsPage::followGate()
{
    const QVariant chosen = m_targets->currentData();
    m_targets->clear();
    if (m_link.gate()) {
        for (const control::TargetInfo& target : m_link.gate()->targets) {
            m_targets->addItem(dotted({visibleText(target.name), visibleText(target.environment)}), toQt(target.name));
        }
        m_targets->setCurrentIndex(std::max(0, m_targets->findData(chosen)));
    } else {
        m_hasList = false;
        m_failure.clear();
        m_gaps->update({});
    }
    refresh();
}

void GapsPage::followRequest(const model::RequestSummary& summary)
{
    if (summary.state == model::RequestState::Pending) {
        m_pending.insert(summary.id);
    } else {
        m_pending.erase(summary.id);
    }
}

void GapsPage::fetch()
{
    m_link.call(control::ListGaps{}, this, [this](const control::ReplyBody& reply) {
        if (const auto* list = std::get_if<control::GapList>(&reply)) {
            m_hasList = true;
            m_failure.clear();
            m_gaps->update(list->gaps);
        } else if (m_link.gate()) {
            m_failure = failureText(reply);
        }
        refresh();
    });
}

void GapsPage::refresh()
{
    const bool isEmpty = m_gaps->rowCount() == 0;
    if (!isEmpty && !m_list->currentIndex().isValid()) {
        m_list->setCurrentIndex(m_gaps->index(0));
    }
    showSelected();
    showNotice();
    m_states->setCurrentIndex(isEmpty ? 0 : 1);
    m_targets->setVisible(m_targets->count() > 0);
    m_check->setEnabled(m_targets->count() > 0);
    m_retry->setVisible(!m_failure.isEmpty());
    if (!m_failure.isEmpty() && !isEmpty) {
        m_problem->say("This list may be out of date: " + m_failure, Tone::Caution);
    } else {
        m_problem->say("Check a whole target against its rules, with the advisors, as it stands now.", Tone::Muted);
    }
    emit sizeChanged(m_gaps->rowCount());
}

void GapsPage::showSelected()
{
    const QModelIndex current = m_list->currentIndex();
    const auto selected = current.isValid() ? std::optional(m_gaps->gapAt(current.row())) : std::nullopt;
    if (std::exchange(m_shown, selected) != selected) {
        delete m_detail->currentWidget();
        if (selected) {
            m_detail->addWidget(makeGapView(*selected, m_link));
        }
    }
    const QString obstacle = signingObstacle(m_keys, m_link);
    m_saveRule->setVisible(selected && selected->offer);
    m_saveRule->setEnabled(obstacle.isEmpty());
    const bool isQuestion = selected && selected->kind == model::GapKind::Question;
    m_answer->setVisible(isQuestion);
    m_answer->setEnabled(obstacle.isEmpty());
    m_dismiss->setEnabled(selected && obstacle.isEmpty());
    if (!obstacle.isEmpty()) {
        m_hint->say(obstacle, Tone::Caution);
    } else if (isQuestion) {
        m_hint->say("It stays open until you answer or dismiss it.", Tone::Muted);
    } else if (selected && selected->awaitsRule) {
        m_hint->say("It stays open until a rule covers it or you dismiss it.", Tone::Muted);
    } else {
        m_hint->say("It stays open until it is mended or you dismiss it.", Tone::Muted);
    }
}

void GapsPage::showNotice()
{
    if (!m_link.gate()) {
        m_placeholder->setNotice(connectionNotice(m_link));
    } else if (!m_failure.isEmpty()) {
        m_placeholder->setNotice({"The gaps could not be read", m_failure + "\nThe gate's log may say more."});
    } else if (!m_hasList) {
        m_placeholder->setNotice({"Reading the gaps…", "They come from the gate's ledger."});
    } else {
        m_placeholder->setNotice(
            {"No open gaps", "When a review cannot verify something, a schema change around the gate breaks a rule, or "
                             "an agent asks a question, it stays here until it is dealt with."});
    }
}

} // namespace countersign::ui
