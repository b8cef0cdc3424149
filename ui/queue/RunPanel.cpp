#include "ui/queue/RunPanel.h"

#include "report/Manner.h"
#include "report/Remarks.h"
#include "report/Wording.h"
#include "ui/decide/Standing.h"
#include "ui/style/Clipped.h"
#include "ui/style/Label.h"
#include "ui/style/Wording.h"

#include <QBoxLayout>
#include <QChildEvent>
#include <QPushButton>

#include <algorithm>

namespace countersign::ui {
namespace {

constexpr qsizetype mostRunPanels = 3;

QString resultText(const model::RequestRecord& record, const model::Impact& predicted, const QString& whenItRuns)
{
    if (!record.outcome) {
        return record.summary.isAwaited ? "The gate is running it." : whenItRuns;
    }
    QStringList parts{visibleMessage(record.outcome->detail)};
    if (record.outcome->state == model::RequestState::InDoubt) {
        parts << "Look at the database to see whether it took effect.";
    }
    if (record.outcome->state == model::RequestState::Succeeded || !record.outcome->rows.empty()) {
        std::ranges::transform(report::realAndPredicted(*record.outcome, predicted), std::back_inserter(parts), toQt);
    }
    return dotted(parts);
}

} // namespace

RunPanel::RunPanel(GateLink& link, const model::RequestSummary& summary, QString title, const Document* document)
    : m_link(link)
    , m_id(summary.id)
    , m_title(std::move(title))
    , m_predicted(document == nullptr ? model::Impact() : document->request().evidence.impact)
    , m_whenItRuns(toQt(document == nullptr ? report::whenItRuns({}) : report::whenItRuns(document->request())))
    , m_heading(named("runState", Label::paragraph()))
    , m_detail(named("runDetail", Label::paragraph()))
{
    auto* dismiss = named("dismissRun", new QPushButton("Dismiss"));
    dismiss->setAccessibleName("Dismiss the outcome of " + m_title);
    m_heading->setFont(boldened(font()));
    auto* words = new QVBoxLayout;
    words->setSpacing(textInset);
    words->addWidget(m_heading);
    words->addWidget(m_detail);
    auto* line = new QHBoxLayout(this);
    line->setContentsMargins(gap, smallGap + textInset, gap, smallGap + textInset);
    line->setSpacing(gap);
    line->addLayout(words, 1);
    line->addWidget(dismiss);

    connect(dismiss, &QPushButton::clicked, this, &QObject::deleteLater);
    connect(&link, &GateLink::changed, this, [this](const model::RequestSummary& changed) {
        if (changed.id == m_id) {
            showState(changed.state);
            fetch();
        }
    });
    connect(&link, &GateLink::statusChanged, this, [this] {
        if (!model::isFinal(m_state)) {
            fetch();
        }
    });
    // Its outcome may not have been fetched before the connection was lost.
    connect(&link, &GateLink::subscribed, this, &RunPanel::fetch);
    showState(summary.state);
    fetch();
}

bool RunPanel::isSettled() const
{
    return m_state == model::RequestState::Succeeded || m_state == model::RequestState::Rejected;
}

void RunPanel::fetch()
{
    m_link.call(control::GetRequest{m_id}, this, [this](const control::ReplyBody& reply) {
        if (const auto* record = std::get_if<model::RequestRecord>(&reply)) {
            showRecord(*record);
        } else {
            m_detail->say("What came of it is unknown for now. " + failureText(reply), Tone::Caution);
        }
    });
}

void RunPanel::showState(model::RequestState state)
{
    const Tone tone = toneOf(state);
    m_state = state;
    setTone(tone == Tone::Neutral ? Tone::Muted : tone);
    m_heading->say(toQt(report::stateText(state)) + ": " + m_title, tone);
}

void RunPanel::showRecord(const model::RequestRecord& record)
{
    // An answer that was read from the ledger can arrive after later news.
    if (record.summary.state >= m_state) {
        showState(record.summary.state);
        m_detail->say(clipped(dotted({settledByText(record), resultText(record, m_predicted, m_whenItRuns)})),
                      Tone::Neutral);
    }
}

RunPanels::RunPanels()
{
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(pageMargin, gap, pageMargin, gap);
    column->setSpacing(smallGap);
    hide();
}

void RunPanels::add(RunPanel* panel)
{
    QList<QWidget*> kept;
    for (QWidget* earlier : findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        if (dynamic_cast<const RunPanel&>(*earlier).isSettled()) {
            delete earlier;
        } else {
            kept << earlier;
        }
    }
    if (kept.size() >= mostRunPanels) {
        delete kept.front();
    }
    layout()->addWidget(panel);
    show();
}

void RunPanels::childEvent(QChildEvent* event)
{
    if (event->removed() && findChild<QWidget*>() == nullptr) {
        hide();
    }
}

} // namespace countersign::ui
