#pragma once

#include "ui/keys/KeyHolder.h"
#include "ui/link/GateLink.h"
#include "ui/style/Label.h"

class QPushButton;

namespace countersign::ui {

/// What enrols the key at the gate whose configuration lies in that folder.
QString enrolmentCommand(const QString& name, const signing::PublicKey& key, const std::filesystem::path& configFolder);

/// Shows the operator's public key, whether the gate knows it, and how to enrol it.
class EnrolmentView : public QWidget {
public:
    EnrolmentView(KeyHolder& keys, GateLink& link);

private:
    QWidget* makeSteps();
    void refresh();
    void refreshSteps(const signing::PublicKey& key);

    KeyHolder& m_keys;
    const GateLink& m_link;
    Label* m_title;
    Label* m_fingerprint;
    Label* m_enrolment;
    Label* m_commandStep;
    Label* m_command;
    Label* m_fileStep;
    Label* m_line;
    QWidget* m_steps;
    Label* m_storage;
    QPushButton* m_lock;
};

} // namespace countersign::ui
