#pragma once

#include "ui/review/RequestPane.h"
#include "ui/style/Label.h"
#include "ui/style/Panel.h"

namespace countersign::ui {

/// Who decided the request in `pane`, and what came of it.
class OutcomePanel : public Panel {
public:
    explicit OutcomePanel(const RequestPane& pane);

private:
    void refresh();

    const RequestPane& m_pane;
    Label* m_state;
    Label* m_outcome;
    Label* m_decisions;
};

} // namespace countersign::ui
