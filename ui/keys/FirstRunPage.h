#pragma once

#include "ui/keys/KeyHolder.h"
#include "ui/link/GateLink.h"
#include "ui/style/Label.h"

#include <array>

class QPushButton;
class QStackedWidget;

namespace countersign::ui {

/// The window that `countersign init` opens. It makes the key, shows the code that lets init enrol it, and leads to
/// a first approval. It enrols nothing itself.
class FirstRunPage : public QWidget {
    Q_OBJECT

public:
    FirstRunPage(KeyHolder& keys, GateLink& link);

signals:
    /// The operator wants the queue. `request` is one that waits there, or empty.
    void finished(const countersign::model::RequestId& request);
    /// The operator closed the window.
    void dismissed();

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    /// In the order of their pages.
    enum Step { MakeKey, Enrol, Approve, StepCount };

    QLayout* makeHeader();
    QWidget* makeCodeView();
    QWidget* makeReadyView();
    void followKey();
    void followGate();
    void followRequest(const model::RequestSummary& summary);
    void refresh();
    void showStep(Step step);

    KeyHolder& m_keys;
    const GateLink& m_link;
    std::array<Label*, StepCount> m_steps{};
    Label* m_gate;
    Label* m_code;
    Label* m_fingerprint;
    Label* m_enrolled;
    Label* m_nextTitle;
    Label* m_next;
    QPushButton* m_openQueue;
    QStackedWidget* m_pages;
    bool m_isCreating = false;
    /// Only for a key that was made in this window. One that was found in the keychain could be an agent's.
    bool m_showsCode = false;
    std::vector<model::RequestId> m_waiting;
};

} // namespace countersign::ui
