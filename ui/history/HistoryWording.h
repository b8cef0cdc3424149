#pragma once

#include "model/History.h"

#include <QString>

namespace countersign::ui {

/// Anyone's text, made visible and cut to the length of a list's line.
QString briefText(std::string_view text);

bool leadsWithSql(const model::HistoryLine& line);

/// A request's state, or else what happened.
QString standingTextOf(const model::HistoryLine& line);

/// The start of its SQL, or else what happened.
QString firstLineOf(const model::HistoryLine& line);

/// All that is drawn of it, for a screen reader.
QString spokenTextOf(const model::HistoryLine& line);

/// Its target, agent and approvers.
QString partiesOf(const model::HistoryLine& line);

/// `1 entry`, `1,204 entries`
QString entriesText(std::int64_t count);

} // namespace countersign::ui
