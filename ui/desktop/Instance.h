#pragma once

#include <QObject>

#include <filesystem>

namespace countersign::ui {

/// A short name for the console of that socket, the same however the path is spelled.
QString instanceName(const std::filesystem::path& socket);

/// Keeps to one console for each socket, by a name on the session bus, which a console that crashes does not keep.
class Instance : public QObject {
    Q_OBJECT
    Q_CLASSINFO("D-Bus Interface", "org.countersign.Console")

public:
    explicit Instance(const std::filesystem::path& socket);
    ~Instance() override;

    /// False if another console has the name. True where there is no bus to ask.
    bool isFirst() const { return m_isFirst; }

    /// Asks the first console to show itself, and waits a few seconds for its answer. False if none came.
    bool summonFirst() const;

public slots:
    /// All that the bus can ask of a console.
    void Show(); // NOLINT(readability-identifier-naming)

signals:
    void summoned();

private:
    QString m_service;
    bool m_isFirst = true;
};

} // namespace countersign::ui
