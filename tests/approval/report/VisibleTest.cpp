#include "report/Visible.h"
#include "approval/Examples.h"
#include "support/Registry.h"

namespace countersign::report {

class VisibleTest : public QObject {
    Q_OBJECT

    static std::string character(char32_t codePoint)
    {
        return QStringView(QChar::fromUcs4(codePoint)).toString().toStdString();
    }

private slots:
    void leavesOrdinaryTextAlone()
    {
        COMPARE_TEXT(visible("Grüße, 世界 <b>"), "Grüße, 世界 <b>");
        COMPARE_TEXT(visibleBlock("select 1,\n\n\t  2\n"), "select 1,\n\n\t  2\n");
        COMPARE_TEXT(visibleBlock("a\r\nb"), "a\nb");
    }

    void drawsWhatWouldBeHidden()
    {
        COMPARE_TEXT(visible("\033[2K\n"), "⟦U+001B⟧[2K⟦U+000A⟧");
        COMPARE_TEXT(visible(character(0x202E) + character(0x200B) + character(0x9B) + character(0xE0041)),
                     "⟦U+202E⟧⟦U+200B⟧⟦U+009B⟧⟦U+E0041⟧");
        COMPARE_TEXT(visible("caf\xE9"), "caf⟦0xE9⟧");
        const std::string accent = character(0x301);
        COMPARE_TEXT(visible("e" + accent + accent + accent), "e" + accent + accent + "⟦U+0301⟧");
    }

    void drawsEveryControlFormatAndSeparatorThatQtKnows()
    {
        for (char32_t codePoint = '!'; codePoint <= 0xE0FFF; ++codePoint) {
            const QChar::Category category = QChar::category(codePoint);
            if (category >= QChar::Separator_Space && category <= QChar::Other_Format) {
                QVERIFY2(visible(character(codePoint)).starts_with(markerOpen),
                         qPrintable(QString::number(codePoint, 16)));
            }
        }
    }

    void aMarkerCannotBeImitated() { COMPARE_TEXT(visible("⟦9 spaces⟧"), "⟦U+27E6⟧9 spaces⟦U+27E7⟧"); }

    void nothingHidesBehindWhiteSpace()
    {
        COMPARE_TEXT(visibleBlock("a;" + std::string(400, ' ') + "drop"), "a; ⟦400 spaces⟧ drop");
        COMPARE_TEXT(visible("a" + std::string(41, ' ') + "b"), "a ⟦41 spaces⟧ b");
        COMPARE_TEXT(visibleBlock("a;" + std::string(30, '\t') + "drop"), "a; ⟦30 tabs⟧ drop");
        COMPARE_TEXT(visibleBlock("a;\n \n\t\n\r\n\ndrop"), "a;\n⟦4 blank lines⟧\ndrop");
        COMPARE_TEXT(visibleExcerpt("\n a;" + std::string(4000, ' ') + "drop table t", 10), "a; drop t…");
    }

    void nothingHidesInAComment() { COMPARE_TEXT(visibleBlock("-- note\rdrop"), "-- note⟦U+000D⟧\ndrop"); }
};

COUNTERSIGN_TEST(VisibleTest)

} // namespace countersign::report

#include "VisibleTest.moc"
