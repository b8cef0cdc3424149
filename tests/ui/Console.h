#pragma once

#include "ui/window/MainWindow.h"

#include <QAbstractItemView>
#include <QTest>

/// As QTRY_VERIFY and QTRY_COMPARE, with patience for a busy machine.
#define EVENTUALLY(condition) QTRY_VERIFY_WITH_TIMEOUT(condition, 60'000)
#define EVENTUALLY_EQUAL(actual, expected) QTRY_COMPARE_WITH_TIMEOUT(actual, expected, 60'000)
#define VERIFY_CONTAINS(text, part) QVERIFY2(QString(text).contains(part), qPrintable(QString(text)))

namespace countersign::test {

inline constexpr const char* passphrase = "correct horse battery staple";

/// Waits while events are processed. Throws, naming `what`, if that takes a minute.
void waitUntil(const std::string& what, const std::function<bool()>& condition);

/// The text of the visible label, field, button or text view of that name; empty if there is none.
QString textIn(const QWidget& root, const char* name);

/// The rows of a table or tree, with `|` between cells and one space of indent for each level.
QStringList rowsOf(const QAbstractItemView& view);

/// Saves the widget in both schemes, where COUNTERSIGN_SCREENSHOTS names a folder for them.
void photograph(QWidget& widget, const QString& name);

/// The real window, worked by mouse and keyboard. Widgets are found by object name among those that are visible.
class Console {
public:
    enum Page { Queue, History, Gaps, Key };

    /// With no key, it uses the keychain.
    explicit Console(const std::filesystem::path& socket, std::optional<signing::SigningKey> demoKey = std::nullopt,
                     const std::filesystem::path& memoryFolder = {});

    ui::MainWindow& window() { return m_window; }
    ui::GateLink& link() { return m_link; }
    ui::KeyHolder& keys() { return m_keys; }

    /// Waits for the widget to appear.
    QWidget& widget(const char* name);
    QAbstractItemView& view(const char* name) { return dynamic_cast<QAbstractItemView&>(widget(name)); }
    bool shows(const char* name) const;
    QString text(const char* name) const { return textIn(m_window, name); }

    /// The titles in the page's list.
    QStringList requests() const;

    void open(Page page);
    void openTab(const QString& title, const char* tabBar = "evidenceTabs");
    void openSection(const QString& title) { openTab(title, "accessSections"); }
    void select(int row, const char* listName = "requests");

    /// Both wait for the widget to be enabled. Typing replaces what the field holds.
    void click(const char* name);
    void type(const char* name, const QString& text);

    /// Fills in the form of the first launch.
    void createKey();

    /// Signs in the open dialog, with the passphrase if it asks for that, and waits for it to close.
    void sign();

private:
    QWidget& enabled(const char* name);

    ui::GateLink m_link;
    ui::KeyHolder m_keys;
    ui::MainWindow m_window;
};

} // namespace countersign::test
