#pragma once

#include "model/Export.h"
#include "os/WorkerPool.h"
#include "ui/style/Theme.h"

#include <QWidget>

#include <atomic>
#include <filesystem>

class QProgressBar;
class QPushButton;

namespace countersign::ui {

class Label;

/// Exports the whole ledger on a thread of its own, and tells how that goes. It is hidden until then.
class ExportBar : public QWidget {
    Q_OBJECT

public:
    explicit ExportBar(std::filesystem::path socket);
    ~ExportBar() override;

    /// Asks for the file, and starts.
    void begin(model::ExportFormat format);
    bool isRunning() const { return m_isRunning; }

signals:
    void runningChanged();

private:
    struct Ending {
        QString text;
        Tone tone;
    };

    void start(model::ExportFormat format, const std::filesystem::path& file);
    /// On the worker's thread.
    Ending run(model::ExportFormat format, const std::filesystem::path& file);
    void showProgress(std::int64_t done, std::int64_t total);
    void setRunning(bool isRunning);

    std::filesystem::path m_socket;
    Label* m_status;
    QProgressBar* m_progress;
    QPushButton* m_button;
    bool m_isRunning = false;
    std::atomic<bool> m_isCancelled = false;
    /// Last, so that its job ends before the rest does.
    os::WorkerPool m_worker{1};
};

} // namespace countersign::ui
