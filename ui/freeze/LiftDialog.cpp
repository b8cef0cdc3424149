#include "ui/freeze/LiftDialog.h"

#include "ui/freeze/FreezeWording.h"
#include "ui/style/Label.h"

#include <QComboBox>

namespace countersign::ui {

LiftDialog::LiftDialog(std::vector<model::StandingFreeze> freezes, KeyHolder& keys, GateLink& link, QWidget* parent)
    : ActDialog(keys, link, parent)
    , m_freezes(std::move(freezes))
    , m_whom(named("whom", new QComboBox))
{
    setWindowTitle("Lift freeze");
    for (const model::StandingFreeze& freeze : m_freezes) {
        m_whom->addItem(partyOf(freeze));
    }
    auto* origin = named("freezeOrigin", Label::paragraph(originOf(chosen())));
    FieldForm* form = makeForm("Optional: the ledger keeps it");
    form->addChoiceAbove("Lift for", m_whom);
    connect(m_whom, &QComboBox::currentIndexChanged, this, [this, origin] {
        origin->setText(originOf(chosen()));
        refresh();
    });
    compose({Label::heading("Lift a freeze"), origin,
             Label::paragraph("Withdrawn requests stay withdrawn, and any other freeze still stands.", Tone::Muted)},
            form, "Sign and lift");
}

model::Deed LiftDialog::deed() const
{
    return model::Unfreeze{chosen().id, chosen().agent};
}

const model::StandingFreeze& LiftDialog::chosen() const
{
    return m_freezes.at(static_cast<std::size_t>(m_whom->currentIndex()));
}

} // namespace countersign::ui
