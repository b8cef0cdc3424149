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
    DecisionBar(RequestPane& pane, KeyHolder& keys, GateLink& link);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();

    /// These four are for while there is a document.
    const model::RequestSummary& summary() const;
    bool hasOffers() const;
    bool hasApproved() const;
    QString adviceText() const;

    void decide(model::DecisionKind kind);
    void saveRule();

    RequestPane& m_pane;
    KeyHolder& m_keys;
    GateLink& m_link;
    Label* m_signatures;
    Label* m_hint;
    QPushButton* m_showUnseen;
    QPushButton* m_saveRule;
    QPushButton* m_reject;
    QPushButton* m_approve;
    std::shared_ptr<const Document> m_document;
    QTimer m_waking;
    QTimer m_countdown;
};

} // namespace countersign::ui
