#pragma once

#include "model/RequestRecord.h"
#include "signing/Approvers.h"
#include "ui/style/Theme.h"

#include <QString>

namespace countersign::ui {

/// What the console itself finds when it checks a signature that the gate says it accepted.
struct SignatureCheck {
    /// Whether the recorded key signed the recorded bytes. Only then may those be shown as the approver's words.
    bool isValid = false;
    Tone tone = Tone::Danger;
    QString text;
};

/// `enrolled` are the approvers of today; null where they are not known.
SignatureCheck checkSignature(const model::AcceptedReceipt& accepted, const signing::Approvers* enrolled);

/// `cause` ends a sentence.
SignatureCheck failedSignature(const model::AcceptedReceipt& accepted, const QString& cause);

} // namespace countersign::ui
