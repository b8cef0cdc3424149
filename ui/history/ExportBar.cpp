#include "ui/history/ExportBar.h"

#include "control/Client.h"
#include "control/ExportFile.h"
#include "report/Wording.h"
#include "ui/history/HistoryWording.h"
#include "ui/style/Label.h"
#include "ui/style/Wording.h"

#include <QBoxLayout>
#include <QDate>
#include <QFileDialog>
#include <QProgressBar>
#include <QPushButton>

#include <algorithm>

namespace countersign::ui {
namespace {

constexpr int progressSteps = 1000;

struct ExportCancelled : std::exception {};

} // namespace

ExportBar::ExportBar(std::filesystem::path socket)
    : m_socket(std::move(socket))
    , m_status(named("exportStatus", Label::paragraph()))
    , m_progress(named("exportProgress", new QProgressBar))
    , m_button(named("endExport", new QPushButton))
{
    m_progress->setAccessibleName("Progress of the export");
    m_progress->setTextVisible(false);
    m_progress->setFixedSize(fontMetrics().averageCharWidth() * 30, gap);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(gap, 0, gap, smallGap);
    row->setSpacing(gap);
    row->addWidget(m_status, 1);
    row->addWidget(m_progress);
    row->addWidget(m_button);
    connect(m_button, &QPushButton::clicked, this, [this] {
        m_isCancelled = true;
        setVisible(m_isRunning);
    });
    hide();
}

ExportBar::~ExportBar()
{
    m_isCancelled = true;
}

void ExportBar::begin(model::ExportFormat format)
{
    const bool isCsv = format == model::ExportFormat::Csv;
    const QString suffix = isCsv ? "csv" : "jsonl";
    auto* dialog = named("exportDialog", new QFileDialog(window(), "Export the whole ledger, unfiltered"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilter(isCsv ? "CSV (*.csv)" : "JSON Lines (*.jsonl)");
    dialog->setDefaultSuffix(suffix);
    dialog->selectFile("countersign-" + QDate::currentDate().toString(Qt::ISODate) + '.' + suffix);
    connect(dialog, &QFileDialog::fileSelected, this,
            [this, format](const QString& file) { start(format, QFile::encodeName(file).toStdString()); });
    dialog->open();
}

void ExportBar::start(model::ExportFormat format, const std::filesystem::path& file)
{
    if (m_isRunning) {
        return;
    }
    m_isCancelled = false;
    m_status->say("Exporting the whole ledger…", Tone::Neutral);
    m_progress->setRange(0, 0);
    setRunning(true);
    m_worker.post([this, format, file] {
        QMetaObject::invokeMethod(
            this,
            [this, ending = run(format, file)] {
                m_status->say(ending.text, ending.tone);
                setRunning(false);
            },
            Qt::QueuedConnection);
    });
}

ExportBar::Ending ExportBar::run(model::ExportFormat format, const std::filesystem::path& file)
try {
    control::Client gate(m_socket);
    const auto source = [&](const model::ExportQuery& query) {
        model::ExportPage page = gate.exportPage(query);
        if (m_isCancelled) {
            throw ExportCancelled();
        }
        QMetaObject::invokeMethod(
            this, [this, done = page.last, total = page.total] { showProgress(done, total); }, Qt::QueuedConnection);
        return page;
    };
    const std::int64_t count = control::writeExport(source, format, file);
    return {"Exported the whole ledger, unfiltered: " + entriesText(count) + ", to " + visibleMessage(file.native()),
            Tone::Neutral};
} catch (const ExportCancelled&) {
    return {"The export was cancelled, and no file was written.", Tone::Neutral};
} catch (const std::exception& error) {
    return {"The export failed, and no file was written: " + visibleMessage(error.what()), Tone::Danger};
}

void ExportBar::showProgress(std::int64_t done, std::int64_t total)
{
    m_status->setText("Exporting the whole ledger… " + toQt(report::number(done)) + " of " + entriesText(total));
    m_progress->setRange(0, progressSteps);
    m_progress->setValue(static_cast<int>(done * progressSteps / std::max<std::int64_t>(total, 1)));
}

void ExportBar::setRunning(bool isRunning)
{
    m_isRunning = isRunning;
    m_progress->setVisible(isRunning);
    m_button->setText(isRunning ? "Cancel" : "Dismiss");
    show();
    emit runningChanged();
}

} // namespace countersign::ui
