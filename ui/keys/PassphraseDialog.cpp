#include "ui/keys/PassphraseDialog.h"

#include "ui/style/Wording.h"
#include "ui/work/OffThread.h"

#include <QLineEdit>

namespace countersign::ui {

PassphraseDialog::PassphraseDialog(KeyHolder& keys, QWidget* parent)
    : KeyChangeDialog(keys, "Change passphrase",
                      "The key stays the same. If someone may have copied it and learnt the old passphrase, rotate "
                      "the key as well.",
                      parent)
    , m_newPassphrase(addPassphraseField("newPassphrase", "&New passphrase"))
    , m_repeat(addPassphraseField("repeatPassphrase", "&Once more"))
{
}

void PassphraseDialog::change(const signing::SealedKey& current)
{
    const std::string wanted = m_newPassphrase->text().toStdString();
    if (const auto weakness = signing::passphraseWeakness(wanted)) {
        fail(toQt(*weakness));
        return;
    }
    if (m_newPassphrase->text() != m_repeat->text()) {
        fail("The two new passphrases differ. Type the same one twice.");
        return;
    }
    runOffThread(
        this,
        [current, present = passphrase(), wanted] {
            const auto key = current.unseal(present);
            return key ? std::optional(signing::SealedKey::seal(*key, wanted)) : std::nullopt;
        },
        [this](const std::optional<signing::SealedKey>& resealed) {
            resealed ? finishWith(*resealed) : failOnPassphrase();
        },
        [this](const QString& problem) { fail(problem); });
}

} // namespace countersign::ui
