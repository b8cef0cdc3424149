#pragma once

#include <QStackedWidget>
#include <QTabBar>

namespace countersign::ui {

/// Tabs as plain words, with the current one marked.
class TabBar : public QTabBar {
public:
    /// Pills are for the sections within a tab.
    enum class Look { Underlined, Pills };

    /// `padding` stands above and below the words.
    explicit TabBar(int padding, Look look = Look::Underlined);

    /// Adds a tab that brings `page` to the top of `pages`, and returns its index. Views in the page that have no
    /// accessible name take the title.
    int addPage(const QString& title, QWidget* page);

    /// For the caller to lay out.
    QStackedWidget* pages() const { return m_pages; }

protected:
    QSize tabSizeHint(int index) const override;
    void paintEvent(QPaintEvent* event) override;

private:
    int m_padding;
    Look m_look;
    QStackedWidget* m_pages;
};

/// The tabs, with their pages on a card right below them.
QWidget* withPagesOnCard(TabBar* tabs);

} // namespace countersign::ui
