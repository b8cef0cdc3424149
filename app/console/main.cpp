#include "control/SocketPath.h"
#include "model/Text.h"
#include "os/Process.h"
#include "ui/desktop/Desktop.h"
#include "ui/desktop/Instance.h"
#include "ui/keys/FirstRunPage.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QIcon>

#include <cstring>
#include <iostream>
#include <system_error>

#include <sys/prctl.h>

namespace {

using namespace countersign;

constexpr int badUsage = 2;

class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct Options {
    std::filesystem::path socket;
    std::optional<ui::Scheme> scheme;
    bool isInBackground = false;
    bool isFirstRun = false;
    std::optional<signing::SigningKey> demoKey;
};

/// Only the demo's throwaway seed ever passes through ordinary memory.
signing::SigningKey readDemoKey()
{
    std::string line;
    std::getline(std::cin, line);
    const auto bytes = model::fromHex(QByteArray::fromStdString(line).trimmed().toLower().toStdString());
    std::array<unsigned char, signing::SigningKey::seedSize> seed{};
    if (!bytes || bytes->size() != seed.size()) {
        throw UsageError("--demo needs a throwaway seed of 64 hexadecimal digits on standard input.");
    }
    std::memcpy(seed.data(), bytes->data(), seed.size());
    return signing::SigningKey(seed);
}

ui::Scheme parseScheme(const QString& name)
{
    const auto scheme = ui::schemeNamed(name);
    if (!scheme) {
        throw UsageError("--theme takes system, light or dark.");
    }
    return *scheme;
}

/// Runs before there is a QApplication, so that help and usage errors need no display.
Options parseOptions(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    QCommandLineParser parser;
    parser.setApplicationDescription("Review, approve and reject the statements that a Countersign gate holds.");
    const QCommandLineOption help({"h", "help"}, "Show this help.");
    const QCommandLineOption version("version", "Show the version.");
    const QCommandLineOption socket(
        "socket",
        "The gate's control socket, else COUNTERSIGN_SOCKET, else the installed gate's, else your own gate's.", "path");
    const QCommandLineOption theme("theme", "system, light or dark, for this run.", "name");
    const QCommandLineOption background("background", "Start in the tray, or minimised where there is none.");
    const QCommandLineOption firstRun("first-run", "For countersign init: begin with the page that makes your key.");
    const QCommandLineOption demo("demo", "For countersign demo: sign with a throwaway seed from standard input.");
    parser.addOptions({help, version, socket, theme, background, firstRun, demo});
    if (!parser.parse(QCoreApplication::arguments())) {
        throw UsageError(parser.errorText().toStdString());
    }
    if (!parser.positionalArguments().isEmpty()) {
        throw UsageError("Unexpected argument '" + parser.positionalArguments().constFirst().toStdString() + "'.");
    }
    if (parser.isSet(help)) {
        parser.showHelp();
    }
    if (parser.isSet(version)) {
        parser.showVersion();
    }
    return {control::socketPath(parser.value(socket).toStdString()),
            parser.isSet(theme) ? std::optional(parseScheme(parser.value(theme))) : std::nullopt,
            parser.isSet(background), parser.isSet(firstRun),
            parser.isSet(demo) ? std::optional(readDemoKey()) : std::nullopt};
}

/// Qt would abort, with advice to reinstall the program.
void requireDisplay()
{
    for (const char* variable : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
        if (!qEnvironmentVariableIsEmpty(variable)) {
            return;
        }
    }
    throw std::runtime_error("There is no display. In a terminal, use countersign pending, show, approve and reject.");
}

/// An agent may run as the same user, and must not read the unlocked key from this process or from a core dump.
void forbidTracing()
{
    if (prctl(PR_SET_DUMPABLE, 0) != 0) {
        throw std::system_error(errno, std::generic_category(), "Cannot keep other processes out of this one's memory");
    }
}

/// The demo leaves no trace on the desktop: it has no settings, tray icon or notifications.
int runDemo(Options options)
{
    ui::applyScheme(options.scheme.value_or(ui::Scheme::System));
    ui::GateLink link(options.socket);
    ui::KeyHolder keys(std::move(options.demoKey));
    ui::MainWindow window(link, keys);
    window.show();
    return QApplication::exec();
}

int runFromFirstRunPage(ui::MainWindow& window, ui::KeyHolder& keys, ui::GateLink& link)
{
    ui::FirstRunPage page(keys, link);
    QObject::connect(&page, &ui::FirstRunPage::finished, &window, &ui::MainWindow::presentRequest);
    const auto quitIfAlone = [&window] {
        if (!window.isVisible()) {
            QCoreApplication::quit();
        }
    };
    QObject::connect(&page, &ui::FirstRunPage::dismissed, &window, quitIfAlone, Qt::QueuedConnection);
    page.show();
    return QApplication::exec();
}

int runOnDesktop(const Options& options)
{
    ui::Instance instance(options.socket);
    // Any process can take the name, so one that does not answer must not keep the operator from the queue.
    if (!instance.isFirst() && (options.isInBackground || instance.summonFirst())) {
        std::cout << "The console of this gate is running already.\n";
        return 0;
    }
    ui::Settings settings(ui::Settings::usersFile());
    const std::filesystem::path settingsFile = ui::Settings::usersFile().toStdString();
    ui::GateLink link(options.socket, settingsFile.parent_path() / "gates");
    ui::KeyHolder keys;
    ui::MainWindow window(link, keys);
    ui::Desktop desktop(window, link, keys, settings, {os::thisProgram(), options.socket});
    if (options.scheme) {
        desktop.useScheme(*options.scheme);
    }
    QApplication::setQuitOnLastWindowClosed(false);
    QObject::connect(&desktop, &ui::Desktop::closedForGood, &desktop, &QCoreApplication::quit, Qt::QueuedConnection);
    QObject::connect(&instance, &ui::Instance::summoned, &window, &ui::MainWindow::present);
    if (options.isFirstRun) {
        return runFromFirstRunPage(window, keys, link);
    }
    if (options.isInBackground) {
        desktop.startInBackground();
    } else {
        window.show();
    }
    return QApplication::exec();
}

int runConsole(int argc, char** argv)
{
    forbidTracing();
    QCoreApplication::setApplicationName("countersign-console");
    QCoreApplication::setApplicationVersion(COUNTERSIGN_VERSION);
    Options options = parseOptions(argc, argv);
    requireDisplay();
    if (options.demoKey) {
        // Qt would connect by itself.
        qputenv("DBUS_SESSION_BUS_ADDRESS", "disabled:");
        qputenv("DBUS_SYSTEM_BUS_ADDRESS", "disabled:");
    }
    const QApplication application(argc, argv);
    QApplication::setWindowIcon(QIcon(":/icons/countersign.png"));
    return options.demoKey ? runDemo(std::move(options)) : runOnDesktop(options);
}

} // namespace

int main(int argc, char** argv)
{
    try {
        return runConsole(argc, argv);
    } catch (const UsageError& error) {
        std::cerr << "countersign-console: " << error.what() << " See --help.\n";
        return badUsage;
    } catch (const std::exception& error) {
        std::cerr << "countersign-console: " << error.what() << '\n';
        return 1;
    }
}
