#pragma once

#include "model/Gap.h"

#include <QString>

namespace countersign::ui {

/// `Gap in public.todos`, `Leak in public.notes (member, select)`, or `Question from assistant`
QString titleOf(const model::Gap& open);

} // namespace countersign::ui
