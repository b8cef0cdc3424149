#pragma once

#include "ui/keys/KeyHolder.h"
#include "ui/link/GateLink.h"

#include <QDialog>

class QStackedWidget;

namespace countersign::ui {

class Label;
class Placeholder;

/// Has the gate check a whole target as it stands, and shows the verdict, the matrix and the advice.
class TargetCheck : public QDialog {
public:
    TargetCheck(std::string target, KeyHolder& keys, GateLink& link, QWidget* parent);

private:
    void start();
    void receive(const control::ReplyBody& reply);
    void refresh();
    void saveRules();

    std::string m_target;
    KeyHolder& m_keys;
    GateLink& m_link;
    QStackedWidget* m_states;
    Placeholder* m_placeholder;
    QWidget* m_result = nullptr;
    Label* m_hint;
    QPushButton* m_saveRule;
    QPushButton* m_again;
    std::optional<model::Access> m_access;
};

} // namespace countersign::ui
