#pragma once

#include "model/History.h"

/// The history in a terminal. Both texts end with a line break.
namespace countersign::report {

std::string renderLines(const std::vector<model::HistoryLine>& lines);
std::string renderEntry(const model::EntryDetail& entry);

} // namespace countersign::report
