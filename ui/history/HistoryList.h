#pragma once

#include "ui/history/EntryPane.h"
#include "ui/history/HistoryModel.h"

class QListView;

namespace countersign::ui {

/// The list of `lines`. It opens the selected one in `pane`, and keeps both the selection and the rows on the screen
/// where they are while others arrive.
QListView* makeHistoryList(HistoryModel& lines, EntryPane& pane);

} // namespace countersign::ui
