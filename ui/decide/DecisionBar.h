#pragma once

#include "model/Decision.h"
#include "ui/keys/KeyHolder.h"
#include "ui/review/RequestPane.h"
#include "ui/style/Label.h"

class QPushButton;

namespace countersign::ui {

/// The buttons under a review, with a line on what approving would do or why it cannot be done yet.
class DecisionBar : public QWidget {
public:
    DecisionBar(const RequestPane& pane, KeyHolder& keys, GateLink& link);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();
    QString obstacle() const;
    void decide(model::DecisionKind kind);
    void saveRule();

    const RequestPane& m_pane;
    KeyHolder& m_keys;
    GateLink& m_link;
    Label* m_hint;
    QPushButton* m_saveRule;
    QPushButton* m_reject;
    QPushButton* m_approve;
    std::shared_ptr<const Document> m_document;
    QTimer m_waking;
};

} // namespace countersign::ui
