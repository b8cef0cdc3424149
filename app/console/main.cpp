#include "control/SocketPath.h"
#include "model/Text.h"
#include "ui/style/Theme.h"
#include "ui/window/MainWindow.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QIcon>

#include <cstring>
#include <iostream>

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
    ui::Scheme scheme = ui::Scheme::System;
    std::optional<signing::SigningKey> demoKey;
};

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

ui::Scheme schemeNamed(const QString& name)
{
    if (name == "light" || name == "dark") {
        return name == "light" ? ui::Scheme::Light : ui::Scheme::Dark;
    }
    if (name != "system") {
        throw UsageError("--theme takes system, light or dark.");
    }
    return ui::Scheme::System;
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
        "socket", "The gate's control socket, else COUNTERSIGN_SOCKET, else the installed gate's.", "path");
    const QCommandLineOption theme("theme", "system, light or dark.", "name", "system");
    const QCommandLineOption demo("demo", "For countersign demo: sign with a throwaway seed from standard input.");
    parser.addOptions({help, version, socket, theme, demo});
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
    return {control::socketPath(parser.value(socket).toStdString()), schemeNamed(parser.value(theme)),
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

int runConsole(int argc, char** argv)
{
    QCoreApplication::setApplicationName("countersign-console");
    QCoreApplication::setApplicationVersion(COUNTERSIGN_VERSION);
    Options options = parseOptions(argc, argv);
    requireDisplay();
    // An agent may run as the same user, and must not read the unlocked key from this process or from a core dump.
    prctl(PR_SET_DUMPABLE, 0);

    const QApplication application(argc, argv);
    QApplication::setWindowIcon(QIcon(":/icons/countersign.png"));
    ui::applyScheme(options.scheme);
    ui::GateLink link(options.socket);
    ui::KeyHolder keys(std::move(options.demoKey));
    ui::MainWindow window(link, keys);
    window.show();
    return QApplication::exec();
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
