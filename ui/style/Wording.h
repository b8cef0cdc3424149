#pragma once

#include "model/RequestRecord.h"
#include "report/Tone.h"
#include "ui/style/Theme.h"

#include <QString>

namespace countersign::ui {

/// For text that is already safe to show, such as the results of `report`.
QString toQt(std::string_view text);

/// For one line of what an agent or a database wrote.
QString visibleText(std::string_view text);

/// The same for a message of any length, cut to a few lines.
QString visibleMessage(std::string_view text);

/// Tooltips are always read as markup, so plain text has to be escaped for them.
QString plainToolTip(const QString& text);

QString localTime(os::Time time);

/// The parts that are not empty, with a dot between them.
QString dotted(QStringList parts);

/// `Advice (2)`, or the title alone where there are none.
QString counted(const QString& title, std::size_t count);

Tone toneOf(report::Tone tone);
Tone toneOf(model::RequestState state);
Tone toneOf(model::StatementClass statementClass);

} // namespace countersign::ui
