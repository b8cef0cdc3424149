#pragma once

#include "report/Remarks.h"

class QWidget;

/// The lines that answer "where, what, and is it right?", in the review and again before signing.
namespace countersign::ui {

QWidget* makeTargetBanner(const model::Target& target);
QWidget* makeHeadline(const model::Request& request);

/// The access verdict with its worst finding, and above it whatever else nobody should approve without having read.
QWidget* makeVerdicts(const model::Request& request);
QWidget* makeVerdicts(const model::Access& access, const std::vector<report::Remark>& alerts = {});

} // namespace countersign::ui
