#pragma once

#include "model/Access.h"

class QWidget;

namespace countersign::ui {

/// All that an access check found, in sections, opened at the one that matters most.
QWidget* makeAccessView(const model::Access& access);

/// Each rule with who wrote it, to be read.
QWidget* makeOffersView(const std::vector<model::RuleOffer>& offers);

} // namespace countersign::ui
