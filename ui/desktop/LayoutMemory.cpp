#include "ui/desktop/LayoutMemory.h"

#include "ui/style/TabBar.h"

#include <QEvent>

namespace countersign::ui {

LayoutMemory::LayoutMemory(MainWindow& window, Settings& settings)
    : m_window(window)
    , m_settings(settings)
{
    window.restoreGeometry(settings.layout("geometry").toByteArray());
    TabBar& tabs = window.tabs();
    for (int index = 0; index < tabs.count(); ++index) {
        const QWidget* page = tabs.pages()->widget(index);
        if (page->objectName() == settings.layout("page").toString()) {
            tabs.setCurrentIndex(index);
        }
        if (auto* splitter = page->findChild<QSplitter*>("listSplitter")) {
            remember(splitter, page->objectName());
        }
    }
    m_pause.setSingleShot(true);
    m_pause.setInterval(std::chrono::seconds(1));
    connect(&m_pause, &QTimer::timeout, this, &LayoutMemory::save);
    connect(&tabs, &QTabBar::currentChanged, &m_pause, qOverload<>(&QTimer::start));
    window.installEventFilter(this);
}

LayoutMemory::~LayoutMemory()
{
    if (m_pause.isActive()) {
        save();
    }
}

bool LayoutMemory::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() == QEvent::Move || event->type() == QEvent::Resize) {
        m_pause.start();
    }
    return false;
}

void LayoutMemory::remember(QSplitter* splitter, const QString& page)
{
    const QString part = page + "ListWidth";
    if (const int width = m_settings.layout(part).toInt(); width > 0) {
        splitter->setSizes({width, 1});
    }
    connect(splitter, &QSplitter::splitterMoved, this, [this, part](int width) { m_settings.setLayout(part, width); });
}

void LayoutMemory::save()
{
    m_settings.setLayout("geometry", m_window.saveGeometry());
    m_settings.setLayout("page", m_window.tabs().pages()->currentWidget()->objectName());
}

} // namespace countersign::ui
