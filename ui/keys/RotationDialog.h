#pragma once

#include "signing/KeyChanges.h"
#include "ui/keys/KeyChangeDialog.h"
#include "ui/link/GateLink.h"

namespace countersign::ui {

/// Hands over to a new key, or finishes a rotation that was interrupted.
class RotationDialog final : public KeyChangeDialog {
public:
    RotationDialog(KeyHolder& keys, GateLink& link, QWidget* parent);

protected:
    void change(const signing::SealedKey& current) override;

private:
    void begin(const signing::SealedKey& current, const control::GateInfo& gate);
    void makeSuccessor(const signing::SealedKey& current, const std::string& gate);
    void storeAndSend(const signing::Rotation& rotation);
    void send(const signing::Rotation& rotation);

    GateLink& m_link;
};

} // namespace countersign::ui
