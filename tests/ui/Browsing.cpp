#include "Browsing.h"

#include "ledger/Ledger.h"
#include "signing/GateKey.h"

#include <QComboBox>

namespace countersign::test {

QStringList listedEntries(Console& console)
{
    const QAbstractItemModel& lines = *console.view("entries").model();
    QStringList titles;
    for (int row = 0; row < lines.rowCount(); ++row) {
        titles << lines.index(row, 0).data().toString();
    }
    return titles;
}

void chooseFilter(Console& console, const char* filter, const QString& choice)
{
    auto& box = dynamic_cast<QComboBox&>(console.widget(filter));
    waitUntil("the choice " + choice.toStdString(), [&] { return box.findText(choice) >= 0; });
    box.showPopup();
    box.view()->setCurrentIndex(box.model()->index(box.findText(choice), 0));
    QTest::keyClick(box.view(), Qt::Key_Return);
}

void recordPast(Gate& gate, const std::vector<ledger::Event>& events, os::Time time)
{
    gate.stop();
    {
        ledger::Ledger past(
            gate.ledger(), [time] { return time; },
            signing::GateKey::loadOrCreate(gate.ledger().parent_path() / "gate.key").signingKey());
        for (const ledger::Event& event : events) {
            past.append(event);
        }
    }
    gate.start();
}

ledger::WritePassed passedWrite(const std::string& sql, const std::string& agent)
{
    return {{agent, "psql"}, Gate::target, {{.sql = sql, .statementClass = model::StatementClass::Write}}};
}

} // namespace countersign::test
