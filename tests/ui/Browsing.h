#pragma once

#include "Console.h"
#include "ledger/Event.h"
#include "support/Gate.h"

/// Working the History page.
namespace countersign::test {

/// The first line of each row.
QStringList listedEntries(Console& console);

/// Waits for the filter to offer `choice`, and picks it from its list by keyboard.
void chooseFilter(Console& console, const char* filter, const QString& choice);

/// Gives the gate a past: `events` enter its ledger while it is stopped, all at `time`.
void recordPast(Gate& gate, const std::vector<ledger::Event>& events, os::Time time = os::now());

ledger::WritePassed passedWrite(const std::string& sql, const std::string& agent = Gate::agent);

} // namespace countersign::test
