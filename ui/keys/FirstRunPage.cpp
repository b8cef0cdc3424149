#include "ui/keys/FirstRunPage.h"

#include "keychain/EnrolmentCode.h"
#include "ui/keys/KeyPage.h"
#include "ui/link/TrustBanner.h"
#include "ui/style/Layout.h"
#include "ui/style/Panel.h"
#include "ui/style/Wording.h"

#include <QBoxLayout>
#include <QPushButton>

#include <algorithm>

namespace countersign::ui {
namespace {

constexpr int firstRunColumnWidth = 520;
constexpr std::array stepTitles = {"Create your key", "Enrol it", "Approve a request"};

QWidget* centredView(QLayout* column)
{
    column->setSpacing(gap);
    auto* view = new QWidget;
    centreColumn(view, column, firstRunColumnWidth);
    return view;
}

QString describeGate(const control::GateInfo& gate)
{
    QStringList targets;
    for (const control::TargetInfo& target : gate.targets) {
        targets << visibleText(target.name + " (" + target.environment + ')');
    }
    return targets.isEmpty() ? "The gate is running." : "The gate is running, and guards " + targets.join(", ") + '.';
}

} // namespace

FirstRunPage::FirstRunPage(KeyHolder& keys, GateLink& link)
    : m_keys(keys)
    , m_link(link)
    , m_gate(named("firstRunGate", Label::paragraph()))
    , m_code(named("enrolmentCode", Label::paragraph()))
    , m_fingerprint(Label::paragraph({}, Tone::Muted))
    , m_enrolled(named("firstRunEnrolled", Label::paragraph({}, Tone::Good)))
    , m_nextTitle(named("firstRunTitle", Label::heading()))
    , m_next(Label::paragraph())
    , m_openQueue(named("openQueue", roomy(new QPushButton("Open the queue"))))
    , m_pages(new QStackedWidget)
{
    m_pages->addWidget(new KeyPage(keys, link));
    m_pages->addWidget(makeCodeView());
    m_pages->addWidget(makeReadyView());
    m_pages->setContentsMargins(pageMargin, 0, pageMargin, 0);
    m_gate->setAlignment(Qt::AlignCenter);
    m_gate->setContentsMargins(pageMargin, 0, pageMargin, pageMargin);

    auto* column = flushColumn(this, smallGap);
    column->addWidget(new TrustBanner(link.trust()));
    column->addLayout(makeHeader());
    column->addWidget(m_pages, 1);
    column->addWidget(m_gate);

    connect(&keys, &KeyHolder::changed, this, &FirstRunPage::followKey);
    connect(&link, &GateLink::statusChanged, this, &FirstRunPage::followGate);
    connect(&link, &GateLink::changed, this, &FirstRunPage::followRequest);
    connect(&link, &GateLink::subscribed, this, [this](const std::vector<model::RequestSummary>& undecided) {
        m_waiting.clear();
        std::ranges::transform(undecided, std::back_inserter(m_waiting), &model::RequestSummary::id);
        refresh();
    });
    setWindowTitle("Set up Countersign");
    resize(820, 560);
    refresh();
}

void FirstRunPage::closeEvent(QCloseEvent* /*event*/)
{
    emit dismissed();
}

QLayout* FirstRunPage::makeHeader()
{
    auto* header = new QHBoxLayout;
    header->setContentsMargins(pageMargin, pageMargin + gap, pageMargin, 0);
    header->setSpacing(2 * pageMargin);
    header->addStretch();
    for (Label*& step : m_steps) {
        step = new Label;
        header->addWidget(step);
    }
    header->addStretch();
    return header;
}

QWidget* FirstRunPage::makeCodeView()
{
    m_code->setFont(boldened(codeFont(), 2.4));
    m_code->setAlignment(Qt::AlignCenter);
    m_fingerprint->setFont(codeFont());
    m_fingerprint->setAlignment(Qt::AlignCenter);
    auto* box = new Panel;
    auto* inside = new QVBoxLayout(box);
    inside->setContentsMargins(gap, pageMargin, gap, pageMargin);
    inside->addWidget(m_code);
    inside->addWidget(m_fingerprint);

    auto* byHand = named("enrolByHand", roomy(new QPushButton("Enrol with a command instead")));
    connect(byHand, &QPushButton::clicked, this, [this] {
        m_showsCode = false;
        refresh();
    });

    auto* column = new QVBoxLayout;
    column->addWidget(Label::heading("Type this code in the terminal"));
    column->addWidget(Label::paragraph("countersign init is waiting for it there, and then enrols your key."));
    column->addWidget(box);
    column->addWidget(Label::paragraph("The code belongs to the key that you have just made, so no other program can "
                                       "slip in its own.",
                                       Tone::Muted));
    column->addWidget(byHand, 0, Qt::AlignRight);
    return centredView(column);
}

QWidget* FirstRunPage::makeReadyView()
{
    connect(m_openQueue, &QPushButton::clicked, this, [this] {
        emit finished(m_waiting.empty() ? model::RequestId() : m_waiting.front());
        hide();
    });
    auto* column = new QVBoxLayout;
    column->addWidget(m_nextTitle);
    column->addWidget(m_enrolled);
    column->addWidget(m_next);
    column->addWidget(Label::paragraph("Afterwards, run countersign doctor. It looks for credentials with which an "
                                       "agent could go round the gate.",
                                       Tone::Muted));
    column->addWidget(m_openQueue, 0, Qt::AlignRight);
    return centredView(column);
}

void FirstRunPage::followKey()
{
    const bool wasCreating = std::exchange(m_isCreating, m_keys.state() == KeyHolder::State::Creating);
    if (const auto key = m_keys.publicKey(); key && wasCreating && !m_isCreating) {
        m_code->setText(toQt(keychain::enrolmentCodeOf(*key)));
        m_fingerprint->setText(toQt(key->fingerprint()));
        m_showsCode = true;
    }
    refresh();
}

void FirstRunPage::followGate()
{
    // The key may have been made in the terminal instead.
    if (const auto& gate = m_link.gate();
        gate && !gate->approvers.empty() && m_keys.state() == KeyHolder::State::Missing) {
        m_keys.load();
    }
    refresh();
}

void FirstRunPage::followRequest(const model::RequestSummary& summary)
{
    std::erase(m_waiting, summary.id);
    if (model::isUndecided(summary.state)) {
        m_waiting.push_back(summary.id);
    }
    refresh();
}

void FirstRunPage::refresh()
{
    const auto& gate = m_link.gate();
    m_gate->say(gate ? describeGate(*gate) : m_link.problem(), gate ? Tone::Muted : Tone::Caution);
    const auto name = gate ? m_keys.nameAmong(gate->approvers) : std::nullopt;
    if (!name) {
        showStep(m_keys.publicKey() ? Enrol : MakeKey);
        return;
    }
    m_enrolled->setText("✓  Your key is enrolled as " + visibleText(*name) + '.');
    if (m_waiting.empty()) {
        m_nextTitle->setText("All is ready");
        m_next->setText(
            "Give your agent the URL that the terminal shows. If it shows a psql command too, run that for a "
            "first approval: its statement is held for you, and changes nothing.");
        m_openQueue->setText("Open the queue");
    } else {
        m_nextTitle->setText("A request is waiting for you");
        m_next->setText("Read its review, then approve or reject it. Your passphrase signs the decision.");
        m_openQueue->setText("Review it");
    }
    showStep(Approve);
}

void FirstRunPage::showStep(Step step)
{
    for (std::size_t index = 0; index < m_steps.size(); ++index) {
        const auto current = static_cast<std::size_t>(step);
        const QString mark = index < current ? "✓" : QString::number(index + 1);
        m_steps.at(index)->say(mark + "  " + stepTitles.at(index), index == current ? Tone::Neutral : Tone::Muted);
        m_steps.at(index)->setFont(index == current ? boldened(font()) : font());
    }
    // With no code to show, the key's own page has the command that enrols it.
    m_pages->setCurrentIndex(step == Enrol && !m_showsCode ? MakeKey : step);
}

} // namespace countersign::ui
