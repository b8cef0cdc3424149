#pragma once

#include "ui/link/GateTrust.h"
#include "ui/style/Label.h"

namespace countersign::ui {

/// Lies across the window for as long as there is an alarm about the gate's key or its ledger.
class TrustBanner : public QWidget {
public:
    explicit TrustBanner(GateTrust& trust);

private:
    void refresh();

    GateTrust& m_trust;
    Label* m_title;
    Label* m_detail;
};

} // namespace countersign::ui
