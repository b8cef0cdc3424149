#pragma once

#include "model/Request.h"

class QWidget;

/// The lines that answer "where, what, and is it right?", in the review and again before signing.
namespace countersign::ui {

QWidget* makeTargetBanner(const model::Target& target);
QWidget* makeHeadline(const model::Request& request);
QWidget* makeVerdictLine(const model::Access& access);

} // namespace countersign::ui
