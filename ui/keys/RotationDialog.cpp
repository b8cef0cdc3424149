#include "ui/keys/RotationDialog.h"

#include "ui/style/Wording.h"
#include "ui/work/OffThread.h"

namespace countersign::ui {

RotationDialog::RotationDialog(KeyHolder& keys, GateLink& link, QWidget* parent)
    : KeyChangeDialog(keys, "Rotate key",
                      "A new key, under the same passphrase, takes the place of this one at the gate and in the "
                      "keychain. Old receipts still verify; your approvals that have not run yet lapse. Any other "
                      "gate must enrol the new key.",
                      parent)
    , m_link(link)
{
}

void RotationDialog::change(const signing::SealedKey& current)
{
    // Asked afresh: on a stale list, an earlier successor that the gate has just taken would be overwritten.
    m_link.call(control::Hello{}, this, [this, current](const control::ReplyBody& reply) {
        if (const auto* gate = std::get_if<control::GateInfo>(&reply)) {
            begin(current, *gate);
        } else {
            fail(failureText(reply));
        }
    });
}

void RotationDialog::begin(const signing::SealedKey& current, const control::GateInfo& gate)
{
    keychain::loadSuccessor(this, [this, current, gate](const keychain::Lookup& earlier) {
        const auto* successor = std::get_if<signing::SealedKey>(&earlier);
        if (const auto* failure = std::get_if<keychain::Failure>(&earlier)) {
            fail(toQt(failure->message));
        } else if (successor != nullptr && signing::isInterruptedRotation(current, *successor, gate.approvers)) {
            finishWith(*successor);
        } else {
            makeSuccessor(current, gate.key.fingerprint());
        }
    });
}

void RotationDialog::makeSuccessor(const signing::SealedKey& current, const std::string& gate)
{
    runOffThread(
        this,
        [current, present = passphrase(), gate] { return signing::makeRotation(current, present, gate, os::now()); },
        [this](const std::optional<signing::Rotation>& rotation) {
            rotation ? storeAndSend(*rotation) : failOnPassphrase();
        },
        [this](const QString& problem) { fail(problem); });
}

void RotationDialog::storeAndSend(const signing::Rotation& rotation)
{
    keychain::storeSuccessor(rotation.successor, this, [this, rotation](const auto& failure) {
        failure ? fail(toQt(failure->message)) : send(rotation);
    });
}

void RotationDialog::send(const signing::Rotation& rotation)
{
    m_link.call(control::Perform{rotation.act}, this, [this, rotation](const control::ReplyBody& reply) {
        if (std::holds_alternative<control::Performed>(reply)) {
            finishWith(rotation.successor);
        } else if (const auto* refusal = std::get_if<signing::Refusal>(&reply)) {
            fail("The gate refused: " + visibleMessage(refusal->message));
        } else {
            fail(failureText(reply) + " Both keys are kept. Rotate again to finish.");
        }
    });
}

} // namespace countersign::ui
