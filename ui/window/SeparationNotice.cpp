#include "ui/window/SeparationNotice.h"

#include "ui/style/ElidedLabel.h"
#include "ui/window/SeparationDialog.h"
#include "ui/work/OffThread.h"

#include <QBoxLayout>
#include <QPainter>
#include <QToolButton>

namespace countersign::ui {
namespace {

/// Nothing tells the gate that a file's mode has changed.
constexpr std::chrono::minutes separationInterval{1};

} // namespace

SeparationNotice::SeparationNotice(GateLink& link, const KeyHolder& keys, QWidget* parent)
    : QWidget(parent)
    , m_link(link)
    , m_keys(keys)
    , m_text(named("separationText", new ElidedLabel))
{
    setObjectName("separationNotice");
    setAccessibleName("Warning about the gate's files");
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    auto* explain = named("explainSeparation", new QToolButton);
    explain->setText("What to do…");
    explain->setAccessibleName("What to do about the gate's files");
    explain->setAutoRaise(true);
    explain->setFocusPolicy(Qt::TabFocus);
    auto* line = new QHBoxLayout(this);
    line->setContentsMargins(gap, textInset, gap, textInset);
    line->setSpacing(gap);
    line->addWidget(m_text, 1);
    line->addWidget(explain);
    hide();

    connect(explain, &QToolButton::clicked, this,
            [this] { (new SeparationDialog(m_separation, isDemo(), window()))->open(); });
    connect(&link, &GateLink::statusChanged, this, &SeparationNotice::ask);
    auto* timer = new QTimer(this);
    connect(timer, &QTimer::timeout, this, &SeparationNotice::ask);
    timer->start(separationInterval);
    ask();
}

void SeparationNotice::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), washOf(Tone::Caution));
    painter.fillRect(0, 0, width(), 1, ruleColor());
}

void SeparationNotice::ask()
{
    if (!m_link.gate() || !m_link.gate()->describesInstallation) {
        present({});
        return;
    }
    m_link.call(control::DescribeInstallation{}, this, [this](const control::ReplyBody& reply) {
        if (const auto* installation = std::get_if<model::Installation>(&reply)) {
            examine(*installation);
        }
    });
}

/// Off this thread, since a file on a network may take its time.
void SeparationNotice::examine(const model::Installation& installation)
{
    runOffThread(
        this, [installation] { return control::examineSeparation(installation); },
        [this](control::Separation separation) {
            present(m_link.gate() ? std::move(separation) : control::Separation());
        },
        [](const QString& problem) { qWarning("Could not try the gate's files: %s", qUtf8Printable(problem)); });
}

void SeparationNotice::present(control::Separation separation)
{
    m_separation = std::move(separation);
    m_text->say(isDemo()
                    ? "Demo: this gate's files are open to your user. A real gate runs as a user of its own."
                    : "The gate's files are open to your user, so an agent that runs as you can go round the gate.",
                Tone::Caution);
    setVisible(m_separation.isBroken());
}

} // namespace countersign::ui
