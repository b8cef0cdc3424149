#pragma once

#include "model/StandingFreeze.h"

#include <QString>

namespace countersign::ui {

/// `All agents` or `Agent NAME`
QString partyOf(const model::StandingFreeze& freeze);

/// `Frozen by alice · TIME · REASON`
QString originOf(const model::StandingFreeze& freeze);

} // namespace countersign::ui
