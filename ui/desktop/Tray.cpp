#include "ui/desktop/Tray.h"

#include "ui/style/Label.h"

#include <QApplication>
#include <QPainter>

namespace countersign::ui {
namespace {

/// A tray has a palette of its own, so the badge has fixed colours.
constexpr QRgb waitingBadge = 0xf2b632;
constexpr QRgb lostBadge = 0xff8b84;

QPixmap badged(int size, const QString& text, const QColor& ground)
{
    QPixmap picture(size, size);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    QApplication::windowIcon().paint(&painter, picture.rect());
    if (!text.isEmpty()) {
        const qreal height = size * 0.66;
        const qreal width = text.size() == 1 ? height : size;
        const QRectF badge(size - width, size - height, width, height);
        painter.setPen(Qt::NoPen);
        painter.setBrush(ground);
        painter.drawRoundedRect(badge, height / 2, height / 2);
        QFont font = boldened(QApplication::font());
        font.setPixelSize(qRound(height * (text.size() > 2 ? 0.62 : 0.8)));
        painter.setFont(font);
        painter.setPen(Qt::black);
        painter.drawText(badge, Qt::AlignCenter, text);
    }
    return picture;
}

QIcon trayIcon(const QString& badge, const QColor& ground)
{
    QIcon icon;
    for (const int size : {22, 32, 48, 64, 128}) {
        icon.addPixmap(badged(size, badge, ground));
    }
    return icon;
}

} // namespace

Tray::Tray(MainWindow& window, const GateLink& link, KeyHolder& keys)
    : m_window(window)
    , m_link(link)
{
    named("trayOpen", m_menu.addAction("&Open Countersign", &window, &MainWindow::present));
    QAction* lock = named("trayLock", m_menu.addAction("&Lock the key", &keys, &KeyHolder::lock));
    m_menu.addSeparator();
    m_menu.addAction("&Quit", &QCoreApplication::quit);
    setContextMenu(&m_menu);

    const auto offerLock = [lock, &keys] { lock->setEnabled(keys.state() == KeyHolder::State::Unlocked); };
    connect(&keys, &KeyHolder::changed, this, offerLock);
    connect(&window, &MainWindow::waitingChanged, this, &Tray::refresh);
    connect(&link, &GateLink::statusChanged, this, &Tray::refresh);
    connect(this, &QSystemTrayIcon::activated, &window, [&window](ActivationReason reason) {
        if (reason != Context) {
            window.present();
        }
    });
    offerLock();
    refresh();
    show();
}

Tray::~Tray()
{
    hide();
}

void Tray::refresh()
{
    const int waiting = m_window.waiting();
    if (!m_link.gate()) {
        setIcon(trayIcon("!", lostBadge));
        setToolTip("Countersign: the gate is not connected");
    } else if (waiting == 0) {
        setIcon(trayIcon({}, waitingBadge));
        setToolTip("Countersign: nothing is waiting");
    } else {
        setIcon(trayIcon(waiting > 99 ? QString("99+") : QString::number(waiting), waitingBadge));
        setToolTip(QString("Countersign: %1 waiting").arg(waiting));
    }
}

} // namespace countersign::ui
