#pragma once

#include "ui/review/RequestPane.h"
#include "ui/style/Label.h"
#include "ui/style/Panel.h"

namespace countersign::ui {

/// Who decided the request in `pane`, whether their signatures hold, and what came of it.
class OutcomePanel : public Panel {
public:
    OutcomePanel(const RequestPane& pane, const GateLink& link);

private:
    void refresh();
    void showReceipts(const model::RequestRecord& record);

    const RequestPane& m_pane;
    const GateLink& m_link;
    Label* m_state;
    Label* m_outcome;
    Label* m_decisions;
    Label* m_signatures;
};

} // namespace countersign::ui
