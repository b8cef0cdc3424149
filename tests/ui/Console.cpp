#include "Console.h"

#include "ui/style/Theme.h"

#include <QAbstractItemModelTester>
#include <QDir>
#include <QLineEdit>
#include <QListView>
#include <QPlainTextEdit>
#include <QTabBar>
#include <QTextEdit>

namespace countersign::test {
namespace {

QWidget* findVisible(const QWidget& root, const char* name)
{
    const auto found = root.findChildren<QWidget*>(name);
    const auto visible = std::ranges::find_if(found, &QWidget::isVisible);
    return visible == found.end() ? nullptr : *visible;
}

void appendRows(QStringList& rows, const QAbstractItemModel& model, const QModelIndex& parent, const QString& indent)
{
    for (int row = 0; row < model.rowCount(parent); ++row) {
        QStringList cells;
        for (int column = 0; column < model.columnCount(parent); ++column) {
            cells << model.index(row, column, parent).data().toString();
        }
        rows << indent + cells.join('|');
        appendRows(rows, model, model.index(row, 0, parent), indent + ' ');
    }
}

void clickAt(QWidget* widget, const QRect& area)
{
    QTest::mouseClick(widget, Qt::LeftButton, {}, area.center());
}

} // namespace

void waitUntil(const std::string& what, const std::function<bool()>& condition)
{
    if (!QTest::qWaitFor(condition, 60'000)) {
        throw std::runtime_error("Gave up waiting for " + what);
    }
}

QString textIn(const QWidget& root, const char* name)
{
    const QWidget* widget = findVisible(root, name);
    if (const auto* view = qobject_cast<const QTextEdit*>(widget)) {
        return view->toPlainText();
    }
    if (const auto* editor = qobject_cast<const QPlainTextEdit*>(widget)) {
        return editor->toPlainText();
    }
    return widget == nullptr ? QString() : widget->property("text").toString();
}

QStringList rowsOf(const QAbstractItemView& view)
{
    const QAbstractItemModelTester tester(view.model());
    QStringList rows;
    appendRows(rows, *view.model(), {}, {});
    return rows;
}

void photograph(QWidget& widget, const QString& name)
{
    const QString folder = qEnvironmentVariable("COUNTERSIGN_SCREENSHOTS");
    if (folder.isEmpty()) {
        return;
    }
    for (const ui::Scheme scheme : {ui::Scheme::Dark, ui::Scheme::Light}) {
        ui::applyScheme(scheme);
        QTest::qWait(400);
        QVERIFY(widget.grab().save(QDir(folder).filePath(name + (scheme == ui::Scheme::Dark ? "-dark.png" : ".png"))));
    }
}

Console::Console(const std::filesystem::path& socket, std::optional<signing::SigningKey> demoKey,
                 const std::filesystem::path& memoryFolder)
    : m_link(socket, memoryFolder)
    , m_keys(std::move(demoKey))
    , m_window(m_link, m_keys)
{
    for (const QListView* list : m_window.findChildren<QListView*>(QRegularExpression("^(requests|gaps)$"))) {
        new QAbstractItemModelTester(list->model(), list->model());
    }
    m_window.show();
    waitUntil("the window", [this] { return m_window.windowHandle()->isExposed(); });
}

QWidget& Console::widget(const char* name)
{
    waitUntil(name, [&] { return shows(name); });
    return *findVisible(m_window, name);
}

QWidget& Console::enabled(const char* name)
{
    waitUntil(std::string(name) + " to be enabled", [&] { return shows(name) && widget(name).isEnabled(); });
    return widget(name);
}

bool Console::shows(const char* name) const
{
    return findVisible(m_window, name) != nullptr;
}

QStringList Console::requests() const
{
    QStringList titles;
    if (const auto* list = qobject_cast<const QListView*>(findVisible(m_window, "requests"))) {
        for (int row = 0; row < list->model()->rowCount(); ++row) {
            titles << list->model()->index(row, 0).data().toString();
        }
    }
    return titles;
}

void Console::open(Page page)
{
    auto& tabs = dynamic_cast<QTabBar&>(widget("pages"));
    clickAt(&tabs, tabs.tabRect(page));
}

void Console::openTab(const QString& title, const char* tabBar)
{
    auto* tabs = &dynamic_cast<QTabBar&>(widget(tabBar));
    for (int index = 0; index < tabs->count(); ++index) {
        if (tabs->tabText(index) == title) {
            clickAt(tabs, tabs->tabRect(index));
            return;
        }
    }
    throw std::runtime_error("There is no tab " + title.toStdString());
}

void Console::select(int row, const char* listName)
{
    const QAbstractItemView& list = view(listName);
    clickAt(list.viewport(), list.visualRect(list.model()->index(row, 0)));
}

void Console::click(const char* name)
{
    QWidget& button = enabled(name);
    clickAt(&button, button.rect());
}

void Console::type(const char* name, const QString& text)
{
    auto& field = dynamic_cast<QLineEdit&>(enabled(name));
    field.selectAll();
    QTest::keyClick(&field, Qt::Key_Delete);
    QTest::keyClicks(&field, text);
}

void Console::createKey()
{
    type("newPassphrase", passphrase);
    type("repeatPassphrase", passphrase);
    click("createKey");
    widget("enrolCommand");
}

void Console::sign()
{
    if (shows("passphrase")) {
        type("passphrase", passphrase);
    }
    click("sign");
    waitUntil("the gate to accept the decision", [this] { return !shows("decisionDialog"); });
}

} // namespace countersign::test
