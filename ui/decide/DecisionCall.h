#pragma once

#include "control/Messages.h"
#include "signing/Decide.h"
#include "ui/link/Document.h"

namespace countersign::ui {

/// The signed decision on a document, which is not decoded or hashed again: a large one would stall the window.
control::Decide decisionCall(const Document& document, const signing::Choice& choice, const signing::Signer& signer);

} // namespace countersign::ui
