#include "ui/history/EntryView.h"
#include "support/Registry.h"
#include "ui/text/PassageView.h"

#include <memory>

using namespace countersign;

class EntryViewTest : public QObject {
    Q_OBJECT

private slots:
    void doesNotTakeAQuestionForADiff();
};

void EntryViewTest::doesNotTakeAQuestionForADiff()
{
    const QString question = "Which of these?\n- the archive\n@@ or everything";
    const model::EntryDetail entry{.line = {.kind = model::EntryKind::Gap, .agent = "assistant"},
                                   .text = question.toStdString()};
    const std::unique_ptr<QWidget> view(ui::makeEntryView(entry, {}));
    const auto* detail = view->findChild<ui::PassageView*>("entryDetail");
    QVERIFY(detail != nullptr);
    QCOMPARE(ui::textOf(detail->passages().back()), question);
}

COUNTERSIGN_TEST(EntryViewTest)
#include "EntryViewTest.moc"
