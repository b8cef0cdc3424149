#pragma once

#include "model/History.h"
#include "model/Json.h"

/// The JSON forms of the history. This header is heavy: include it from source files only.
namespace countersign::model {

void to_json(Json& json, const HistoryFilter& filter);
void from_json(const Json& json, HistoryFilter& filter);
void to_json(Json& json, const HistoryLine& line);
void from_json(const Json& json, HistoryLine& line);
void to_json(Json& json, const Timeline& timeline);
void from_json(const Json& json, Timeline& timeline);
void to_json(Json& json, const FilterChoices& choices);
void from_json(const Json& json, FilterChoices& choices);
void to_json(Json& json, const EntryFact& fact);
void from_json(const Json& json, EntryFact& fact);
void to_json(Json& json, const EntryDetail& detail);
void from_json(const Json& json, EntryDetail& detail);

} // namespace countersign::model
