#include "ui/freeze/FreezeDialog.h"

#include "ui/style/Label.h"
#include "ui/style/Wording.h"

#include <QComboBox>

namespace countersign::ui {

FreezeDialog::FreezeDialog(const std::vector<std::string>& agents, KeyHolder& keys, GateLink& link, QWidget* parent)
    : ActDialog(keys, link, parent)
    , m_whom(named("whom", new QComboBox))
{
    setWindowTitle("Freeze");
    m_whom->addItem("All agents");
    for (const std::string& agent : agents) {
        m_whom->addItem("Agent " + visibleText(agent), QByteArray::fromStdString(agent));
    }
    FieldForm* form = makeForm("Optional: the agents see it, and the ledger keeps it");
    form->addChoiceAbove("Freeze", m_whom);
    compose({Label::heading("Refuse all but reads"),
             Label::paragraph("Every request that has not run is withdrawn, even if it is approved. A transaction that "
                              "has written can no longer commit."),
             Label::paragraph("The freeze lasts, across restarts too, until an approver lifts it.", Tone::Muted)},
            form, "Sign and freeze");
}

model::Deed FreezeDialog::deed() const
{
    return model::Freeze{m_whom->currentData().toByteArray().toStdString()};
}

} // namespace countersign::ui
