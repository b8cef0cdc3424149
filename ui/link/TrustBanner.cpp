#include "ui/link/TrustBanner.h"

#include "ui/link/TrustDialog.h"
#include "ui/style/Panel.h"

#include <QBoxLayout>
#include <QPushButton>

namespace countersign::ui {

TrustBanner::TrustBanner(GateTrust& trust)
    : m_trust(trust)
    , m_title(named("trustTitle", new Label({}, Tone::Danger)))
    , m_detail(named("trustDetail", Label::paragraph()))
{
    setObjectName("trustBanner");
    setAccessibleName("Warning about the gate");
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    m_title->setFont(boldened(font()));
    auto* review = named("reviewTrust", new QPushButton("&What to do…"));
    review->setAccessibleName("What to do about the warning");

    auto* words = new QVBoxLayout;
    words->setSpacing(textInset);
    words->addWidget(m_title);
    words->addWidget(m_detail);
    auto* panel = new Panel;
    panel->setTone(Tone::Danger);
    auto* line = new QHBoxLayout(panel);
    line->setContentsMargins(gap, gap, gap, gap);
    line->setSpacing(pageMargin);
    line->addLayout(words, 1);
    line->addWidget(review);
    auto* frame = new QVBoxLayout(this);
    frame->setContentsMargins(smallGap, smallGap, smallGap, 0);
    frame->addWidget(panel);

    connect(review, &QPushButton::clicked, this, [this] { (new TrustDialog(m_trust, window()))->open(); });
    connect(&trust, &GateTrust::changed, this, &TrustBanner::refresh);
    refresh();
}

void TrustBanner::refresh()
{
    const auto& alarms = m_trust.memory().alarms;
    if (alarms.empty()) {
        hide();
        return;
    }
    m_title->setText(titleOf(alarms.begin()->first));
    m_detail->setText(accountOf(m_trust));
    // Without a parent, it would become a window.
    if (parentWidget() != nullptr) {
        show();
    }
}

} // namespace countersign::ui
