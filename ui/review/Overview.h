#pragma once

#include "model/Request.h"

class QWidget;

/// The lines that answer "where, what, and is it right?", in the review and again before signing.
namespace countersign::ui {

QWidget* makeTargetBanner(const model::Target& target);
QWidget* makeHeadline(const model::Request& request);

/// The access verdict, and above it whatever else nobody should approve without having read.
QWidget* makeVerdicts(const model::Request& request);

} // namespace countersign::ui
